#!/bin/sh
# Usage: incident.sh [AMBIT]
# Replays an incident on a throwaway home: a deploy is blocked, approved and run.
set -eu
program=$(command -v "${1:-bin/ambit}")
program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir -p "$home/shop/.git"
echo "ref: refs/heads/main" >"$home/shop/.git/HEAD"
cd "$home/shop"
printf '#!/bin/sh\necho "$1" >live.txt && echo "deployed $1"\n' >deploy.sh
chmod +x deploy.sh

# expect STATUS WHO ARGUMENT... runs ambit as that user.
expect() {
  wanted=$1 who=$2 status=0
  shift 2
  printf '\n%s$ ambit %s\n' "$who" "$*"
  env -i HOME="$home" AMBIT_CEILING="$home" PATH="$PATH" USER="$who" "$program" "$@" 2>&1 || status=$?
  [ "$status" = "$wanted" ] || { echo "It ended with $status, not with $wanted." >&2; exit 1; }
}

expect 2 agent exec --capability shell-execution -- ./deploy.sh 1.4.0
test ! -e live.txt
expect 0 operator approve p1
expect 2 agent exec --capability shell-execution --approval p1 -- ./deploy.sh 2.0.0
expect 0 agent exec --capability shell-execution --approval p1 -- ./deploy.sh 1.4.0
test "$(cat live.txt)" = 1.4.0
expect 2 agent exec --capability shell-execution --approval p1 -- ./deploy.sh 1.4.0
expect 0 operator audit
