#!/bin/sh
# Usage: link-tool.sh LINK PROGRAM PACKAGE [CHECK_ARGUMENT...]
# Makes LINK lead to PROGRAM on PATH, or else installs the conda-forge PACKAGE beside LINK and links to that.
# With check arguments, the PROGRAM on PATH is used only if it succeeds when it is run with them.
set -eu
link=$1
program=$2
package=$3
shift 3

usable_on_path() {
  command -v "$program" >/dev/null || return 1
  [ $# -eq 0 ] || "$program" "$@"
}

mkdir -p "$(dirname "$link")"
if usable_on_path "$@"; then
  ln -sf "$(command -v "$program")" "$link"
elif command -v micromamba >/dev/null; then
  prefix=$(cd "$(dirname "$link")" && pwd)/conda-$program
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package"
  ln -sf "$prefix/bin/$program" "$link"
else
  echo "$package is needed; install it, or micromamba, and run this again" >&2
  exit 1
fi
