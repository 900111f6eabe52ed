// Package programs finds the command-line tools on PATH that give an agent a capability. It runs none of them.
package programs

import (
	"path"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// Discover declares each of the known programs that is on PATH. The project's services must have been found.
func Discover(s *scan.Scan, known []catalog.Program) {
	missing := map[string]*catalog.Program{}
	for i := range known {
		if !known[i].IsGeneral || isForProject(s, known[i].Command) {
			missing[known[i].Command] = &known[i]
		}
	}
	for _, dir := range s.SearchPath(s.Env["PATH"]) {
		// One listing costs less than a look for each program, above all on a network or Windows drive.
		names, _ := s.ListUpTo(dir, 0)
		for _, name := range names {
			program := missing[commandOf(name, s.OS)]
			if program != nil && s.IsProgram(path.Join(dir, name)) {
				delete(missing, program.Command)
				declare(s, program, path.Join(dir, name))
			}
		}
	}
}

// DiscoverChecked is a faster Discover for a caller that counts only what is proven or failing. It looks just for
// the programs that have a check on record, and for git, which other capabilities require.
func DiscoverChecked(s *scan.Scan, known []catalog.Program, evidence health.Evidence) {
	dirs := s.SearchPath(s.Env["PATH"])
	for i, program := range known {
		id := node.Tool.ID(program.Command)
		if program.IsGeneral || evidence.Records[id] == nil && id != setup.GitID {
			continue
		}
		if file := s.FindProgram(dirs, program.Command); file != "" {
			declare(s, &known[i], file)
		}
	}
}

// isForProject reports whether a program reaches a service that the project uses.
func isForProject(s *scan.Scan, command string) bool {
	return slices.ContainsFunc(s.Found.Services, func(used setup.UsedService) bool {
		return slices.Contains(used.Programs, command)
	})
}

// commandOf returns the command that starts a file, or "" if Windows would not start it.
func commandOf(fileName string, system host.OS) string {
	if system != host.Windows {
		return fileName
	}
	fileName = strings.ToLower(fileName)
	if extension := path.Ext(fileName); words.InList(host.WindowsExtensions, extension) {
		return strings.TrimSuffix(fileName, extension)
	}
	return ""
}

func declare(s *scan.Scan, program *catalog.Program, file string) {
	root := s.Project.Root()
	// A program in a repository may have come with the clone.
	isUnderRoot := strings.HasPrefix(file, root+"/") || strings.HasPrefix(s.RealPath(file), s.RealPath(root)+"/")
	isInProject := s.Project.InGit && root != s.Home && isUnderRoot
	scope := setup.System
	if isInProject {
		scope = setup.Project
	}
	if program.IsGeneral {
		s.NoteProject()
	}
	s.Declare(setup.Declaration{
		Kind:        node.Tool,
		Name:        program.Command,
		Runtime:     setup.SharedRuntime,
		Scope:       scope,
		File:        file,
		FromProject: isInProject,
		Provides:    program.Capabilities(),
		Program:     &setup.Program{Known: program, Argv: append([]string{file}, program.CheckArgs...)},
	})
}
