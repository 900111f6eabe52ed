package load

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/readers/ambittoml"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
	"ambit/readers/modelstore"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// Discover reads every runtime's files, the models on disk and ambit.toml.
func Discover(m host.Machine) *setup.Findings { return discoverWith(scan.New(m)) }

// DiscoverFast is a faster Discover, for a caller that shows no problems. It skims
// a large file, and so may miss a mistake deep inside one.
func DiscoverFast(m host.Machine) *setup.Findings {
	s := scan.New(m)
	s.Parser = doc.ParseUnchecked
	return discoverWith(s)
}

func discoverWith(s *scan.Scan) *setup.Findings {
	newEngine(s).Discover()
	modelstore.Discover(s)
	findGit(s)
	ambittoml.Discover(s)
	return s.Findings()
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

// findGit declares git if it is on PATH and there is a runtime to use it. It does not run git.
func findGit(s *scan.Scan) {
	if len(s.Found.Runtimes) == 0 {
		return
	}
	for dir := range strings.SplitSeq(s.Env["PATH"], s.ByOS(":", ":", ";")) {
		file := path.Join(s.Absolute(dir), s.ByOS("git", "git", "git.exe"))
		info, err := s.Stat(file)
		if dir == "" || err != nil || info.IsDir() {
			continue
		}
		s.Declare(setup.Declaration{
			Kind:    node.Tool,
			Name:    setup.GitID.Name(),
			Runtime: setup.SharedRuntime,
			Scope:   setup.System,
			File:    file,
			BuiltIn: []node.ID{node.VersionControl},
		})
		return
	}
}

// Given is a file that the person named, or text that they pasted.
type Given struct {
	// Path is empty for pasted text.
	Path string
	Data []byte
	// Err is why Data could not be read.
	Err error
	// Runtime, if set, is the runtime that the file belongs to.
	Runtime setup.RuntimeID
	// Likely is the runtime to assume, unless the file's path or keys point to another.
	Likely setup.RuntimeID
}

// pastedName is the file name that is shown for pasted text.
const pastedName = "(pasted)"

// Read reads the given configs and the user's ambit.toml, and looks for nothing else.
func Read(m host.Machine, given []Given) *setup.Findings {
	s := scan.New(m)
	s.Discovering = false
	s.Found.Partial = true
	var configs []engine.Given
	hasAmbitToml := false
	for _, config := range given {
		name := cmp.Or(config.Path, pastedName)
		file := parseGiven(s, name, config)
		if path.Base(s.Slashed(name)) == ambittoml.FileName {
			hasAmbitToml = true
			ambittoml.ReadAsUserFile(s, name, file)
			continue
		}
		configs = append(configs, engine.Given{
			Name:    name,
			Pasted:  config.Path == "",
			File:    file,
			Runtime: config.Runtime,
			Likely:  config.Likely,
		})
	}
	newEngine(s).ReadGiven(configs)
	if !hasAmbitToml {
		ambittoml.ReadUserFile(s)
	}
	s.Found.ActiveProject = ""
	return s.Findings()
}

func parseGiven(s *scan.Scan, name string, given Given) *scan.File {
	if given.Err != nil {
		return scan.Unreadable(name, given.Err)
	}
	if given.Path == "" && len(bytes.TrimSpace(doc.Decode(given.Data))) == 0 {
		problem := setup.Problem{File: name, Line: 1, Severity: setup.Error, Message: "there is no text to read"}
		return &scan.File{Problem: problem}
	}
	return s.Parse(name, given.Data)
}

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
