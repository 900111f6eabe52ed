// Package load joins the readers, the curated data and the core: bytes go in,
// and a Map that answers questions comes out. The programs and the wasm all start here.
package load

import (
	"sync"

	"ambit/core/api"
	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/core/weight"
	"ambit/curated"
	"ambit/readers/builtin"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// Loader makes Maps, and parses the curated data once for all of them.
type Loader struct {
	Tree    func() *tree.Tree
	Catalog func() *catalog.Catalog
}

// New returns a Loader that has parsed nothing yet.
func New() *Loader {
	return &Loader{Tree: sync.OnceValue(curated.Tree), Catalog: sync.OnceValue(curated.Catalog)}
}

// Preload parses the curated data in the background. That takes about as long as reading the configs.
func (l *Loader) Preload() {
	go func() {
		l.Catalog()
		l.Tree()
	}()
}

// Map merges what was found on m. Its snippets are for runtime or, if that
// is empty, for the runtime that is most in use.
func (l *Loader) Map(m host.Machine, found *setup.Findings, runtime setup.RuntimeID) *api.Map {
	options := api.Options{For: runtime}
	if !found.Partial {
		options = withFilesOf(m, options)
	}
	return l.mapWith(m, found, options)
}

func withFilesOf(m host.Machine, options api.Options) api.Options {
	options.PermissionFiles = func() api.PermissionFiles { return NewPermissionFiles(m) }
	options.Dir = m.Dir
	options.FirstRequest = func(id setup.RuntimeID, loaded weight.Loaded) weight.Request {
		s := scan.New(m)
		return runtimes.All(s.Machine).FirstRequestOf(s, id, loaded)
	}
	return options
}

func (l *Loader) mapWith(m host.Machine, found *setup.Findings, options api.Options) *api.Map {
	all := sync.OnceValue(func() runtimes.Runtimes { return runtimes.All(&m) })
	options.Home = m.Home
	options.Runtimes = runtimeTables{all: all, machine: &m}
	return api.New(setup.Assemble(found, l.Tree(), l.Catalog()), options)
}

// runtimeTables implements api.Runtimes. It builds the tables only if a question needs them.
type runtimeTables struct {
	all     func() runtimes.Runtimes
	machine *host.Machine
}

func (t runtimeTables) Default() setup.RuntimeID { return t.all()[0].ID }

func (t runtimeTables) Name(id setup.RuntimeID) string { return t.all().Find(id).Name }

func (t runtimeTables) Snippet(way tree.Way, preferred []setup.RuntimeID) (api.Snippet, bool) {
	snippet, ok := configedit.Snippet(t.all(), way, preferred)
	snippet.File = t.machine.AsTyped(snippet.File)
	return snippet, ok
}

func (t runtimeTables) CapabilityOfTool(name string) node.ID {
	return t.all().KindOfTool(name).Capability()
}

func (t runtimeTables) IsBuiltInTool(id setup.RuntimeID, name string) bool {
	runtime := t.all().Find(id)
	return runtime != nil && runtime.Tools.KindOf(name) != 0
}

func (t runtimeTables) PartsCalledBy(id setup.RuntimeID, tool string) []weight.PartKind {
	runtime := t.all().Find(id)
	if runtime == nil {
		return nil
	}
	switch runtime.Tools.KindOf(tool) {
	case builtin.Wrapper:
		return []weight.PartKind{weight.Server, weight.Skill}
	case builtin.Skill:
		return []weight.PartKind{weight.Skill}
	case builtin.Subagent:
		return []weight.PartKind{weight.Agent}
	}
	return nil
}

func (t runtimeTables) IsBookkeepingTool(name string) bool {
	return t.all().KindOfTool(name) == builtin.Bookkeeping
}

func (t runtimeTables) HasLogs(id setup.RuntimeID) bool {
	runtime := t.all().Find(id)
	return runtime != nil && runtime.Logs != nil
}

func (t runtimeTables) WithLogs() []string {
	var names []string
	for _, runtime := range t.all() {
		if runtime.Logs != nil {
			names = append(names, runtime.Name)
		}
	}
	return names
}
