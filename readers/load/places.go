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

// Places lists every path that Discover looks in.
func Places(m host.Machine) []api.RuntimePaths {
	s := scan.New(m)
	var groups []api.RuntimePaths
	for _, runtime := range runtimes.All(s.Machine) {
		var patterns []string
		for _, file := range runtime.ConfigFiles() {
			patterns = append(patterns, file.Pattern)
		}
		for _, folder := range runtime.Folders {
			patterns = append(patterns, folder.Pattern)
		}
		groups = append(groups, api.RuntimePaths{ID: runtime.ID, Name: runtime.Name, Paths: placesOf(s, patterns)})
	}
	for _, store := range modelstore.Stores(s) {
		groups = append(groups, api.RuntimePaths{ID: store.ID, Name: store.Name, Paths: placesOf(s, store.Dirs)})
	}
	ambitFiles := placesOf(s, []string{ambittoml.UsersFile(s.Machine), ambittoml.ProjectFile})
	return append(groups, api.RuntimePaths{ID: setup.AmbitRuntime, Name: "Ambit", Paths: ambitFiles})
}

func placesOf(s *scan.Scan, patterns []string) []api.PathStatus {
	places := []api.PathStatus{}
	for _, pattern := range patterns {
		expanded := s.Expand(pattern)
		// A pattern that matches nothing is shown as it is, so that the person sees where to put a file.
		if len(expanded) == 0 && strings.Contains(pattern, "*") {
			expanded = []scan.Place{{Path: s.Absolute(pattern)}}
		}
		for _, found := range expanded {
			place := api.PathStatus{Path: found.Path, Exists: s.Exists(found.Path)}
			// Every folder above the project is looked in, and listing them all would be noise.
			isNoise := scan.IsAboveProject(pattern) && !place.Exists
			if !isNoise && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// LogPlaces lists every path that token logs are looked for in.
func LogPlaces(m host.Machine) api.RuntimePaths {
	s := scan.New(m)
	var patterns []string
	for _, format := range runtimes.All(s.Machine).LogFormats() {
		patterns = append(patterns, format.Dirs...)
		if format.Database != nil {
			patterns = append(patterns, strings.Replace(format.Database.Pattern, "*", "", 1))
		}
	}
	return api.RuntimePaths{ID: "logs", Name: "Token logs", Paths: placesOf(s, patterns)}
}

// MainFiles lists where each runtime keeps a user's servers on m.
func MainFiles(m host.Machine) []api.Runtime {
	var files []api.Runtime
	for _, runtime := range runtimes.All(&m) {
		files = append(files, api.Runtime{ID: runtime.ID, Name: runtime.Name, Files: []string{runtime.MainFile().Pattern}})
	}
	return files
}
