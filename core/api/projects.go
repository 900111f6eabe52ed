package api

import (
	"slices"

	"ambit/core/advice"
	"ambit/core/node"
	"ambit/core/setup"
)

// UsedService is a service that the project uses.
type UsedService struct {
	Name       string  `json:"name"`
	Capability node.ID `json:"capability"`
	// File and Line are the place that shows it.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// ReachedBy lists the entries through which an agent reaches it.
	ReachedBy []Ref `json:"reached_by"`
	// PerhapsReachedBy lists the providers of its capability whose vendor Ambit does not know.
	PerhapsReachedBy []Ref `json:"perhaps_reached_by"`
}

func (m *Map) describeService(used setup.UsedService) UsedService {
	advisor := advice.Advisor{Graph: m.graph}
	known := advisor.Providers(used.Service)
	isUnsure := func(entry *setup.Entry) bool { return !slices.Contains(known, entry) }
	return UsedService{
		Name:             used.Name,
		Capability:       used.CapabilityID(),
		File:             used.File,
		Line:             used.Line,
		ReachedBy:        each(known, entryRef),
		PerhapsReachedBy: each(where(advisor.LikelyProviders(used.Service), isUnsure), entryRef),
	}
}

// Project is what the runtimes hold for one project, beyond what they hold everywhere.
type Project struct {
	Folder string `json:"folder"`
	// Exists is false for a folder that has been moved or deleted.
	Exists bool `json:"exists"`
	// KnownTo lists the runtimes that have the project on record.
	KnownTo  []setup.RuntimeID `json:"known_to"`
	Entries  []Entry           `json:"entries"`
	Problems []setup.Problem   `json:"problems"`
}

// Project describes the project that this is the map of. It lists the entries that are the project's own, and
// those that are on or off only there. everywhere is the map outside any project.
func (m *Map) Project(folder string, knownTo []setup.RuntimeID, everywhere *Map) Project {
	usual := map[Declaration]bool{}
	for _, entry := range everywhere.graph.Entries {
		for _, d := range entry.Declarations {
			usual[withoutSwitch(describeDeclaration(d))] = true
		}
	}
	project := Project{Folder: folder, KnownTo: knownTo, Entries: []Entry{}}
	for _, entry := range m.graph.Entries {
		described := m.describeEntry(entry)
		described.Declared = where(described.Declared, func(d Declaration) bool { return !usual[withoutSwitch(d)] })
		// A runtime and its default model are declared wherever any of its files is.
		isImplied := entry.ID.Kind() == node.Runtime || entry.ID.Kind() == node.Provider || isImpliedModel(entry)
		if len(described.Declared) > 0 && !isImplied {
			project.Entries = append(project.Entries, described)
		}
	}
	usualProblems := everywhere.problems()
	project.Problems = where(m.problems(), func(problem setup.Problem) bool {
		return !slices.ContainsFunc(usualProblems, problem.SameAs)
	})
	return project
}

// withoutSwitch clears what differs between a project and no project without being a setting of either.
func withoutSwitch(d Declaration) Declaration {
	d.CanToggle = false
	return d
}

func isImpliedModel(entry *setup.Entry) bool {
	model := entry.Declarations[0].Model
	return model != nil && model.Implied
}
