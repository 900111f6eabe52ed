package api

import (
	"slices"
	"strconv"
	"strings"

	"ambit/core/catalog"
	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/setup"
)

// Setup answers: what is declared, and what is wrong with it?
type Setup struct {
	Origin
	Runtimes []Runtime       `json:"runtimes"`
	Entries  []Entry         `json:"entries"`
	Problems []setup.Problem `json:"problems"`
	// Services are those that the project uses.
	Services []UsedService `json:"services"`
	// Projects is set only where all projects were asked for.
	Projects []Project `json:"projects,omitzero"`
}

// Runtime is an agent program and those of its files that were read.
type Runtime struct {
	ID    setup.RuntimeID `json:"id"`
	Name  string          `json:"name"`
	Files []string        `json:"files"`
}

// Entry is one server, model, skill or the like.
type Entry struct {
	Ref
	Kind     node.Kind   `json:"kind"`
	Identity identity.ID `json:"identity"`
	// Product is the catalog's name for a server that it knows.
	Product string `json:"product,omitempty"`
	// Gives is the catalog's short description of that server.
	Gives string `json:"gives,omitempty"`
	// Needs is what the catalog says that the server does not work without.
	Needs *catalog.Needs `json:"needs,omitempty"`
	// Retired is set if the server's makers no longer maintain it.
	Retired *Retirement `json:"retired,omitempty"`
	// Limits says which settings keep the entry from a capability or an action.
	Limits    []string         `json:"limits"`
	Enabled   bool             `json:"enabled"`
	Lifecycle health.Lifecycle `json:"lifecycle"`
	Provides  []node.ID        `json:"provides"`
	// Guessed lists those of Provides that only the entry's name suggests.
	Guessed []node.ID `json:"guessed"`
	// Unknown is true for a server of which nothing tells what it provides.
	Unknown bool `json:"unknown"`
	// ProvidesLine is a line for the [provides] table of ambit.toml that would
	// settle what the entry provides. It is set if that is unknown or guessed.
	ProvidesLine string        `json:"placement,omitempty"`
	Declared     []Declaration `json:"declared"`
	// Check is the last result, if the entry has been checked as it is declared now.
	Check *Check `json:"check,omitempty"`
	// Marks lists the outcomes of the latest few checks, oldest first.
	Marks []health.RunSummary `json:"marks"`
	// Tokens estimates the size of a server's whole tool list, if the list is known.
	Tokens int `json:"tokens,omitempty"`
}

// Retirement says that a server is no longer maintained, and what to use instead.
type Retirement struct {
	catalog.Retirement
	// Replacement is the name of the server that ReplacedBy stands for.
	Replacement string `json:"replacement,omitempty"`
	// Source is the replacement's repository or page, without a scheme.
	Source string `json:"source,omitempty"`
}

// Declaration is one place where a config declares an entry.
type Declaration struct {
	Runtime setup.RuntimeID `json:"runtime"`
	Name    string          `json:"name"`
	File    string          `json:"file"`
	Line    int             `json:"line"`
	Scope   setup.Scope     `json:"scope"`
	// Enabled is true if the runtime loads the declaration.
	Enabled bool `json:"enabled"`
	// Reason says why the runtime does not load it.
	Reason    string          `json:"reason,omitempty"`
	Note      string          `json:"note,omitempty"`
	Via       node.ID         `json:"via,omitempty"`
	Transport setup.Transport `json:"transport,omitempty"`
	// CanToggle is true for a server that Ambit can turn on and off.
	CanToggle bool `json:"switch,omitempty"`
}

// Setup lists every runtime, entry and problem.
func (m *Map) Setup() Setup {
	return Setup{
		Origin:   m.origin(),
		Runtimes: each(m.graph.Runtimes, describeRuntime),
		Entries:  each(m.graph.Entries, m.describeEntry),
		Problems: m.problems(),
		Services: each(m.graph.Services, m.describeService),
	}
}

// Errors returns the problems that kept Ambit from reading or using something.
func (m *Map) Errors() []setup.Problem {
	return where(m.graph.Problems, func(problem setup.Problem) bool { return problem.Unread })
}

// NothingReadable reports whether reading the configs gave errors and no entries at all.
func (m *Map) NothingReadable() bool { return len(m.graph.Entries) == 0 && len(m.Errors()) > 0 }

func describeRuntime(runtime setup.Runtime) Runtime {
	return Runtime{ID: runtime.ID, Name: runtime.Name, Files: listOf(runtime.Files)}
}

func (m *Map) describeEntry(entry *setup.Entry) Entry {
	described := Entry{
		Ref:       entryRef(entry),
		Kind:      entry.ID.Kind(),
		Identity:  entry.Identity,
		Enabled:   m.graph.IsActive(entry),
		Lifecycle: m.graph.EntryLifecycle(entry),
		Provides:  []node.ID{},
		Guessed:   []node.ID{},
		Unknown:   entry.Unknown,
		Limits:    listOf(entry.Limits()),
		Declared:  slices.Compact(each(entry.Declarations, describeDeclaration)),
		Marks:     []health.RunSummary{},
	}
	if entry.Product != nil {
		m.addCatalogFacts(&described, entry.Product)
	}
	for _, provision := range entry.Provides {
		described.Provides = append(described.Provides, provision.Capability)
		if provision.Basis == setup.BasisGuess {
			described.Guessed = append(described.Guessed, provision.Capability)
		}
	}
	described.ProvidesLine = suggestProvidesLine(described)
	if check := m.graph.Check(entry.ID); check != nil && check.Record != nil {
		described.Check = new(m.lastResult(check))
		described.Marks = check.Record.Runs
		for _, tool := range check.Record.Tools {
			described.Tokens += tool.Tokens
		}
	}
	return described
}

func (m *Map) addCatalogFacts(entry *Entry, server *catalog.Server) {
	entry.Product = server.Name
	entry.Gives = server.Purpose
	guide := m.graph.Catalog.Guide(server.ID)
	listedAs := m.graph.Catalog.ListedIdentity(entry.Identity)
	if needs, isKnown := guide.Needs[listedAs]; isKnown {
		entry.Needs = &needs
	}
	if retirement, isRetired := guide.Retired[listedAs]; isRetired {
		entry.Retired = &Retirement{Retirement: retirement}
		if replacement := m.graph.Catalog.ServerByID(retirement.ReplacedBy); replacement != nil {
			entry.Retired.Replacement = replacement.Name
			entry.Retired.Source = m.graph.Catalog.Guide(replacement.ID).Source
		}
	}
}

// suggestProvidesLine returns the line for [provides] in ambit.toml that would
// settle what entry provides, or "" if that is neither unknown nor guessed.
func suggestProvidesLine(entry Entry) string {
	names := each(entry.Guessed, func(id node.ID) string { return strconv.Quote(id.Name()) })
	if entry.Unknown {
		names = []string{`"<capability>"`}
	}
	if len(names) == 0 {
		return ""
	}
	// strconv.Quote would write escapes that TOML does not have.
	key := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(string(entry.ID))
	return `"` + key + `" = [` + strings.Join(names, ", ") + "]"
}

func describeDeclaration(d *setup.Declaration) Declaration {
	described := Declaration{
		Runtime:   d.Runtime,
		Name:      d.Name,
		File:      d.File,
		Line:      d.Line,
		Scope:     d.Scope,
		Enabled:   d.Enabled(),
		Reason:    d.DisabledReason,
		Note:      d.Note,
		Via:       d.Via,
		CanToggle: d.Switch != nil,
	}
	if d.Launch != nil {
		described.Transport = d.Launch.Transport
	}
	return described
}
