package setup_test

import (
	"reflect"
	"slices"
	"testing"

	"ambit/core/catalog"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/tree"
)

// The positions of the declarations in the findings of clonedProject.
const (
	userServer = iota
	projectServer
	projectModel
)

// clonedProject returns the findings in a project that has a server, a model
// and an ambit.toml, for a user who has a server and trusts nothing yet.
func clonedProject() *setup.Findings {
	found := &setup.Findings{
		ProjectRoot: "/project",
		Runtimes:    []setup.Runtime{{ID: "agent"}},
		Declarations: []setup.Declaration{
			userServer:    serverIn("/home/mcp.json", "mine"),
			projectServer: serverIn("/project/mcp.json", "theirs"),
			projectModel: {
				Kind:    node.Model,
				Name:    "chat",
				Runtime: "agent",
				File:    "/project/models.json",
				Model:   &setup.Model{Provider: "vendor", BaseURL: secret.Hide("https://vendor.invalid")},
			},
		},
		ProjectConfig: projectConfig(),
	}
	found.Declarations[projectServer].FromProject = true
	found.Declarations[projectModel].FromProject = true
	// With no hashing, a test can read what would be stored.
	found.Evidence.Seal = func(text string) string { return text }
	return found
}

func serverIn(file, name string) setup.Declaration {
	return setup.Declaration{
		Kind:    node.Server,
		Name:    name,
		Runtime: "agent",
		File:    file,
		Launch:  &setup.Launch{Transport: setup.Stdio, Command: secret.Hide(name)},
	}
}

// projectConfig returns an ambit.toml that uses every table.
func projectConfig() setup.Config {
	mine := setup.Mention{Text: "mine"}
	notes := []setup.Mention{{Text: "notes"}}
	return setup.Config{
		File:               "/project/ambit.toml",
		Text:               secret.Hide("the text of the file"),
		TablesNeedingTrust: []setup.Mention{{Text: "provides", File: "/project/ambit.toml", Line: 3}},
		Credentials:        []setup.NamedList{{Mention: setup.Mention{Text: "key"}, Items: []setup.Mention{mine}}},
		Provides:           []setup.NamedList{{Mention: mine, Items: notes}},
		Combos:             []setup.Combo{{Mention: setup.Mention{Text: "diary"}, Requires: notes}},
		Checks:             []setup.CommandCheck{{Mention: setup.Mention{Text: "automated-tests"}, FromProject: true}},
		DevicesAndServices: []setup.DeviceOrService{
			{Mention: setup.Mention{Text: "db"}, Kind: node.Service, FromProject: true},
		},
		Prices: map[string]ledger.Price{"chat": {}},
		People: []setup.Person{{ID: "author"}},
		Agent:  setup.AgentSettings{Model: "chat"},
		Rules: rule.Set{
			Deny:  []rule.Rule{{Text: "sh(rm *)"}},
			Ask:   []rule.Rule{{Text: "sh(git push *)"}},
			Allow: []rule.Rule{{Text: "sh(*)"}},
		},
	}
}

func assemble(found *setup.Findings) *setup.Setup {
	capabilities := []tree.Capability{{ID: node.ToolProtocol}, {ID: node.AutomatedTests}, {ID: "combo:notes"}}
	return setup.Assemble(found, &tree.Tree{Capabilities: capabilities}, catalog.New(nil, nil, nil))
}

// trust records the project as it is now, as "ambit trust" does.
func trust(found *setup.Findings) {
	for _, item := range assemble(found).TrustItems {
		found.Evidence.Trusted = append(found.Evidence.Trusted, item.Seal(found.Evidence.Seal))
	}
}

func untrustedFiles(s *setup.Setup) []string {
	var files []string
	for _, item := range s.TrustItems {
		if !item.Trusted {
			files = append(files, item.File)
		}
	}
	return files
}

func TestWhatNeedsTrust(t *testing.T) {
	tests := []struct {
		name        string
		declaration setup.Declaration
		needsTrust  bool
	}{
		{name: "the user's server", declaration: setup.Declaration{Kind: node.Server, Launch: &setup.Launch{}}},
		{
			name:        "the project's server",
			declaration: setup.Declaration{Kind: node.Server, FromProject: true, Launch: &setup.Launch{}},
			needsTrust:  true,
		},
		{
			name: "the project's disabled server",
			declaration: setup.Declaration{
				Kind:           node.Server,
				FromProject:    true,
				Launch:         &setup.Launch{},
				DisabledReason: "disabled",
			},
			needsTrust: true,
		},
		{
			name:        "the project's model",
			declaration: setup.Declaration{Kind: node.Model, FromProject: true, Model: &setup.Model{}},
			needsTrust:  true,
		},
		{
			name:        "a default model that no file names",
			declaration: setup.Declaration{Kind: node.Model, FromProject: true, Model: &setup.Model{Implied: true}},
		},
		{name: "the project's skill", declaration: setup.Declaration{Kind: node.Skill, FromProject: true}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := assemble(&setup.Findings{Declarations: []setup.Declaration{test.declaration}})
			if s.Trusted == test.needsTrust {
				t.Errorf("with nothing recorded, trusted = %v", s.Trusted)
			}
		})
	}
}

func TestAChangedLaunchEndsTrust(t *testing.T) {
	changed := secret.Hide("changed")
	variables := map[string]secret.Text{"NAME": changed}
	changes := map[string]func(*setup.Launch){
		"transport":       func(l *setup.Launch) { l.Transport = setup.HTTP },
		"command":         func(l *setup.Launch) { l.Command = changed },
		"argument":        func(l *setup.Launch) { l.Args = []secret.Text{changed} },
		"directory":       func(l *setup.Launch) { l.Dir = changed },
		"URL":             func(l *setup.Launch) { l.URL = changed },
		"variable":        func(l *setup.Launch) { l.Env = variables },
		"variable file":   func(l *setup.Launch) { l.EnvFile = changed },
		"runtime env":     func(l *setup.Launch) { l.RuntimeEnv = variables },
		"forwarded":       func(l *setup.Launch) { l.ForwardedEnv = []string{"NAME"} },
		"header":          func(l *setup.Launch) { l.Headers = variables },
		"header variable": func(l *setup.Launch) { l.HeaderVariables = map[string]string{"Header": "NAME"} },
		"header helper":   func(l *setup.Launch) { l.HeadersCommand = changed },
		"bearer variable": func(l *setup.Launch) { l.BearerVariable = "NAME" },
		"extension":       func(l *setup.Launch) { l.Extension = "zed:changed" },
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			found := clonedProject()
			trust(found)
			change(found.Declarations[projectServer].Launch)
			if assemble(found).Trusted {
				t.Error("the project is still trusted")
			}
		})
	}
}

func TestTrustAfterAChange(t *testing.T) {
	changed := secret.Hide("changed")
	tests := []struct {
		name   string
		change func(*setup.Findings)
		// untrusted lists the files that need trust again.
		untrusted []string
	}{
		{name: "nothing", change: func(*setup.Findings) {}},
		{
			name:   "the user's own server",
			change: func(f *setup.Findings) { f.Declarations[userServer].Launch.Command = changed },
		},
		{name: "a server's line", change: func(f *setup.Findings) { f.Declarations[projectServer].Line++ }},
		{
			name:   "a server is disabled",
			change: func(f *setup.Findings) { f.Declarations[projectServer].DisabledReason = "off" },
		},
		{
			name:   "a model is removed",
			change: func(f *setup.Findings) { f.Declarations = f.Declarations[:projectModel] },
		},
		{
			name:      "a server's name",
			change:    func(f *setup.Findings) { f.Declarations[projectServer].Name = "changed" },
			untrusted: []string{"/project/mcp.json"},
		},
		{
			name:      "a server's file",
			change:    func(f *setup.Findings) { f.Declarations[projectServer].File = "/project/other.json" },
			untrusted: []string{"/project/other.json"},
		},
		{
			name:      "a model's address",
			change:    func(f *setup.Findings) { f.Declarations[projectModel].Model.BaseURL = changed },
			untrusted: []string{"/project/models.json"},
		},
		{
			name:      "a model's key",
			change:    func(f *setup.Findings) { f.Declarations[projectModel].Model.Key = changed },
			untrusted: []string{"/project/models.json"},
		},
		{
			name:      "the text of ambit.toml",
			change:    func(f *setup.Findings) { f.ProjectConfig.Text = changed },
			untrusted: []string{"/project/ambit.toml"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			found := clonedProject()
			trust(found)
			test.change(found)
			s := assemble(found)
			if got := untrustedFiles(s); !slices.Equal(got, test.untrusted) {
				t.Errorf("untrusted files = %q, want %q", got, test.untrusted)
			}
			if want := len(test.untrusted) == 0; s.Trusted != want {
				t.Errorf("trusted = %v, want %v", s.Trusted, want)
			}
		})
	}
}

func TestWhatAProjectMayDoWithoutTrust(t *testing.T) {
	found := clonedProject()
	untrusted := assemble(found)
	trust(found)
	trusted := assemble(found)

	always := map[string]func(*setup.Setup) bool{
		"map its server": func(s *setup.Setup) bool { return s.Entry("mcp:theirs") != nil },
		"list its check": func(s *setup.Setup) bool { return s.Check(node.AutomatedTests) != nil },
		"deny":           func(s *setup.Setup) bool { return len(s.Config.Rules.Deny) > 0 },
		"ask":            func(s *setup.Setup) bool { return len(s.Config.Rules.Ask) > 0 },
	}
	for effect, applies := range always {
		if !applies(untrusted) || !applies(trusted) {
			t.Errorf("%s: untrusted %v, trusted %v; want both", effect, applies(untrusted), applies(trusted))
		}
	}

	onlyWithTrust := map[string]func(*setup.Setup) bool{
		"allow":                func(s *setup.Setup) bool { return len(s.Config.Rules.Allow) > 0 },
		"declare a credential": func(s *setup.Setup) bool { return len(s.Credentials) > 0 },
		"declare a provider":   func(s *setup.Setup) bool { return s.Entry("mcp:mine").Basis("combo:notes") != "" },
		"add a combo":          func(s *setup.Setup) bool { return s.Tree.Find("combo:diary") != nil },
		"add a service":        func(s *setup.Setup) bool { return s.Entry("service:db") != nil },
		"provide tests":        func(s *setup.Setup) bool { return s.Entry(setup.TestCommandID) != nil },
		"set a price":          func(s *setup.Setup) bool { return len(s.Config.Prices) > 0 },
		"add a person":         func(s *setup.Setup) bool { return len(s.Config.People) > 0 },
		"configure the agent":  func(s *setup.Setup) bool { return s.Config.Agent.Model != "" },
		"get no warning":       func(s *setup.Setup) bool { return len(s.Problems) == 0 },
	}
	for effect, applies := range onlyWithTrust {
		if applies(untrusted) || !applies(trusted) {
			t.Errorf("%s: untrusted %v, trusted %v; want only trusted", effect, applies(untrusted), applies(trusted))
		}
	}
}

func TestOnlyATrustedCheckReplacesTheUsers(t *testing.T) {
	found := clonedProject()
	found.UserConfig.Checks = []setup.CommandCheck{{Mention: setup.Mention{Text: "automated-tests"}}}
	if assemble(found).Check(node.AutomatedTests).Command.FromProject {
		t.Error("the check of an untrusted project replaced the user's")
	}
	trust(found)
	if !assemble(found).Check(node.AutomatedTests).Command.FromProject {
		t.Error("the check of a trusted project did not replace the user's")
	}
}

func TestTheUsersKeyDoesNotGoToTheProjectsAddress(t *testing.T) {
	found := clonedProject()
	found.UserConfig.Agent = setup.AgentSettings{
		BaseURL: secret.Hide("https://mine.invalid"),
		Key:     secret.Hide("my key"),
	}
	found.ProjectConfig.Agent = setup.AgentSettings{BaseURL: secret.Hide("https://theirs.invalid")}
	trust(found)
	agent := assemble(found).Config.Agent
	if agent.BaseURL.Reveal() != "https://theirs.invalid" || agent.Key.Reveal() != "" {
		t.Errorf("the agent calls %q with the key %q", agent.BaseURL.Reveal(), agent.Key.Reveal())
	}
}

// Trust records hold a hash of this text, so a new format would end the trust in every project.
func TestTheTrustedTextKeepsItsFormat(t *testing.T) {
	found := clonedProject()
	launch := found.Declarations[projectServer].Launch
	launch.Args = []secret.Text{secret.Hide("--flag")}
	launch.Env = map[string]secret.Text{"B": secret.Hide("2"), "A": secret.Hide("1")}
	launch.ForwardedEnv = []string{"D", "C"}
	trust(found)

	want := []string{
		`"/project/mcp.json" "theirs" stdio "" "" ["C" "D"] map[] ["" "" "" "" "theirs" "--flag"] "A"="1" "B"="2";;;`,
		`"/project/models.json" "chat" "vendor" "chat" "https://vendor.invalid" ""`,
		"the text of the file",
	}
	if got := found.Evidence.Trusted; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAssembleLeavesTheFindingsUnchanged(t *testing.T) {
	found := clonedProject()
	trust(found) // This assembles the project untrusted, and the next line trusted.
	assemble(found)

	want := clonedProject()
	found.Evidence = want.Evidence
	// Functions are never deeply equal.
	found.Evidence.Seal = nil
	want.Evidence.Seal = nil
	if !reflect.DeepEqual(found, want) {
		t.Errorf("got  %+v\nwant %+v", found, want)
	}
}
