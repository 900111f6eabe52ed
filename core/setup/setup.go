package setup

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/tree"
)

// GitID is the id of the entry for the git program.
const GitID node.ID = "tool:git"

// ProjectTestsID is the id of the entry for the project's own test runner.
const ProjectTestsID node.ID = "tool:project-tests"

// TestCommandID is the id of the entry that provides Automated Tests when ambit.toml
// declares a check for that capability.
const TestCommandID node.ID = "tool:test-command"

// Setup is everything that a person has declared, with each thing listed once.
type Setup struct {
	// Tree is the curated tree plus the combos from ambit.toml.
	Tree        *tree.Tree
	Catalog     *catalog.Catalog
	Runtimes    []Runtime
	Entries     []*Entry
	Credentials []*Credential
	Problems    []Problem
	// ProjectRoot is the project's folder.
	ProjectRoot string
	// ActiveProject is the project's folder if files in it affect the setup, and empty otherwise.
	ActiveProject string
	// Services are those that the project uses.
	Services []UsedService
	// Partial is true when only some config files were read, and nothing else of the machine.
	Partial bool
	// IsProjectAlone is true when only the project's own files were read.
	IsProjectAlone bool
	// Variables is the environment, if it is known.
	Variables map[string]secret.Text
	// Checks lists the checks of entries, in the order of the entries, and then those of capabilities.
	Checks []*Check
	// TrustItems lists the parts of the project that need the user's trust.
	TrustItems []TrustItem
	// Trusted is true if the user has trusted all of those parts, or there are none. The
	// project's programs do not count, because each of them is trusted by itself.
	Trusted bool
	// Config is what is in effect from the user's and the project's ambit.toml together.
	Config Config
	// ProjectConfig is the project's whole ambit.toml, whether or not it is in effect.
	ProjectConfig Config
	// ChatCommands lists the user's chat commands, and then the project's, trusted or not.
	ChatCommands []ChatCommand

	entryByID map[node.ID]*Entry
	checkByID map[node.ID]*Check
}

// Entry returns the entry with this id, or nil.
func (s *Setup) Entry(id node.ID) *Entry { return s.entryByID[id] }

// EntriesNamed returns the entries that text may refer to. It tries text as a full id,
// then as an id without its kind, then as a name in a config.
func (s *Setup) EntriesNamed(text string) []*Entry {
	if entry := s.entryByID[node.ID(text)]; entry != nil {
		return []*Entry{entry}
	}
	if entries := s.entriesWithIDName(text); len(entries) > 0 {
		return entries
	}
	var entries []*Entry
	for _, entry := range s.Entries {
		if entry.matchesIgnoringCase(text) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// entriesWithIDName returns the entries of any kind whose id is "kind:name".
func (s *Setup) entriesWithIDName(name string) []*Entry {
	var entries []*Entry
	for _, kind := range node.Kinds() {
		if entry := s.entryByID[kind.ID(name)]; entry != nil {
			entries = append(entries, entry)
		}
	}
	if len(entries) < 2 {
		return entries
	}
	// A person who writes "github" means the server, not the provider of Copilot's model.
	return slices.DeleteFunc(entries, func(entry *Entry) bool { return entry.ID.Kind() == node.Provider })
}

// Entry is one server, model, skill or the like, however often it is declared.
type Entry struct {
	ID       node.ID
	Name     string
	Identity identity.ID
	// Product is the catalog's record of a server, or nil if the catalog has none.
	Product *catalog.Server
	// Unknown is true for a server of which nothing tells what it provides.
	Unknown bool
	// NameIsDerived is true if Name was made from a host or a program, and not chosen by a person.
	NameIsDerived bool
	// Provides lists what the entry provides in at least one runtime.
	Provides []Provision
	// Declarations lists the entry's declarations. There is at least one.
	Declarations []*Declaration

	// offered is what the entry would provide if no setting limited it.
	offered []Provision
}

// Provision is a capability that an entry provides, and how that is known.
type Provision struct {
	Capability node.ID `json:"id"`
	Basis      Basis   `json:"basis"`
}

// Basis is the evidence for a Provision.
type Basis string

// The kinds of evidence.
const (
	BasisInherent Basis = "inherent" // every entry of its kind provides it, or it is built in
	BasisDeclared Basis = "declared" // ambit.toml says so
	BasisCatalog  Basis = "catalog"  // the catalog says so
	BasisToolList Basis = "tools"    // the tools that the server listed in its check suggest it
	BasisMetadata Basis = "metadata" // the model's config or its own files say so
	BasisGuess    Basis = "guess"    // only the entry's name suggests it
)

// CompareByID orders entries by their ids.
func CompareByID(x, y *Entry) int { return cmp.Compare(x.ID, y.ID) }

// Enabled reports whether any runtime loads the entry.
func (e *Entry) Enabled() bool { return slices.ContainsFunc(e.Declarations, (*Declaration).Enabled) }

// Basis returns how it is known that e provides capability, or "" if it does not.
func (e *Entry) Basis(capability node.ID) Basis {
	for _, provision := range e.Provides {
		if provision.Capability == capability {
			return provision.Basis
		}
	}
	return ""
}

func (e *Entry) kind() node.Kind { return e.Declarations[0].Kind }

// provide adds capabilities to the entry. One that it already provides keeps its first basis.
func (e *Entry) provide(basis Basis, capabilities ...node.ID) {
	for _, capability := range capabilities {
		if e.Basis(capability) == "" {
			e.Provides = append(e.Provides, Provision{Capability: capability, Basis: basis})
		}
	}
}

// addNeed records that every declaration of the entry stops working without id.
func (e *Entry) addNeed(id node.ID) {
	for _, d := range e.Declarations {
		d.Needs = append(d.Needs, id)
	}
}

// matchesIgnoringCase reports whether text is the entry's id, or the name of
// one of its declarations with or without the kind in front.
func (e *Entry) matchesIgnoringCase(text string) bool {
	if strings.EqualFold(string(e.ID), text) {
		return true
	}
	for _, d := range e.Declarations {
		withoutKind := strings.TrimPrefix(text, string(d.Kind)+":")
		if strings.EqualFold(d.Name, text) || strings.EqualFold(d.Name, withoutKind) {
			return true
		}
	}
	return false
}
