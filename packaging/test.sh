#!/bin/sh
# Installs Ambit outside the checkout from the archive, from npm's tarballs and
# from source. Each must map a scratch home, serve the page and
# install a gate that runs ambit-hook. It needs "make dist".
set -eu
checkout=$PWD
release=$checkout/dist/release
version=$(node -p 'require("./dist/release/metadata.json").version')
scratch=$(cd "$(mktemp -d)" && pwd -P)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
cd "$scratch"

fail() {
  echo "FAIL $way: $1" >&2
  exit 1
}

# Usage: begin WAY
begin() {
  way=$1
  prefix=$scratch/$way
  home=$prefix/home
  mkdir -p "$prefix/bin" "$home/.cursor"
  echo '{"mcpServers": {"scratch-browser": {"command": "npx", "args": ["@playwright/mcp"]}}}' >"$home/.cursor/mcp.json"
}

ambit() { env -i HOME="$home" AMBIT_CEILING="$scratch" PATH="$prefix/bin" ambit "$@"; }
fetch() { curl --silent --show-error --fail --noproxy '*' --max-time 20 "$@"; }

maps_and_serves() {
  ambit setup | grep -q scratch-browser || fail "the scratch home was not mapped"

  # Not through the function, whose subshell would take the signal.
  : >"$prefix/link"
  env -i HOME="$home" AMBIT_CEILING="$scratch" PATH="$prefix/bin" ambit web --no-open >"$prefix/link" &
  server=$!
  for _ in $(seq 100); do
    link=$(grep -o 'http://127\.0\.0\.1:[0-9]*/#token=[A-Z0-9]*' "$prefix/link") && break
    sleep 0.2
  done
  [ -n "$link" ] || fail "ambit web printed no link"
  page=${link%#*}
  fetch "$page" >"$prefix/page" && grep -q app.js "$prefix/page" || fail "the page was not served"
  fetch "${page}app.js" >/dev/null || fail "the page's script was not served"
  fetch --header "Authorization: Bearer ${link#*=}" "${page}api/page" >"$prefix/answer"
  grep -q scratch-browser "$prefix/answer" || fail "the API's answer lacks the server"

  kill "$server"
  wait "$server" || fail "SIGTERM did not end ambit web cleanly"
  server=
  ! fetch "$page" >/dev/null 2>&1 || fail "ambit web outlived SIGTERM"
  echo "ok   $way: $(ambit --version)"
}

# The hook that connect wrote must be ambit-hook, and must refuse a call.
gates_with_ambit_hook() {
  ambit connect claude-code --gate >/dev/null
  hook=$(node -p 'require(process.argv[1]).hooks.PreToolUse[0].hooks[0].command' "$home/.claude/settings.json")
  case $hook in */ambit-hook\ gate*) ;; *) fail "connect wrote $hook" ;; esac
  echo '{"tool_name": "Bash", "tool_input": {"command": "ambit approve p1"}}' |
    env -i HOME="$home" /bin/sh -c "$hook" | grep -q '"deny"' || fail "the gate let a call through"
}

begin archive
(cd "$release" && sha256sum --check --quiet checksums.txt) || fail "a checksum is wrong"
tar -xzf "$release/ambit_${version}_$(go env GOOS)_$(go env GOARCH).tar.gz" -C "$prefix/bin"
for file in LICENSE README.md man/ambit.1 completions/ambit.bash completions/ambit.zsh completions/ambit.fish; do
  [ -s "$prefix/bin/$file" ] || fail "$file is missing"
done
[ "$(ambit --version)" = "ambit $version" ] || fail "the version is not $version"
! go version -m "$prefix/bin/ambit" | grep -q md2man || fail "the manual's generator is linked in"
gates_with_ambit_hook
maps_and_serves

begin npm
carrier=ambit-cli-$(node -p 'process.platform + "-" + process.arch')
env -i HOME="$home" PATH="$PATH" npm install --global --prefix "$prefix" --offline --no-audit --no-fund --loglevel=error \
  "$release/npm/ambit-cli-$version.tgz" "$release/npm/$carrier-$version.tgz" >/dev/null
ln -s "$(node -p process.execPath)" "$prefix/bin/node"
sed s/scratch-browser/piped-browser/ "$home/.cursor/mcp.json" | ambit setup --config - | grep -q piped-browser || fail "stdin was lost"
ambit --no-such-flag 2>/dev/null && code=0 || code=$?
[ "$code" = 2 ] || fail "wrong usage ended with $code, not 2"
ambit connect claude-code --gate --ledger --statusline >/dev/null
for file in .claude.json .claude/settings.json; do
  grep -q "$carrier/bin/ambit" "$home/$file" || fail "$file does not call the binary"
  ! grep '"command":' "$home/$file" | grep -v "$carrier/bin/ambit" || fail "$file calls something else"
done
gates_with_ambit_hook
maps_and_serves

begin source
git clone --quiet "file://$checkout" "$prefix/clone"
env -i HOME="$home" PATH="$(go env GOROOT)/bin" GOBIN="$prefix/bin" \
  GOCACHE="$(go env GOCACHE)" GOMODCACHE="$(go env GOMODCACHE)" GOPROXY=off \
  go -C "$prefix/clone" install ./native/...
gates_with_ambit_hook
maps_and_serves
