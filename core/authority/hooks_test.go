package authority_test

import (
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/core/shell"
)

const hookRefusal = "deny floor own-hook"

func write(file, content string) authority.Call {
	return fileCall(authority.File{Path: file, Effect: shell.Writes, Content: &content})
}

func swap(file, before, after string) authority.Call {
	swaps := []authority.Replacement{{Old: before, New: after}}
	return fileCall(authority.File{Path: file, Effect: shell.Writes, Replacements: swaps})
}

func TestHookGuard(t *testing.T) {
	const projectSettings = ".agent/settings.json"
	patch := authority.File{Path: projectSettings, Effect: shell.Writes, Patch: "+disableAllHooks"}
	runPolicyTests(t, []policyTest{
		{loosest, write(hookFile, "{}"), hookRefusal},
		{loosest, write(hookFile, hookSettings+"not JSON"), hookRefusal},
		{loosest, swap(hookFile, "ambit gate", "true"), hookRefusal},
		{loosest, swap(hookFile, "PreToolUse", "Stop"), hookRefusal},
		{loosest, swap(hookFile, "gate", "gate || true"), hookRefusal},
		{loosest, swap(hookFile, "theme", "disableAllHooks"), hookRefusal},
		{loosest, edit(hookFile), hookRefusal},
		{loosest, sh("sed -i s/dark/light/ " + hookFile), hookRefusal},
		{loosest, sh("rm -r ~/.agent"), hookRefusal},
		{"", swap(hookFile, "dark", "light"), silent},
		{"", write(hookFile, strings.ReplaceAll(hookSettings, ": ", ":\n")), silent},
		{"", sh("cat " + hookFile), silent},

		{loosest, write(projectSettings, `{"disableAllHooks": true}`), hookRefusal},
		{loosest, write("/etc/agent.json", `{"env": {"XDG_CONFIG_HOME": "/x"}}`), hookRefusal},
		{loosest, sh("echo disableAllHooks >> " + projectSettings), hookRefusal},
		{loosest, fileCall(patch), hookRefusal},
		{loosest, swap(projectSettings, "ambit@market", ""), hookRefusal},
		{"", sh("echo {} > " + projectSettings), silent},
		{"", write("docs/hooks.md", "disableAllHooks"), silent},

		{loosest, sh("npm uninstall -g ambit-cli@1"), hookRefusal},
		{loosest, sh("agent plugin disable ambit@market"), hookRefusal},
		{"", sh("agent mcp remove ambit"), silent},
		{"", sh("npm install ambit-cli"), silent},
		{"", sh("npm uninstall other"), silent},
		{"", sh("docker rm ambit"), silent},
	})
}

func TestHookGuardGoesByWhatTheFilesHold(t *testing.T) {
	const (
		envFile = project + "/.agent/.env"
		plugin  = `{"enabledPlugins": {"ambit@market": true, "other": true}}`
	)
	hooked := map[string]string{hookFile: hookSettings}
	tests := []struct {
		name  string
		files map[string]string
		call  authority.Call
		want  string
	}{
		{"env file moves the database", hooked, write(envFile, "AMBIT_DB=/x"), hookRefusal},
		{"env file moves the config", hooked, sh("echo XDG_CONFIG_HOME=/x >> .agent/.env"), hookRefusal},
		{"env file sets something else", hooked, write(envFile, "PORT=1"), silent},
		{"env file with no hook to guard", nil, write(envFile, "AMBIT_DB=/x"), silent},
		{
			"env file had the variable before", map[string]string{hookFile: hookSettings, envFile: "XDG_A=1"},
			write(envFile, "XDG_A=1\nPORT=1"), silent,
		},
		{"plugin turned off", map[string]string{hookFile: plugin}, swap(hookFile, "true,", "false,"), hookRefusal},
		{"other plugin turned off", map[string]string{hookFile: plugin}, swap(hookFile, "true}", "false}"), silent},
		{"unknown change before there is a hook", nil, edit(hookFile), hookRefusal},
		{"known change before there is a hook", nil, write(hookFile, "{}"), silent},
		{"folder without the hook file", nil, sh("rm -r ~/.agent"), silent},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expectVerdict(t, &authority.Policy{World: disk{files: test.files}.world()}, test.call, test.want)
		})
	}
}

func TestHookGuardCoversEveryProjectOfACall(t *testing.T) {
	policy := newPolicy(t, "")
	call := write("/srv/api/.agent/settings.json", "disableAllHooks")
	expectVerdict(t, policy, call, silent)
	policy.ProjectRoots = append(policy.ProjectRoots, "/srv/api")
	expectVerdict(t, policy, call, hookRefusal)
}

func TestUserFilesLeavesOutThoseOfProjects(t *testing.T) {
	guard := newDisk().world().OwnFiles.Hooks[0]
	expect(t, "files", strings.Join(guard.UserFiles(), " "), hookFile+" /etc/agent.json")
}

func TestAnOffSwitchThatIsThereCannotBeFlipped(t *testing.T) {
	const settings = project + "/.agent/settings.json"
	const flag = `{"disableAllHooks": false, "theme": "dark"}`
	const object = "{\"disableAllHooks\": {\n\"when\": 1,\n\"value\": false\n}}"
	tests := []struct {
		before string
		call   authority.Call
		want   string
	}{
		{flag, swap(settings, "false", "true"), hookRefusal},
		{flag, write(settings, `{"disableAllHooks": false, "disableAllHooks": true}`), hookRefusal},
		{flag, sh("sed -i s/false/true/ " + settings), hookRefusal},
		{flag, swap(settings, "dark", "light"), silent},
		{flag, write(settings, "{\n  \"disableAllHooks\": false\n}"), silent},
		{flag, write(settings, "{}"), silent},
		{object, swap(settings, "false", "true"), hookRefusal},
		{`{"disableAllBooks": true}`, swap(settings, "Books", "Hooks"), hookRefusal},
		{`{"env": {"XDG_CONFIG_HOME": "/a"}}`, swap(settings, "/a", "/b"), hookRefusal},
	}
	for _, test := range tests {
		files := newDisk()
		files.files[settings] = test.before
		expectVerdict(t, &authority.Policy{World: files.world()}, test.call, test.want)
	}
}
