package project

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ambit/core/catalog"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// This file reads the files of a project that a person has named or pasted, such as package.json.

// Given is one such file.
type Given struct {
	// Name is what the findings call the file, and Base is its name in a project.
	Name, Base string
	Data       []byte
}

// IsProjectFile reports whether FindServices reads a file of that name at the top of a project.
func IsProjectFile(base string, known []catalog.Service) bool {
	r := readerOfGiven(map[string][]byte{"/project/" + base: nil}, []string{"/project"})
	r.findServices(known)
	return r.hasFoundFile
}

// ManifestName returns the usual name of the manifest that a file is, going by its content, or "".
func ManifestName(file *scan.File) string {
	root := file.Root()
	isTable := func(key ...string) bool { return root.Get(key...).Kind() == doc.Object }
	isTOML := root != nil && file.Document.Syntax == doc.TOML
	switch {
	case strings.HasPrefix(strings.TrimSpace(string(doc.Decode(file.Data))), "module "):
		return "go.mod"
	case isTOML && (root.Get("project", "dependencies") != nil || isTable("tool", "poetry")):
		return "pyproject.toml"
	case isTOML && (isTable("dependencies") || isTable("workspace", "dependencies")):
		return "Cargo.toml"
	case root == nil || file.Document.Syntax != doc.JSON || isTable("mcpServers"):
		return ""
	case isTable("dependencies") || isTable("devDependencies"):
		return "package.json"
	case isTable("require"):
		return "composer.json"
	}
	return ""
}

// ReadGiven adds the services that some files show to the findings, and a problem for each file that is broken.
func ReadGiven(s *scan.Scan, given []Given, known []catalog.Service) {
	contents := map[string][]byte{}
	names := map[string]string{}
	var folders []string
	for _, file := range given {
		// Files share a folder, so that a manifest hides its lock file, unless they have the same name.
		folder := ""
		for number := 1; folder == "" || names[path.Join(folder, file.Base)] != ""; number++ {
			folder = "/project-" + strconv.Itoa(number)
		}
		contents[path.Join(folder, file.Base)] = file.Data
		names[path.Join(folder, file.Base)] = file.Name
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	r := readerOfGiven(contents, folders)
	r.findServices(known)
	for _, used := range r.Found.Services {
		used.File = names[used.File]
		s.Found.Services = append(s.Found.Services, used)
	}
	for _, problem := range r.Found.Problems {
		problem.File = names[problem.File]
		s.AddProblem(problem)
	}
}

func readerOfGiven(contents map[string][]byte, folders []string) *reader {
	r := newReader(scan.New(host.Machine{FS: host.InMemory(contents)}))
	r.folders = folders
	return r
}
