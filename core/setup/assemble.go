package setup

import (
	"cmp"
	"slices"
	"strconv"

	"ambit/core/catalog"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/tree"
	"ambit/core/words"
)

// builder holds a Setup while Assemble fills it in.
type builder struct {
	*Setup
	found *Findings
	// hints caches the index that hintsFor builds for each kind.
	hints map[node.Kind]*words.Index[node.ID]
}

func newBuilder(found *Findings, curated *tree.Tree, known *catalog.Catalog) builder {
	return builder{
		Setup: &Setup{
			Tree:           curated,
			Runtimes:       found.Runtimes,
			Problems:       slices.Clone(found.Problems),
			ProjectRoot:    found.ProjectRoot,
			ActiveProject:  found.ActiveProject,
			Services:       found.Services,
			Partial:        found.Partial,
			IsProjectAlone: found.IsProjectAlone,
			Variables:      found.Env,
			Catalog:        known,
			entryByID:      map[node.ID]*Entry{},
			checkByID:      map[node.ID]*Check{},
		},
		found: found,
		hints: map[node.Kind]*words.Index[node.ID]{},
	}
}

// Assemble merges findings into a Setup. The result does not depend on the
// order of entries in any file. Assemble changes none of its arguments, but the
// Setup points into them, so the caller must not change them while it is in use.
func Assemble(found *Findings, curated *tree.Tree, known *catalog.Catalog) *Setup {
	b := newBuilder(found, curated, known)
	b.decideTrust()
	b.mergeConfigs()
	b.addCombos()
	b.addDeclaredEntries()
	b.addDevicesAndServices()
	b.addEntryChecks()
	b.addCommandChecks()
	b.addBuiltInChecks()
	b.assignCapabilities(b.declaredCapabilities())
	b.tieProgramsToShells()
	b.addCredentials()
	b.sortLists()
	return b.Setup
}

// addDeclaredEntries makes entries of the declarations that the readers found.
func (b *builder) addDeclaredEntries() {
	byKind := b.declarationsByKind()
	b.addServers(byKind[node.Server])
	b.addModels(byKind[node.Provider], byKind[node.Model])
	for _, kind := range []node.Kind{node.Runtime, node.Agent, node.Skill, node.Command, node.Plugin, node.Tool} {
		for _, d := range byKind[kind] {
			if !b.isReplacedByDeclaredCheck(d) {
				b.addDeclaration(kind.ID(d.Name), d.Name, d)
			}
		}
	}
}

// declarationsByKind returns copies of the declarations that were found, each
// of which needs its runtime and its plugin. They are sorted so that the first
// declaration of an entry is the one that should name it.
func (b *builder) declarationsByKind() map[node.Kind][]*Declaration {
	// The ranks are negative so that a runtime that is not listed, whose rank is zero, sorts last.
	runtimeRank := map[RuntimeID]int{}
	for i, runtime := range b.Runtimes {
		runtimeRank[runtime.ID] = i - len(b.Runtimes)
	}
	byKind := map[node.Kind][]*Declaration{}
	copies := slices.Clone(b.found.Declarations)
	for i := range copies {
		d := &copies[i]
		// Without the clip, an append could write into the array of the original.
		d.Needs = slices.Clip(d.Needs)
		if _, listed := runtimeRank[d.Runtime]; listed && d.Kind != node.Runtime {
			d.Needs = append(d.Needs, d.Runtime.Node())
		}
		if d.Via != "" {
			d.Needs = append(d.Needs, d.Via)
		}
		byKind[d.Kind] = append(byKind[d.Kind], d)
	}
	for _, declarations := range byKind {
		sortDeclarations(declarations, runtimeRank)
	}
	return byKind
}

func sortDeclarations(declarations []*Declaration, runtimeRank map[RuntimeID]int) {
	// The user's own files come before the project's, so that an id means the same in every project.
	scopes := []Scope{System, User, Project, Local}
	slices.SortStableFunc(declarations, func(x, y *Declaration) int {
		if x.Runtime != y.Runtime {
			return cmp.Or(
				cmp.Compare(runtimeRank[x.Runtime], runtimeRank[y.Runtime]),
				cmp.Compare(x.Runtime, y.Runtime),
			)
		}
		if x.Scope != y.Scope {
			return cmp.Compare(slices.Index(scopes, x.Scope), slices.Index(scopes, y.Scope))
		}
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Name, y.Name))
	})
}

// addDeclaration adds d to the entry with this id, and creates the entry if there is none.
func (b *builder) addDeclaration(id node.ID, name string, d *Declaration) *Entry {
	entry := b.entryByID[id]
	if entry == nil {
		entry = &Entry{ID: id, Name: name, Identity: identity.ID(id)}
		b.addEntry(entry)
	}
	entry.Declarations = append(entry.Declarations, d)
	return entry
}

func (b *builder) addEntry(entry *Entry) {
	b.entryByID[entry.ID] = entry
	b.Entries = append(b.Entries, entry)
}

// UniqueIDs returns an id for each name. A name that repeats gets the first of
// the suffixes "-2", "-3" and so on that does not clash with another name.
func UniqueIDs(kind node.Kind, names []string) []node.ID {
	ids := make([]node.ID, len(names))
	taken := make(map[node.ID]bool, len(names))
	assignIfFree := func(i int, id node.ID) {
		if !taken[id] {
			ids[i] = id
			taken[id] = true
		}
	}
	for i, name := range names {
		assignIfFree(i, kind.ID(name))
	}
	repeats := map[string]int{}
	for i, name := range names {
		for ids[i] == "" {
			repeats[name]++
			assignIfFree(i, kind.ID(name+"-"+strconv.Itoa(repeats[name]+1)))
		}
	}
	return ids
}

// sortLists puts the entries, checks and problems in the order in which they are shown.
func (b *builder) sortLists() {
	kindRank := map[node.Kind]int{}
	for i, kind := range node.Kinds() {
		kindRank[kind] = i
	}
	slices.SortFunc(b.Entries, func(x, y *Entry) int {
		return cmp.Or(cmp.Compare(kindRank[x.kind()], kindRank[y.kind()]), cmp.Compare(x.ID, y.ID))
	})

	// The checks of capabilities come after those of entries.
	kindRank[node.Capability] = len(kindRank)
	slices.SortFunc(b.Checks, func(x, y *Check) int {
		return cmp.Or(cmp.Compare(kindRank[x.ID.Kind()], kindRank[y.ID.Kind()]), cmp.Compare(x.ID, y.ID))
	})

	b.Problems = SortProblems(b.Problems)
}
