package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"ambit/core/catalog"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
	"ambit/readers/scan"
)

func amness(m *host.Machine) *Runtime {
	dir := m.EnvPath("AMNESS_HOME", "~/.amness")
	// AMNESS_HOME moves skills and agents to beside the folder that it names.
	parent := path.Dir(dir)
	return &Runtime{
		Table: engine.Table{
			ID:              "amness",
			Name:            "Amness",
			PermissionFiles: []string{dir + "/permissions.json", "./.amness/permissions.json"},
			VariableSyntax:  vars.Braced,
			Behavior:        setup.ServerBehavior{RequiresAPIKey: true, ToolNameFormat: "%s__%s"},
			Servers: engine.ServerSyntax{
				Key:        []string{"mcpServers"},
				Check:      checkAmnessServer,
				RemoteType: "http",
				Switch:     engine.Switch{Field: "disabled", Hint: `write "disabled": true`},
				Timeouts:   []engine.Timeout{{Key: []string{"timeout"}, Unit: time.Millisecond}},
			},
			Files: []engine.File{
				{Pattern: "./.amness/settings.local.json", Scope: setup.Local},
				{Pattern: "./.mcp.json", Borrowed: true},
				{Pattern: dir + "/config.json", Main: true, StoresKeys: true},
			},
			Folders: slices.Concat(
				engine.OwnFolders(skillsAndAgents(), parent+"/.amness", "./.amness"),
				engine.OwnFolders([]node.Kind{node.Command}, dir, "./.amness"),
				engine.BorrowedSkills(parent+"/.agents", parent+"/.claude", "./.agents", "./.claude"),
			),
			ReadSettings: func(r *engine.Reading) {
				readAmnessSwitches(r, dir)
				readAmnessProvider(r)
				for _, src := range r.Sources {
					readAmnessModels(r, src)
				}
			},
			ReadBuiltIns: readAmnessBuiltIns,
			FindProjects: func(r *engine.Reading) []string {
				state, _ := r.LoadRelated(dir + "/state.json")
				return keysOf(state.Get("mcpDisabled"))
			},
			OwnsSettings: isAmnessSettings,
			OwnsDocument: func(root *doc.Node) bool {
				return root.Get("provider").Kind() == doc.String && hasAny(root, "baseUrl", "maxTokens", "model")
			},
		},
		FirstRequest: documentedRequest(noInstructions),
		Permissions:  func(p engine.Permissions) { readAmnessPermissions(p, dir) },
		ClientNames:  []string{"amness"},
		Writing: Writing{
			ProjectFile:   ".mcp.json",
			TakesDefaults: true,
			TakesDir:      true,
			ModelSettings: ModelSettings{Keys: []string{"provider", "baseUrl", "model", "models"}},
			AddCommand:    "amness mcp add --scope user %s -- %s",
			AddURL:        "amness mcp add --scope user %s %s",
			HostedModel: Setting{
				File: dir + "/config.json",
				Text: `{ "provider": "anthropic", "model": "claude-opus-5-5" }`,
			},
		},
		KeyFiles: []string{
			dir + "/mcp-auth.json",
			dir + "/secrets",
		},
		AgentDefaults: func(s *scan.Scan) (setup.AgentSettings, rule.Set, error) {
			return readAmnessAgent(s, s.Absolute(dir))
		},
	}
}

func isAmnessSettings(root *doc.Node) bool {
	rules := slices.Concat(root.Get("deny").Items(), root.Get("ask").Items(), root.Get("allow").Items())
	return slices.ContainsFunc(rules, func(rule *doc.Node) bool {
		return startsWithAny(rule, "sh(", "edit(", "read(")
	})
}

func checkAmnessServer(r *engine.Reading, server *engine.Server) {
	const longestName = 40
	if len(server.Name) > longestName || !words.IsAlphanumericWith(server.Name, "_.-") {
		r.WarnOf(setup.ValueRejected, server, nil,
			`Amness rejects the name %q; use at most 40 letters, digits, "_", "." and "-"`, server.Name)
	}
	withheld := []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENROUTER_API_KEY"}
	fields := engine.FieldsOf(server.Entry)
	for _, value := range append(engine.ValuesOf(fields.Headers), fields.URL) {
		for _, ref := range vars.Find(value.Text()) {
			if slices.Contains(withheld, ref.Name) {
				// Setting the variable would not help, so it is not also reported as unset.
				r.AssumeSet(ref.Name)
				r.WarnOf(setup.VariableUnexpanded, server, value,
					"Amness keeps %s from servers, so %q gets an empty value; use a variable of another name",
					ref.Name, server.Name)
			}
		}
	}
}

func readAmnessSwitches(r *engine.Reading, dir string) {
	state, file := r.LoadRelated(dir + "/state.json")
	if disabled := r.ForProject(state.Get("mcpDisabled")); len(disabled.Items()) > 0 {
		r.NoteProject()
		r.TurnOff(disabled, "turned off for this project in "+file)
	}
	for _, src := range r.Sources {
		if !r.Discovering || src.Scope != setup.Local || r.GitStateOf(src.Path) != host.Tracked {
			continue
		}
		r.Warn(setup.FileRejected, src, 1,
			`Amness ignores this file because git tracks it; run "git rm --cached" on it`)
		src.Root = nil
		for _, server := range r.Listed {
			if server.Source == src && server.Off == "" {
				server.Off = "Amness ignores this file because git tracks it"
			}
		}
	}
}

// readAmnessPermissions reads its lists of rules, which are written much as Ambit's are.
func readAmnessPermissions(p engine.Permissions, dir string) {
	rules := &documentedRules{Permissions: p}
	isGiven := func(src *engine.Source) bool { return isAmnessSettings(src.Root) }
	sources := p.OpenOrGiven(dir+"/permissions.json", engine.Strict, isGiven)
	for _, src := range append(sources, p.OpenFiles("./.amness/permissions.json", engine.Strict)...) {
		for _, decision := range permission.StrictestFirst() {
			for _, item := range src.Root.Get(string(decision)).Items() {
				if parsed, isRule := parseAmnessRule(item.Text()); isRule {
					rules.addPattern(p.NewRule(decision, item.Text(), src, item.Line()), parsed.Kind, parsed.Pattern)
				}
			}
		}
	}
	rules.sortByStrength()
	rules.finish(func(permission.Call) permission.Prediction {
		return permission.ByDefault(permission.Unknown, "the mode that it is started in decides")
	})
}

func readAmnessBuiltIns(r *engine.Reading) {
	r.AddBuiltIns(shellTool("sh"), builtIn("edit", node.FileEditing))
}

func readAmnessProvider(r *engine.Reading) {
	providerFile, name := r.Setting("provider")
	urlFile, baseURL := r.Setting("baseUrl")
	r.DefaultProvider = cmp.Or(name.Text(), "openai")
	provider := engine.Endpoint(r.DefaultProvider, baseURL, r.Value("apiKey"))
	if r.DefaultProvider == "custom" && baseURL == nil {
		provider.BaseURL = secret.Hide("http://localhost:8000/v1")
	}
	if providerFile != nil {
		r.AddProvider(providerFile, name.Line(), provider)
	} else {
		r.DefineProvider(provider)
	}
	isOpenAI := r.DefaultProvider == "openai" && (baseURL == nil || identity.Host(provider.BaseURL) == "api.openai.com")
	if !isOpenAI && r.DefaultProvider != "anthropic" {
		r.Warn(setup.KeySentElsewhere, cmp.Or(urlFile, providerFile), cmp.Or(baseURL, name).Line(),
			"Amness sends OPENAI_API_KEY to every provider but Anthropic, this one too; "+
				"unset that variable before you start it")
	}
}

func readAmnessModels(r *engine.Reading, src *engine.Source) {
	model := src.Root.Get("model")
	if r.Discovering && src.Main {
		r.AddNamedModel(src, model.Line(), r.Env["AMNESS_MODEL"], setup.Model{UsedFor: engine.MainJob})
	}
	r.AddModel(src, model, setup.Model{UsedFor: engine.MainJob})
	for _, job := range src.Root.Get("models").Members() {
		provider := job.Value.Get("provider").Text()
		r.AddModel(src, amnessModelName(job.Value), setup.Model{Provider: provider, UsedFor: job.Key})
	}
	fallback := src.Root.Get("fallback")
	r.AddModel(src, amnessModelName(fallback), amnessEndpoint(fallback))
	if embeddings := src.Root.Get("embeddings"); embeddings.Kind() != doc.Bool {
		embedder := amnessEndpoint(embeddings)
		embedder.Role = catalog.Embedding
		r.AddModel(src, amnessModelName(embeddings), embedder)
	}
}

// amnessModelName takes a setting that is a model's name, or an object with one.
func amnessModelName(setting *doc.Node) *doc.Node { return cmp.Or(setting.Get("model"), setting) }

func amnessEndpoint(setting *doc.Node) setup.Model {
	return engine.Endpoint(setting.Get("provider").Text(), setting.Get("baseUrl"), nil)
}

// readAmnessAgent reads Amness's defaults and permission rules. A project's
// rules only narrow, since "ambit trust" does not cover that file.
func readAmnessAgent(s *scan.Scan, dir string) (setup.AgentSettings, rule.Set, error) {
	config := s.Load(dir + "/config.json")
	project := s.Project.Root()
	userRules, userErr := readAmnessRules(s, dir+"/permissions.json", "")
	projectRules, projectErr := readAmnessRules(s, project+"/.amness/permissions.json", project)
	err := errors.Join(config.Err(), userErr, projectErr)
	return amnessAgent(config.Root(), s.Env), userRules.WithProject(projectRules, false), err
}

func amnessAgent(config *doc.Node, env map[string]string) setup.AgentSettings {
	if config == nil {
		return setup.AgentSettings{}
	}
	agent := setup.AgentSettings{
		Provider: cmp.Or(config.Get("provider").Text(), "openai"),
		Model:    cmp.Or(env["AMNESS_MODEL"], config.Get("model").Text()),
		Sandbox:  config.Get("sandbox").Text(),
		BaseURL:  secret.Hide(config.Get("baseUrl").Text()),
		Key:      secret.Hide(config.Get("apiKey").Text()),
	}
	agent.MaxTokens, _ = strconv.Atoi(config.Get("maxTokens").Text()) // anything else is no limit
	// A fallback at another provider would need that provider's key.
	fallback := config.Get("fallback")
	if cmp.Or(fallback.Get("provider").Text(), agent.Provider) == agent.Provider && fallback.Get("baseUrl") == nil {
		agent = agent.WithJobModel(setup.FallbackJob, amnessModelName(fallback).Text())
	}
	return agent
}

// readAmnessRules reads one permissions.json. project is empty for the user's own.
func readAmnessRules(s *scan.Scan, name, project string) (rule.Set, error) {
	file := s.Load(name)
	errs := []error{file.Err()}
	readList := func(key string) []rule.Rule {
		var rules []rule.Rule
		for _, item := range file.Root().Get(key).Items() {
			parsed, ok := parseAmnessRule(item.Text())
			tool, _, _ := strings.Cut(item.Text(), "(")
			switch {
			case ok:
				parsed.File = name
				parsed.Line = item.Line()
				parsed.Root = project
				rules = append(rules, parsed)
			case key != "allow" && slices.Contains([]string{"sh", "read", "edit", "write"}, strings.TrimSpace(tool)):
				// To pass over a rule that narrows would let the agent do what the person forbade.
				errs = append(errs,
					fmt.Errorf("%s:%d: %q is not a rule; write it as in sh(git push*)", name, item.Line(), item.Text()))
			}
		}
		return rules
	}
	rules := rule.Set{Deny: readList("deny"), Ask: readList("ask"), Allow: readList("allow")}
	return rules, errors.Join(errs...)
}

// parseAmnessRule is false for a rule about a tool that Ambit's agent does not have.
func parseAmnessRule(text string) (rule.Rule, bool) {
	tool, rest, hasPattern := strings.Cut(strings.TrimSpace(text), "(")
	server, serverTool, isServerTool := strings.Cut(tool, "__")
	if tool == "write" {
		tool = "edit"
	}
	switch {
	case isServerTool:
		text = "mcp(" + server + "/" + serverTool + ")"
	case hasPattern:
		text = tool + "(" + rest
	case tool == "sh":
		text = "sh(*)"
	default:
		text = tool + "(**)"
	}
	parsed, err := rule.Parse(text)
	return parsed, err == nil
}
