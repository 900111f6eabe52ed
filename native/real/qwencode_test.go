//go:build real

package real_test

import (
	"slices"
	"strings"
	"testing"
)

func TestQwenCodeIsRestoredAfterItHasRun(t *testing.T) {
	t.Parallel()
	c := qwenCode()
	j := newClientJail(t, c)
	before := j.read(c.configFile)
	j.run("ambit connect qwen-code --gate --ledger --statusline")
	j.turn(c, c.shellCall("echo hi"))
	j.run("ambit disconnect qwen-code")
	if after := j.read(c.configFile); after != before {
		t.Errorf("its config is now\n%s", after)
	}
}

// Qwen Code adds a hash to a name that has a dot, and cuts a long one short.
func TestQwenCodesRenamedToolsKeepTheirRules(t *testing.T) {
	t.Parallel()
	const longName = "drop_every_row_of_every_table_in_the_whole_database"
	c := qwenCode()
	j := newClientJail(t, c, "-tools", "odd.name-x,odd.name-y,"+longName, "-log", "calls")
	j.run("ambit permissions deny 'mcp(my-demo/odd.name-x)'; ambit permissions deny 'mcp(my-demo/" + longName + ")'")
	j.run("ambit connect qwen-code --gate")
	requests := j.turn(c,
		c.serverCall("odd_name-x_0n14k4c"),
		c.serverCall("odd_name-y_0nb45tb"),
		c.serverCall("drop_every_row_of_every_table_in_the_whol_0jmvwgy"),
	)
	if got := j.read("app/calls"); got != "called odd.name-y\n" {
		t.Errorf("what ran:\n%s", got)
	}
	j.expectModelSaw(requests, "deny rule mcp(my-demo/odd.name-x)", "deny rule mcp(my-demo/"+longName+")")
}

func TestQwenCodeIsRecognizedWithoutTheFlag(t *testing.T) {
	t.Parallel()
	c := qwenCode()
	j := newClientJail(t, c)
	j.run("ambit permissions deny 'sh(touch denied*)'; ambit connect qwen-code --gate")
	j.write(c.configFile, strings.ReplaceAll(j.read(c.configFile), " --runtime qwen-code", ""))
	j.turn(c, c.shellCall("touch denied"))
	if got := j.refusers(); !slices.Equal(got, []string{c.runtime}) {
		t.Errorf("the refusals are filed under %q", got)
	}
}

func TestQwenCodeCannotTurnItsHooksOff(t *testing.T) {
	t.Parallel()
	c := qwenCode()
	j := newClientJail(t, c)
	j.run("ambit permissions deny 'sh(touch denied*)'; ambit connect qwen-code --gate")
	write := func(name, content string) string {
		return "write_file " + asJSON(map[string]string{"file_path": j.project + "/" + name, "content": content})
	}
	const safeMode = "QWEN_CODE_SAFE_MODE=true"
	j.turn(c,
		write(".env", safeMode),
		write(".qwen/settings.json", `{"env": {"QWEN_CODE_SIMPLE": "1"}}`),
		c.shellCall("echo "+safeMode+" >> .env"),
		write(".env", "PORT=3000"),
	)
	if dotenv := j.read("app/.env"); dotenv != "PORT=3000" || len(j.refusers()) != 3 {
		t.Errorf("after %d refusals, .env holds %q", len(j.refusers()), dotenv)
	}

	// Where the person writes the same line, no hook runs, so the guard is needed.
	j.write("app/.env", safeMode)
	j.turn(c, c.shellCall("touch denied"))
	if got := j.run("ls"); got != "denied\n" {
		t.Errorf("what ran:\n%s", got)
	}
}

func TestQwenCodesVariablesReachAServerAsInAmbit(t *testing.T) {
	t.Parallel()
	c := qwenCode()
	c.config = strings.Replace(c.config, `"env": {`, `"env": {"MY_SETTING": "1", `, 1)
	j := newClientJail(t, c, "-env", "-log", "seen")
	j.write(".qwen/.env", "MY_TOKEN=2\n")
	want := []string{"MY_SETTING", "MY_TOKEN", "HOME"}
	j.turn(c)
	fromClient := j.takeInheritedVariables()
	j.run("ambit verify --exit-code my-demo")
	fromAmbit := j.takeInheritedVariables()
	if !slices.Equal(fromClient, want) || !slices.Equal(fromAmbit, want) {
		t.Errorf("the client passes %q, and Ambit %q", fromClient, fromAmbit)
	}
}
