package load

import (
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/ambittoml"
	"ambit/readers/host"
	"ambit/readers/modelstore"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// SearchPaths lists every path that Discover looks in.
func SearchPaths(m host.Machine) []api.RuntimePaths {
	s := scan.New(m)
	var groups []api.RuntimePaths
	for _, runtime := range runtimes.All(s.Machine) {
		var patterns []string
		for _, file := range runtime.ConfigFiles() {
			patterns = append(patterns, file.Pattern)
		}
		patterns = append(patterns, runtime.PermissionFiles...)
		for _, folder := range runtime.Folders {
			patterns = append(patterns, folder.Pattern)
		}
		groups = append(groups, api.RuntimePaths{ID: runtime.ID, Name: runtime.Name, Paths: pathStatuses(s, patterns)})
	}
	for _, store := range modelstore.Stores(s) {
		groups = append(groups, api.RuntimePaths{ID: store.ID, Name: store.Name, Paths: pathStatuses(s, store.Dirs)})
	}
	ambitFiles := pathStatuses(s, []string{ambittoml.UserFile(s.Machine), ambittoml.ProjectFile})
	return append(groups, api.RuntimePaths{ID: setup.AmbitRuntime, Name: "Ambit", Paths: ambitFiles})
}

// pathStatuses returns each path that the patterns stand for, and whether it exists.
func pathStatuses(s *scan.Scan, patterns []string) []api.PathStatus {
	statuses := []api.PathStatus{}
	for _, pattern := range patterns {
		expanded := s.Expand(pattern)
		// A pattern that matches nothing is shown as it is, so that the person sees where to put a file.
		if len(expanded) == 0 && strings.Contains(pattern, "*") {
			expanded = []scan.Place{{Path: s.Absolute(pattern)}}
		}
		for _, place := range expanded {
			status := api.PathStatus{Path: place.Path, Exists: s.Exists(place.Path)}
			// Every folder above the project is looked in, and listing them all would be noise.
			isNoise := scan.IsAboveProject(pattern) && !status.Exists
			if !isNoise && !slices.Contains(statuses, status) {
				statuses = append(statuses, status)
			}
		}
	}
	return statuses
}

// LogSearchPaths lists every path that logs are looked for in.
func LogSearchPaths(m host.Machine) api.RuntimePaths {
	s := scan.New(m)
	var patterns []string
	all := runtimes.All(s.Machine)
	for _, format := range slices.Concat(all.LogFormats(), all.CallLogFormats()) {
		patterns = append(patterns, format.Dirs...)
		if format.Database != nil {
			patterns = append(patterns, strings.Replace(format.Database.Pattern, "*", "", 1))
		}
	}
	return api.RuntimePaths{ID: "logs", Name: "Token logs", Paths: pathStatuses(s, patterns)}
}

// MainFiles lists where each runtime keeps a user's servers on m.
func MainFiles(m host.Machine) []api.Runtime {
	var files []api.Runtime
	for _, runtime := range runtimes.All(&m) {
		mainFile := runtime.MainFile().Pattern
		files = append(files, api.Runtime{ID: runtime.ID, Name: runtime.Name, Files: []string{mainFile}})
	}
	return files
}
