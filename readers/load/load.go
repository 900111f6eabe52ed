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
	"ambit/curated"
	"ambit/readers/builtin"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/runtimes"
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

// Map merges what was found on m. Its snippets are for runtime, or if that is empty for the one most in use.
func (l *Loader) Map(m host.Machine, found *setup.Findings, runtime setup.RuntimeID) *api.Map {
	return l.mapWith(m, found, api.Options{For: runtime})
}

func (l *Loader) mapWith(m host.Machine, found *setup.Findings, options api.Options) *api.Map {
	options.Runtimes = runtimeKnowledge{all: sync.OnceValue(func() runtimes.Runtimes { return runtimes.All(&m) })}
	return api.New(setup.Assemble(found, l.Tree(), l.Catalog()), options)
}

// runtimeKnowledge answers api.Runtimes from the tables, which it makes only if a question needs them.
type runtimeKnowledge struct {
	all func() runtimes.Runtimes
}

func (k runtimeKnowledge) Default() setup.RuntimeID { return k.all()[0].ID }

func (k runtimeKnowledge) Snippet(way tree.Way, preferred []setup.RuntimeID) api.Snippet {
	return configedit.Snippet(k.all(), way, preferred)
}

func (k runtimeKnowledge) CapabilityOfTool(name string) node.ID {
	return k.all().KindOfTool(name).Capability()
}

func (k runtimeKnowledge) IsBookkeepingTool(name string) bool {
	return k.all().KindOfTool(name) == builtin.Bookkeeping
}

func (k runtimeKnowledge) WithLogs() []string {
	var names []string
	for _, runtime := range k.all() {
		if runtime.Logs != nil {
			names = append(names, runtime.Name)
		}
	}
	return names
}
