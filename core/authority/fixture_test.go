package authority_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/authority"
	"ambit/core/filetree"
	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/tree"
)

// Every command in these tests is only text for the policy to judge. Nothing is run, and the disk is made up.

const (
	home     = "/home/ada"
	project  = home + "/app"
	database = home + "/.local/share/ambit/graph.db"
	hookFile = home + "/.agent/settings.json"
	// hookSettings is a settings file that holds Ambit's hook.
	hookSettings = `{"theme": "dark", "hooks": {"PreToolUse": [{"command": "ambit gate"}]}}`
	// silent is the summary of a verdict that leaves the call to its runtime.
	silent = "none mode"
)

// disk is a made-up file system. A folder exists if a file is in it.
type disk struct {
	files map[string]string
	links map[string]string
}

func newDisk() disk {
	return disk{
		files: map[string]string{
			hookFile:                       hookSettings,
			project + "/.env":              "",
			project + "/config/keys/a.pem": "",
			project + "/tools/seed.py":     "",
		},
		links: map[string]string{
			project + "/env-link":  project + "/.env",
			project + "/home-link": home,
			project + "/src/out":   "/srv/www",
		},
	}
}

func (d disk) resolve(file string) string {
	resolved := "/"
	for name := range strings.SplitSeq(file, "/") {
		resolved = path.Join(resolved, name)
		if target, ok := d.links[resolved]; ok {
			resolved = target
		}
	}
	return resolved
}

func (d disk) exists(wanted string) bool {
	for file := range d.files {
		if strings.HasPrefix(file+"/", wanted+"/") {
			return true
		}
	}
	return false
}

func (d disk) Stat(file string) filetree.Info {
	text, isFile := d.files[file]
	switch {
	case isFile:
		return filetree.Info{Kind: filetree.File, Size: int64(len(text))}
	case d.links[file] != "":
		return filetree.Info{Kind: filetree.Link}
	case d.exists(file):
		return filetree.Info{Kind: filetree.Folder}
	}
	return filetree.Info{}
}

func (d disk) List(folder string) ([]filetree.Entry, bool) {
	var entries []filetree.Entry
	for _, file := range slices.Sorted(maps.Keys(d.files)) {
		if rest, isInside := strings.CutPrefix(file, folder+"/"); isInside {
			name, _, _ := strings.Cut(rest, "/")
			entries = append(entries, filetree.Entry{Name: name, Kind: d.Stat(folder + "/" + name).Kind})
		}
	}
	return slices.Compact(entries), true
}

func (d disk) ReadFile(file string) string { return d.files[file] }

// glob cannot list all that is in a folder named "huge".
func (d disk) glob(pattern string) ([]string, bool) {
	var found []string
	for file := range d.files {
		matches, err := doublestar.Match(pattern, file)
		if err == nil && matches && !strings.HasPrefix(path.Base(file), ".") {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found, !strings.Contains(pattern, "/huge/")
}

// world returns a machine with two repositories: ~/app on the branch "topic", and ~/trunk on "main".
func (d disk) world() authority.World {
	branches := map[string]string{project: "topic", home + "/trunk": "main"}
	return authority.World{
		Environment:  shell.Environment{Dir: project, Home: home, Env: map[string]string{"HOME": home}},
		ProjectRoots: []string{project},
		OwnFiles: authority.OwnFiles{
			ConfigDir: home + "/.config/ambit",
			StateDir:  home + "/.local/state/ambit",
			Database:  database,
			KeyFile:   database + ".key",
			Programs:  []string{"/opt/tools/ambit"},
			Hooks: []authority.HookGuard{{
				HookFile:       hookFile,
				SettingsFiles:  []string{".agent/settings.json", "/etc/agent.json"},
				EnvFiles:       []string{".agent/.env"},
				OffSwitches:    []string{"disableAllHooks"},
				HookMarks:      []string{"ambit@market"},
				PluginManagers: []string{"agent"},
			}},
		},
		Resolve:    d.resolve,
		Glob:       d.glob,
		Disk:       d,
		ReadFile:   d.ReadFile,
		Exists:     d.exists,
		Branch:     func(dir string) string { return branches[dir] },
		FindServer: findServer,
	}
}

// findServer makes up a server for a call. What is special about the server follows from its name.
func findServer(call authority.Call) *authority.Server {
	server := &authority.Server{ID: node.Server.ID(call.Server), Names: []string{call.Server}, Tool: call.Tool}
	switch call.Server {
	case "github":
		server.Names = append(server.Names, "Git.Hub")
		server.Uses = []grant.Use{{Capability: node.VersionControl, Default: tree.Confirm}}
	case "files":
		server.Uses = []grant.Use{{Capability: node.FileEditing}}
	case "console":
		server.Uses = []grant.Use{{Capability: node.ShellExecution}}
	case "db":
		server.Uses = []grant.Use{{Capability: "combo:db", Action: "drop", Default: tree.Forbidden}}
	case "broken":
		server.Failure = "timeout"
	case "undeclared":
		server.ID = ""
	}
	return server
}

// newPolicy returns a policy with some settings, which have "; " between them. Each is one of
// "deny RULE", "ask RULE", "allow RULE", "mode MODE", "taint SETTING", "guard SETTING", "result TEXT" for
// an earlier web result, "ran COMMAND", "trouble TEXT", "caseless" and "grant NAME MODE [SCOPE]".
func newPolicy(t *testing.T, settings string) *authority.Policy {
	t.Helper()
	policy := &authority.Policy{World: newDisk().world(), Session: "session"}
	var stored []uint64
	for setting := range strings.SplitSeq(settings, "; ") {
		name, value, _ := strings.Cut(setting, " ")
		switch name {
		case "":
		case "deny":
			policy.Rules.Deny = append(policy.Rules.Deny, parseRule(t, value))
		case "ask":
			policy.Rules.Ask = append(policy.Rules.Ask, parseRule(t, value))
		case "allow":
			policy.Rules.Allow = append(policy.Rules.Allow, parseRule(t, value))
		case "mode":
			policy.Mode = authority.Mode(value)
		case "taint":
			policy.Rules.Taint = rule.Setting(value)
		case "guard":
			policy.Rules.Guard = rule.Setting(value)
		case "ran":
			stored = append(stored, policy.RunHashes(sh(value))...)
		case "result":
			stored = append(stored, authority.PhraseHashes(policy.Session, value)...)
		case "trouble":
			policy.LoadProblem = value
		case "caseless":
			policy.CaseInsensitive = true
		case "grant":
			policy.Grants = append(policy.Grants, parseGrant(value))
		default:
			t.Fatalf("no setting %q", name)
		}
	}
	if stored != nil {
		policy.FindTainted = storeOf(stored)
	}
	return policy
}

func parseRule(t *testing.T, text string) rule.Rule {
	t.Helper()
	parsed, err := rule.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// parseGrant takes "NAME MODE [SCOPE]".
func parseGrant(text string) grant.Grant {
	name, rest, _ := strings.Cut(text, " ")
	mode, scope, _ := strings.Cut(rest, " ")
	kind := node.Capability
	if strings.Contains(name, "/") {
		kind = node.Action
	}
	return grant.Grant{ID: kind.ID(name), Mode: tree.Mode(mode), Scope: scope, By: "ada"}
}

func storeOf(stored []uint64) func([]uint64) ([]uint64, error) {
	isNew := func(hash uint64) bool { return !slices.Contains(stored, hash) }
	return func(hashes []uint64) ([]uint64, error) { return slices.DeleteFunc(slices.Clone(hashes), isNew), nil }
}

func sh(command string) authority.Call { return authority.Call{Command: command} }

func fileCall(file authority.File) authority.Call {
	return authority.Call{Files: []authority.File{file}}
}

func read(file string) authority.Call {
	return fileCall(authority.File{Path: file, Effect: shell.Reads})
}

func edit(file string) authority.Call {
	return fileCall(authority.File{Path: file, Effect: shell.Writes})
}

// mcp returns a call of "server/tool". Each argument is "name=value".
func mcp(serverAndTool string, arguments ...string) authority.Call {
	server, tool, _ := strings.Cut(serverAndTool, "/")
	call := authority.Call{Server: server, Tool: tool}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		call.Arguments = append(call.Arguments, authority.Argument{Name: name, Value: value})
	}
	return call
}

// summary returns a verdict's decision, layer and rule.
func summary(verdict authority.Verdict) string {
	return strings.TrimSpace(string(verdict.Decision) + " " + string(verdict.Layer) + " " + verdict.Rule)
}

// expectVerdict checks the summary of a call's verdict. want may leave out the rule.
func expectVerdict(t *testing.T, policy *authority.Policy, call authority.Call, want string) {
	t.Helper()
	got := summary(policy.Decide(call))
	if got != want && !strings.HasPrefix(got, want+" ") {
		t.Errorf("%+v: got %q, want %q", call, got, want)
	}
}

// policyTest is a call, the settings for newPolicy, and the summary of the verdict.
type policyTest struct {
	settings string
	call     authority.Call
	want     string
}

func runPolicyTests(t *testing.T, tests []policyTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.settings, func(t *testing.T) {
			expectVerdict(t, newPolicy(t, test.settings), test.call, test.want)
		})
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
