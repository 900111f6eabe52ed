package load

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/curated"
	"ambit/readers/ambittoml"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
	"ambit/readers/project"
	"ambit/readers/scan"
)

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

// Read reads the given configs and project files, and the user's ambit.toml. It looks for nothing else.
func Read(m host.Machine, given []Given) *setup.Findings { return read(m, given, false) }

// ReadForReport is Read for the page's report, which shows each file's runtime and hands out fixed copies.
// A file that several runtimes could have is therefore read as the likeliest one's, and a problem can have a repair.
func ReadForReport(m host.Machine, given []Given) *setup.Findings { return read(m, given, true) }

// namesOf returns what the findings call each of the given files: its path, or "(pasted)", "(pasted 2)" and so on.
func namesOf(given []Given) []string {
	var names []string
	pastes := 0
	for _, file := range given {
		if file.Path != "" {
			names = append(names, file.Path)
			continue
		}
		pastes++
		if pastes == 1 {
			names = append(names, "(pasted)")
		} else {
			names = append(names, fmt.Sprintf("(pasted %d)", pastes))
		}
	}
	return names
}

func read(m host.Machine, given []Given, isForReport bool) *setup.Findings {
	s := scan.New(m)
	s.Discovering = false
	s.RepairsGiven = isForReport
	s.Found.Partial = true
	names := namesOf(given)
	var configs []engine.Given
	var projectFiles []project.Given
	hasAmbitToml := false
	for i, config := range given {
		name := names[i]
		file := parseGiven(s, name, config)
		nameInProject := projectFileName(s, config, file)
		switch {
		case path.Base(s.Slashed(name)) == ambittoml.FileName:
			hasAmbitToml = true
			ambittoml.ReadAsUserFile(s, name, file)
			s.Found.Given = append(s.Found.Given, setup.GivenFile{Name: name, Use: setup.AsAmbitToml})
		case nameInProject != "":
			projectFiles = append(projectFiles, project.Given{Name: name, Base: nameInProject, Data: config.Data})
			s.Found.Given = append(s.Found.Given, setup.GivenFile{Name: name, Use: setup.AsProjectFile})
		default:
			configs = append(configs, engine.Given{
				Name:    name,
				Pasted:  config.Path == "",
				File:    file,
				Runtime: config.Runtime,
				Likely:  config.Likely,
				Guesses: isForReport,
			})
		}
	}
	newEngine(s).ReadGiven(configs)
	if len(projectFiles) > 0 {
		project.ReadGiven(s, projectFiles, curated.Services())
	}
	if !hasAmbitToml {
		ambittoml.ReadUserFile(s)
	}
	slices.SortStableFunc(s.Found.Given, func(x, y setup.GivenFile) int {
		return slices.Index(names, x.Name) - slices.Index(names, y.Name)
	})
	s.Found.ActiveProject = ""
	return s.Findings()
}

func parseGiven(s *scan.Scan, name string, given Given) *scan.File {
	if given.Err != nil {
		return scan.Unreadable(name, given.Err)
	}
	if given.Path == "" && len(bytes.TrimSpace(doc.Decode(given.Data))) == 0 {
		return &scan.File{Problem: setup.NewProblem(setup.Unreadable, name, 1, "there is no text to read")}
	}
	return s.Parse(name, given.Data)
}

// projectFileName returns the name that a given file has in a project, if it is a file such as package.json.
func projectFileName(s *scan.Scan, given Given, file *scan.File) string {
	if given.Err != nil {
		return ""
	}
	base := path.Base(s.Slashed(given.Path))
	if given.Path != "" && project.IsProjectFile(base, curated.Services()) {
		return base
	}
	manifest := project.ManifestName(file)
	// A second download of a file has another name, such as "package (1).json".
	if given.Path == "" || strings.HasPrefix(base, strings.TrimSuffix(manifest, path.Ext(manifest))) {
		return manifest
	}
	return ""
}
