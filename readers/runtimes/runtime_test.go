package runtimes

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ambit/core/node"
	"ambit/readers/builtin"
	"ambit/readers/engine"
	"ambit/readers/hook"
	"ambit/readers/host"
	"ambit/readers/logs"
	"ambit/readers/scan"
)

var testMachine = &host.Machine{Home: "/home/u", Dir: "/home/u/app"}

// gaps lists what one part of a runtime's table needs, and another part lacks.
type gaps []string

func (g *gaps) need(holds bool, what string) {
	if !holds {
		*g = append(*g, what)
	}
}

func gapsOf(runtime *Runtime) gaps {
	var g gaps
	g.need(runtime.ID != "" && runtime.Name != "", "an ID and a Name")
	g.need(len(runtime.Servers.Key) > 0, "Servers.Key")
	g.need(runtime.FirstRequest != nil, "FirstRequest")
	for _, setting := range runtime.AllPromptSwitches() {
		g.need(setting.File == "" || readsFile(runtime, setting.File), "the file of each PromptSwitch among its Files")
	}
	mainFiles := slices.DeleteFunc(slices.Clone(runtime.ConfigFiles()), func(f engine.File) bool { return !f.Main })
	g.need(len(mainFiles) == 1, "exactly one Main file")
	g.need(runtime.Files == nil || runtime.FindFiles == nil, "either Files or FindFiles")
	g.need(runtime.Servers.Switch.ListFile == "" || runtime.Servers.Switch.List != nil, "Switch.List for its ListFile")
	hostedFile := runtime.Writing.HostedModel.File
	g.need(hostedFile == "" || readsFile(runtime, hostedFile), "the file of HostedModel among its Files")
	hasAgents := slices.ContainsFunc(runtime.Folders, func(f engine.Folder) bool { return f.Kind == node.Agent })
	g.need(runtime.Writing.SmallModel == "" || hasAgents, "a folder of agents for its SmallModel")
	if runtime.Hooks != nil || runtime.Logs != nil {
		g.checkTools(runtime)
	}
	if runtime.Hooks != nil {
		g.checkDialect(runtime)
		g.checkArguments(runtime)
		g.checkInstall(runtime)
	}
	if runtime.Logs != nil {
		g.checkLogs(runtime.Logs())
	}
	return g
}

func readsFile(runtime *Runtime, pattern string) bool {
	return slices.ContainsFunc(runtime.ConfigFiles(), func(f engine.File) bool { return f.Pattern == pattern })
}

func (g *gaps) checkTools(runtime *Runtime) {
	capabilities := map[node.ID]bool{}
	for kind, names := range runtime.Tools {
		capabilities[kind.Capability()] = true
		for _, name := range names {
			// The ledger looks a name up without its runtime, so two runtimes must agree on it.
			inAny := All(testMachine).KindOfTool(name)
			g.need(runtime.Tools.KindOf(name) == kind, "one kind for the tool "+name)
			g.need(inAny == 0 || inAny.Capability() == kind.Capability(), "the other runtimes' capability for "+name)
		}
	}
	for _, capability := range []node.ID{node.ShellExecution, node.FileEditing} {
		g.need(capabilities[capability], "Tools for "+capability.Name())
	}
}

func (g *gaps) checkDialect(runtime *Runtime) {
	hooks := runtime.Hooks
	isDefault := runtime.ID == All(testMachine)[0].ID
	g.need(hooks.Recognizes != nil || isDefault, "Recognizes, or its calls are filed under another runtime")
	g.need(hooks.Decision != nil && hooks.Context != nil, "Decision and Context")
	g.need(!hooks.ReportsHookQuestions || hooks.CanAsk != nil, "CanAsk for ReportsHookQuestions")
	kinds := slices.Collect(maps.Values(hooks.Events))
	g.need(slices.Contains(kinds, hook.Before) && slices.Contains(kinds, hook.After), "Events before and after a call")
}

func (g *gaps) checkArguments(runtime *Runtime) {
	needed := map[builtin.Kind][]builtin.Argument{
		builtin.Shell:      {builtin.Command},
		builtin.ShellInput: {builtin.Typed},
		builtin.Read:       {builtin.Path},
		builtin.ReadMany:   {builtin.Paths},
		builtin.Write:      {builtin.Path, builtin.Content, builtin.OldText, builtin.NewText},
		builtin.Delete:     {builtin.Path},
		builtin.Patch:      {builtin.PatchText},
	}
	for kind, names := range runtime.Tools {
		for _, argument := range needed[kind] {
			g.need(len(runtime.Hooks.Arguments[argument]) > 0, "the Arguments of the tool "+names[0])
		}
	}
}

func (g *gaps) checkInstall(runtime *Runtime) {
	hooks := runtime.Hooks
	g.need(hooks.File != "" && !scan.IsInProject(hooks.File), "a Hooks.File of the user's")
	if hooks.Script != nil {
		g.need(hooks.Script.Write != nil && hooks.Script.Read != nil, "Script.Write and Script.Read")
		return
	}
	g.need(hooks.Entry != nil, "Hooks.Entry")
	for kind, events := range map[hook.Kind][]HookEvent{
		hook.Before:  hooks.Gate,
		hook.After:   hooks.Taint,
		hook.Started: hooks.Start,
	} {
		g.need(len(events) > 0, "events for Gate, Taint and Start")
		for _, event := range events {
			g.need(hooks.Events[event.Name] == kind, "the kind of "+event.Name+" in Events")
		}
	}
	g.need(len(hooks.Ledger) > 0, "events for Ledger")
	g.checkGuard(runtime)
}

func (g *gaps) checkGuard(runtime *Runtime) {
	hooks := runtime.Hooks
	if key := hooks.DisableKey; key != nil {
		g.need(slices.Contains(hooks.Guard.OffSwitches, key[len(key)-1]), "its DisableKey among Guard.OffSwitches")
	}
	// Where hooks stand in the user's settings, a project's settings of the same name can hold or disable them.
	if !readsFile(runtime, hooks.File) {
		return
	}
	for _, file := range runtime.ConfigFiles() {
		if scan.IsInProject(file.Pattern) && path.Base(file.Pattern) == path.Base(hooks.File) {
			g.need(slices.Contains(hooks.Guard.SettingsFiles, file.Pattern), file.Pattern+" among Guard.SettingsFiles")
		}
	}
}

func (g *gaps) checkLogs(format *logs.Format) {
	g.need(len(format.Dirs) > 0 && format.IsLog != nil, "Dirs and IsLog")
	g.need(format.ReadLine != nil || format.ReadDocument != nil, "ReadLine or ReadDocument")
	g.need(format.ReadLine == nil || len(format.Marks) > 0, "Marks, or no line reaches ReadLine")
}

func TestEveryTableIsWhole(t *testing.T) {
	for _, runtime := range All(testMachine) {
		for _, gap := range gapsOf(runtime) {
			t.Errorf("%s needs %s", runtime.ID, gap)
		}
	}
}

func TestATableWithAPartLeftOutHasAGap(t *testing.T) {
	for part, leaveOut := range map[string]func(*Runtime){
		"the main file":          func(r *Runtime) { r.Files = r.Files[:1] },
		"the tools":              func(r *Runtime) { r.Tools = nil },
		"the shell's argument":   func(r *Runtime) { delete(r.Hooks.Arguments, builtin.Command) },
		"the payload's signs":    func(r *Runtime) { r.Hooks.Recognizes = nil },
		"the answer":             func(r *Runtime) { r.Hooks.Decision = nil },
		"the gate's event":       func(r *Runtime) { delete(r.Hooks.Events, "BeforeTool") },
		"the hook's file":        func(r *Runtime) { r.Hooks.File = "" },
		"the project's settings": func(r *Runtime) { r.Hooks.Guard.SettingsFiles = nil },
		"the log's marks": func(r *Runtime) {
			format := r.Logs()
			format.Marks = nil
			r.Logs = func() *logs.Format { return format }
		},
	} {
		runtime := geminiCLI(testMachine)
		leaveOut(runtime)
		if len(gapsOf(runtime)) == 0 {
			t.Errorf("a table without %s passes", part)
		}
	}
}

// countingFS counts the files that are looked at.
type countingFS struct{ opened *int }

func (c countingFS) Open(string) (fs.File, error) {
	*c.opened++
	return nil, fs.ErrNotExist
}

func TestMakingTheTablesReadsNoFile(t *testing.T) {
	var opened int
	m := *testMachine
	m.FS = countingFS{&opened}
	All(&m).HookGuards(&m)
	if opened > 0 {
		t.Errorf("the gate would look at %d files for every call; use FindFiles", opened)
	}
}

func TestNoOtherPackageNamesARuntime(t *testing.T) {
	// These make up data about particular runtimes, as a fixture does.
	madeUp := []string{"readers/runtimes/", "readers/load/samplerecords.go", "native/fake/"}
	// These ids are also ordinary words, or the names of a vendor's models.
	otherUses := map[string][]string{"codex": {"native/llm/"}, "continue": {"core/shell/", "native/cli/agent.go"}}
	project := os.DirFS("../..")
	for _, top := range []string{"core", "readers", "native", "wasm"} {
		err := fs.WalkDir(project, top, func(name string, _ fs.DirEntry, err error) error {
			isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
			startsName := func(start string) bool { return strings.HasPrefix(name, start) }
			isMadeUp := slices.ContainsFunc(madeUp, startsName)
			if !isSource || isMadeUp {
				return err
			}
			source, err := fs.ReadFile(project, name)
			for _, id := range IDs() {
				isOtherUse := slices.ContainsFunc(otherUses[id], startsName)
				if !isOtherUse && hasLiteral(source, id) {
					t.Errorf("%s names %s; put what it knows of that runtime into the table", name, id)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// hasLiteral reports whether Go source has text as a string, outside its comments.
func hasLiteral(source []byte, text string) bool {
	for line := range strings.Lines(string(source)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "//") && strings.Contains(line, strconv.Quote(text)) {
			return true
		}
	}
	return false
}
