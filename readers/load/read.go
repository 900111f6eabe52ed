package load

import (
	"slices"
	"sync"

	"ambit/core/health"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/curated"
	"ambit/readers/ambittoml"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
	"ambit/readers/modelstore"
	"ambit/readers/programs"
	"ambit/readers/project"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// Discover reads every runtime's files, the models on disk, the programs on PATH, the project and ambit.toml.
func Discover(m host.Machine) *setup.Findings { return DiscoverAfter(m, nil) }

// DiscoverAfter is Discover with the files as they would be after some changes.
func DiscoverAfter(m host.Machine, changes []configedit.Change) *setup.Findings {
	s := scanAfter(m, changes)
	addServices := startFindingServices(s, scanAfter(m, changes))
	all := runtimes.All(s.Machine)
	discoverProviders(engine.New(s, all.Tables()), func() {
		// Which programs matter depends on the project's services.
		addServices()
		programs.Discover(s, curated.Programs())
	})
	addServices()
	ambittoml.DiscoverCommands(s)
	configedit.ReportBackupsBeside(s, editableFiles(s, all))
	return s.Findings()
}

// startFindingServices looks for the project's services in a pass of its own, beside the reading of the configs.
// In a large project either takes milliseconds. addServices waits for that pass, and adds its findings to s once.
func startFindingServices(s, own *scan.Scan) (addServices func()) {
	var finding sync.WaitGroup
	finding.Go(func() { project.FindServices(own, curated.Services()) })
	return sync.OnceFunc(func() {
		finding.Wait()
		s.Found.Services = own.Found.Services
		s.Found.Problems = slices.Concat(own.Found.Problems, s.Found.Problems)
	})
}

// DiscoverServersAfter is a faster DiscoverAfter, for a caller that needs only the servers and their switches.
func DiscoverServersAfter(m host.Machine, changes []configedit.Change) *setup.Findings {
	s := scanAfter(m, changes)
	newEngine(s).DiscoverServers()
	return s.Findings()
}

func scanAfter(m host.Machine, changes []configedit.Change) *scan.Scan {
	s := scan.New(m)
	for _, change := range changes {
		s.Assume(change.File, change.After)
	}
	return s
}

// editableFiles returns the files of the runtimes that were found, which an earlier Ambit may have changed.
func editableFiles(s *scan.Scan, all runtimes.Runtimes) []string {
	var files []string
	for _, runtime := range s.Found.Runtimes {
		files = append(files, runtime.Files...)
		if hooks := all.Find(runtime.ID).Hooks; hooks != nil && s.Home != "" {
			files = append(files, s.Absolute(hooks.File))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// DiscoverProject reads the files of the project that git does not ignore, as they would be read on any machine.
func DiscoverProject(m host.Machine) *setup.Findings {
	s := scan.New(m)
	s.Home = ""
	s.Env = nil
	s.Project.Above = nil
	s.Found.Partial = true
	s.Found.IsProjectAlone = true
	s.Admits = func(file string) bool {
		return words.IsWithin(file, s.Project.Root()) && m.GitStateOf(file) != host.Ignored
	}
	all := runtimes.All(s.Machine)
	engine.New(s, all.Tables()).Discover()
	ambittoml.Discover(s)
	configedit.ReportBackupsBeside(s, editableFiles(s, all))
	s.Found.Problems = slices.DeleteFunc(s.Found.Problems, func(problem setup.Problem) bool {
		return !s.Admits(problem.File)
	})
	return s.Findings()
}

// DiscoverFast is a faster Discover, for a caller that only counts what is proven or failing. It skims a large
// file, and so may miss a mistake deep inside one. It does not look for permissions, the project's services, or a
// program that the evidence has no check of. It asks for the evidence only after it has read the configs.
func DiscoverFast(m host.Machine, evidence func() health.Evidence) *setup.Findings {
	s := scan.New(m)
	s.Parser = doc.ParseUnchecked
	fast := newEngine(s)
	fast.SkipsPermissions = true
	discoverProviders(fast, func() { programs.DiscoverChecked(s, curated.Programs(), evidence()) })
	return s.Findings()
}

func discoverProviders(e *engine.Engine, findPrograms func()) {
	s := e.Scan
	e.Discover()
	modelstore.Discover(s)
	// A program is of use only to an agent.
	if len(s.Found.Runtimes) > 0 {
		findPrograms()
		project.FindTestRunner(s)
	}
	ambittoml.Discover(s)
}

// DiscoverServers is like DiscoverFast, but reads only what is needed to judge a call to an MCP server.
func DiscoverServers(m host.Machine) *setup.Findings {
	s := scan.New(m)
	s.Parser = doc.ParseUnchecked
	s.Found.Partial = true
	newEngine(s).DiscoverServers()
	ambittoml.Discover(s)
	return s.Findings()
}

func newEngine(s *scan.Scan) *engine.Engine { return engine.New(s, runtimes.All(s.Machine).Tables()) }

// WithStockRuntime returns the findings with a runtime as it is with no config, if none of its files was found.
// id may be empty.
func WithStockRuntime(m host.Machine, found *setup.Findings, id setup.RuntimeID) *setup.Findings {
	if id == "" || found.HasRuntime(id) {
		return found
	}
	stock := Read(host.Machine{OS: m.OS, Env: m.Env}, []Given{{Path: noConfigName, Runtime: id}})
	if !found.Partial {
		// With no files, its permissions still depend on the folder, which it has not been told to trust.
		stock.Runtimes[0].Permissions = newEngine(scan.New(m)).PermissionsOf(id)
	}
	extended := *found
	extended.Runtimes = slices.Concat(found.Runtimes, stock.Runtimes)
	extended.Declarations = slices.Concat(found.Declarations, stock.Declarations)
	return &extended
}

// noConfigName is the file name that is shown for a runtime of which no file was found.
const noConfigName = "(no config)"

// AgentDefaults reads the settings and rules that "ambit run" takes over from other runtimes.
func AgentDefaults(m host.Machine) (setup.AgentSettings, rule.Set, error) {
	s := scan.New(m)
	var agent setup.AgentSettings
	var rules rule.Set
	for _, runtime := range runtimes.All(s.Machine) {
		if runtime.AgentDefaults == nil {
			continue
		}
		moreSettings, moreRules, err := runtime.AgentDefaults(s)
		if err != nil {
			return setup.AgentSettings{}, rule.Set{}, err
		}
		agent = agent.WithDefaults(moreSettings)
		rules = rules.WithProject(moreRules, true)
	}
	return agent, rules, nil
}
