// Package scan is what every reader of configs shares during one pass over a
// machine: it finds files, parses each once, and collects the findings.
package scan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// Scan is one pass over a machine, or over files that were given.
type Scan struct {
	*host.Machine
	Project host.Project
	Found   setup.Findings
	// Discovering is false where only given files are read, and no others are looked for.
	Discovering bool
	// RepairsGiven is set where the person gets a fixed copy of a given file, so that its problems can have repairs.
	RepairsGiven bool
	// Parser turns a file into a document. It is doc.Parse unless the caller sets a faster one.
	Parser Parser
	// Admits, if set, picks the files that Load reads. To it, any other is not there.
	Admits func(file string) bool
	files  map[string]*File
	// assumed has the files that Assume was called for. No other pass sees them.
	assumed map[string]*File
}

// New starts a pass that looks for files on the machine.
func New(m host.Machine) *Scan {
	s := &Scan{
		Machine:     &m,
		Project:     m.FindProject(),
		Discovering: true,
		Parser:      doc.Parse,
		files:       map[string]*File{},
		assumed:     map[string]*File{},
	}
	s.Found.ProjectRoot = s.Project.Root()
	return s
}

// InFolder starts a pass with another working directory. It shares the files that either pass parses.
func (s *Scan) InFolder(dir string) *Scan {
	m := *s.Machine
	m.Dir = dir
	other := New(m)
	other.files = s.files
	return other
}

// Findings returns what the pass has found, with the machine's environment.
func (s *Scan) Findings() *setup.Findings {
	found := s.Found
	if s.Env != nil {
		found.Env = make(map[string]secret.Text, len(s.Env))
		for name, value := range s.Env {
			found.Env[name] = secret.Hide(value)
		}
	}
	return &found
}

// Place is an absolute path, and the scope of a file that lies there.
type Place struct {
	Path  string
	Scope setup.Scope
}

// IsInProject reports whether a pattern for Expand is about the project's own folders.
func IsInProject(pattern string) bool { return strings.HasPrefix(pattern, "./") }

// IsAboveProject reports whether a pattern for Expand is about the folders above the project.
func IsAboveProject(pattern string) bool { return strings.HasPrefix(pattern, "^/") }

// Expand returns the places that a pattern names. One that starts with "~/" is
// under the home folder, "./" in any folder of the project, and "^/" in any
// folder above the project. A "*" stands for part of one name.
func (s *Scan) Expand(pattern string) []Place {
	start, rest, _ := strings.Cut(pattern, "/")
	switch {
	case pattern == "":
		return nil
	case start == ".":
		return s.placesUnder(s.Project.Dirs, rest, setup.Project)
	case start == "^":
		return s.placesUnder(s.Project.Above, rest, setup.Project)
	case start == "~" && s.Home == "":
		return nil
	case start == "~":
		return s.places(path.Join(s.Home, rest), setup.User)
	}
	return s.places(pattern, setup.User)
}

func (s *Scan) placesUnder(dirs []string, pattern string, scope setup.Scope) []Place {
	var places []Place
	for _, dir := range dirs {
		places = append(places, s.places(path.Join(dir, pattern), scope)...)
	}
	return places
}

func (s *Scan) places(pattern string, scope setup.Scope) []Place {
	var places []Place
	for _, file := range s.Glob(pattern) {
		places = append(places, Place{Path: file, Scope: scope})
	}
	return places
}

// Report adds a problem. Its message should end with the fix.
func (s *Scan) Report(code setup.ProblemCode, file string, line int, format string, args ...any) {
	s.AddProblem(setup.NewProblem(code, file, max(line, 1), secret.MaskKeys(fmt.Sprintf(format, args...))))
}

// AddProblem adds a problem whose message holds no secret.
func (s *Scan) AddProblem(problem setup.Problem) {
	s.Found.Problems = append(s.Found.Problems, problem)
}

// Declare adds a server, model, skill or the like to the findings.
func (s *Scan) Declare(declaration setup.Declaration) {
	declaration.Line = max(declaration.Line, 1)
	declaration.Name = secret.MaskKeys(declaration.Name)
	if declaration.Scope.IsInProject() {
		s.NoteProject()
	}
	s.Found.Declarations = append(s.Found.Declarations, declaration)
}

// NoteProject records that the map would differ outside this project.
func (s *Scan) NoteProject() { s.Found.ActiveProject = s.Project.Root() }

// ForProject returns this project's value in an object whose keys are folders, or nil.
func (s *Scan) ForProject(byFolder *doc.Node) *doc.Node {
	if key := s.ProjectKey(byFolder); key != "" {
		return byFolder.Get(key)
	}
	return nil
}

// ProjectKey returns the key under which ForProject finds its value, or "".
func (s *Scan) ProjectKey(byFolder *doc.Node) string {
	if byFolder == nil {
		return ""
	}
	// The root comes first, since runtimes use it as the key where there is a repository.
	for _, dir := range slices.Backward(s.Project.Dirs) {
		realDir := s.RealPath(dir)
		found := ""
		byFolder.Find(func(key string) bool {
			if s.SamePath(key, dir) || s.SamePath(key, realDir) {
				found = key
			}
			return found != ""
		})
		if found != "" {
			return found
		}
	}
	return ""
}
