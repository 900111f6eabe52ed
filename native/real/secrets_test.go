//go:build real

package real_test

import (
	"strings"
	"testing"

	"ambit/core/api"
)

func TestSandboxHidesKeysAndBackups(t *testing.T) {
	b := newTestbed(t, "linux")
	b.env = append(b.env, "PGPASSWORD=planted", "SSHPASS=planted", "DATABASE=Server=db;Password=planted")
	const config = `{"mcpServers": {"a": {"command": "a", "env": {"KEY": "planted"}}}}`
	b.write(".cursor/mcp.json", config)
	b.write(".cursor/mcp.json.ambit-20260101-000000.000.bak", config)
	b.write(".cline/data/settings/providers.json", "planted")
	b.write(".local/share/opencode/auth.json", "planted")
	b.runOnHost(absolute("../../bin/ambit"), "connect", "cursor")

	for _, script := range []string{
		`test -n "$PGPASSWORD"`,
		`test -n "$SSHPASS"`,
		`test -n "$DATABASE"`,
		"grep -q planted ~/.cline/data/settings/providers.json",
		"grep -q planted ~/.local/share/opencode/auth.json",
		"grep -q planted ~/.cursor/*.bak",
		"grep -rq planted ~/.local/state/ambit",
	} {
		b.expectScript(api.StepFailed, "--sandbox workspace", script)
		// Without the sandbox the same script succeeds, so it does test it.
		b.expectScript(api.StepRan, "--sandbox off", script)
	}
}

func TestGateReadsItsDatabaseWhereNothingCanBeWritten(t *testing.T) {
	b := newTestbed(t, "linux")
	ambit := absolute("../../bin/ambit")
	b.runOnHost(ambit, "authority", "grant", "version-control/push_branch", "forbidden")
	const fillDisk = `mkdir "$HOME/data"; cp -r "$HOME/.local/share/ambit" "$HOME/data"
		mount -t tmpfs -o size=1m tmpfs "$HOME/.local"; mkdir "$HOME/.local/share"
		cp -r "$HOME/data/ambit" "$HOME/.local/share"; rm -r "$HOME/data"; cat /dev/zero >"$HOME/.local/filler" || true`
	for place, prepare := range map[string]string{
		"a read-only home": `mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"`,
		"a full disk":      fillDisk,
	} {
		answerTo := func(command string) string {
			b.write("app/call.json", `{"tool_name": "Bash", "tool_input": {"command": "`+command+`"}}`)
			script := prepare + `; "$0" gate <call.json; echo done`
			return b.runOnHost("unshare", "--map-root-user", "--mount", "sh", "-ec", script, ambit)
		}
		if answer := answerTo("df -h"); answer != "done\n" {
			t.Errorf("on %s, the gate says of df: %s", place, answer)
		}
		if answer := answerTo("git push"); !strings.Contains(answer, "push_branch is forbidden") {
			t.Errorf("on %s, the gate says of a push: %s", place, answer)
		}
	}
}
