package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// Parser is doc.Parse, or a function like it.
type Parser func(data []byte, syntax doc.Syntax) (*doc.Document, *doc.Error)

// File is a config file that is there.
type File struct {
	// Document is nil where the file cannot be read or parsed, and Problem then says why.
	Document *doc.Document
	Problem  setup.Problem
	Data     []byte
}

// Root is the file's top value. It is nil for a file that is broken or absent.
func (f *File) Root() *doc.Node {
	if f == nil || f.Document == nil {
		return nil
	}
	return f.Document.Root
}

// Err is the Problem of a broken file as an error, and otherwise nil.
func (f *File) Err() error {
	if f == nil || f.Document != nil {
		return nil
	}
	return ErrorOf(f.Problem)
}

// ErrorOf words a problem as an error that names its file and line.
func ErrorOf(problem setup.Problem) error {
	return fmt.Errorf("%s:%d: %s", problem.File, max(1, problem.Line), problem.Message)
}

// Load parses a file once, however many runtimes read it. It returns nil where there is none.
func (s *Scan) Load(name string) *File {
	if file, isAssumed := s.assumed[name]; isAssumed {
		return file
	}
	if file, isLoaded := s.files[name]; isLoaded {
		return file
	}
	var file *File
	data, err := s.ReadFile(name)
	switch {
	case err != nil && host.IsAbsent(err), s.Admits != nil && !s.Admits(name):
	case err != nil:
		file = Unreadable(name, err)
	default:
		file = s.Parse(name, data)
	}
	s.files[name] = file
	return file
}

// Assume makes the pass read a file as if it held data. With nil, it reads as absent.
func (s *Scan) Assume(name string, data []byte) {
	s.assumed[name] = nil
	if data != nil {
		s.assumed[name] = s.Parse(name, data)
	}
}

// ExpandAssumed is Expand that also finds a file which is not on the disk, but is assumed to be there.
func (s *Scan) ExpandAssumed(pattern string) []Place {
	places := s.Expand(pattern)
	folder, namePattern := path.Split(pattern)
	if !strings.Contains(namePattern, "*") {
		return places
	}
	for _, dir := range s.Expand(folder) {
		for _, name := range slices.Sorted(maps.Keys(s.assumed)) {
			place := Place{Path: name, Scope: dir.Scope}
			isMatch := path.Dir(name) == path.Clean(dir.Path) && words.MatchWildcard(namePattern, path.Base(name))
			if isMatch && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// Parse parses data in the syntax that the file's name implies.
func (s *Scan) Parse(name string, data []byte) *File {
	document, err := s.Parser(data, doc.SyntaxOf(name))
	if err != nil {
		return &File{Problem: syntaxProblem(name, err), Data: data}
	}
	return &File{Document: document, Data: data}
}

// Unreadable is the File for one whose bytes could not be had.
func Unreadable(name string, err error) *File {
	if tooLarge, ok := errors.AsType[*doc.Error](err); ok {
		return &File{Problem: syntaxProblem(name, tooLarge)}
	}
	// The problem names the file itself, so the message need not.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &File{Problem: setup.NewProblem(setup.Unreadable, name, 0, "cannot be read: "+err.Error())}
}

func syntaxProblem(name string, err *doc.Error) setup.Problem {
	problem := setup.NewProblem(setup.Unreadable, name, err.Line, err.Cause)
	problem.Column = err.Column
	return problem
}

// LoadRelated returns the root and path of a file that belongs with a config,
// such as a list of servers that are off. It takes the first file that pattern
// names, and reports a broken one. With given files there is none.
func (s *Scan) LoadRelated(pattern string) (root *doc.Node, name string) {
	if !s.Discovering {
		return nil, ""
	}
	for _, place := range s.Expand(pattern) {
		file := s.Load(place.Path)
		if file == nil {
			continue
		}
		if file.Document != nil {
			return file.Root(), place.Path
		}
		s.AddProblem(file.Problem)
	}
	return nil, ""
}

// TokenCount reads the digits that a value starts with, such as a model's context size. Without any it is 0.
func TokenCount(value *doc.Node) int {
	const maxDigits = 9
	text := strings.ReplaceAll(value.Text(), "_", "")
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	count, _ := strconv.Atoi(text[:min(digits, maxDigits)])
	return count
}
