// Package setup turns what the readers found into entries. It merges the
// declarations of one server, model or skill, works out which capabilities each
// entry provides, finds the credentials that entries share, and decides whether
// the project is trusted.
package setup

import (
	"ambit/core/catalog"
	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/secret"
)

// Findings is what the readers found, before anything is merged.
type Findings struct {
	// Runtimes are the runtimes that were found. When several of them declare
	// one server, the earliest in this list names the entry.
	Runtimes     []Runtime
	Declarations []Declaration
	Problems     []Problem
	// UserConfig is the user's ambit.toml.
	UserConfig Config
	// ProjectConfig is the project's ambit.toml.
	ProjectConfig Config
	// ChatCommands lists the user's chat commands, and then the project's.
	ChatCommands []ChatCommand
	// Evidence holds the stored check results and trust records. The readers
	// leave it empty, and a caller that has the database fills it in.
	Evidence health.Evidence
	// Partial is true when only some config files were read. A name in
	// ambit.toml that matches no entry is then not reported, because the entry
	// may be in a file that was not read.
	Partial bool
	// Given says what each file that the person named or pasted was read as, in their order.
	Given []GivenFile
	// IsProjectAlone is true when only the project's own files were read, and nothing of the machine that it is on.
	IsProjectAlone bool
	// ProjectRoot is the project's folder.
	ProjectRoot string
	// ActiveProject is the project's folder if files in it affect the setup, and empty otherwise.
	ActiveProject string
	// Services are those that the project uses, in the catalog's order.
	Services []UsedService
	// Env is the environment, if it is known.
	Env map[string]secret.Text
}

// HasRuntime reports whether a runtime was found.
func (f *Findings) HasRuntime(id RuntimeID) bool { return hasRuntime(f.Runtimes, id) }

// UsedService is a service that the project uses, and the place that shows it best.
type UsedService struct {
	*catalog.Service
	File string
	// Line is zero where the file shows it just by being there.
	Line int
}

// RuntimeID names an agent program, such as "claude-code".
type RuntimeID string

// The ids for declarations that belong to no known runtime.
const (
	// UnknownRuntime is for a config whose shape fits several runtimes.
	UnknownRuntime RuntimeID = "unknown"
	// SharedRuntime is for things installed on the machine that any runtime can use.
	SharedRuntime RuntimeID = "shared"
	// AmbitRuntime is for what ambit.toml declares.
	AmbitRuntime RuntimeID = "ambit"
)

// Node returns the id of the runtime's node on the map.
func (id RuntimeID) Node() node.ID { return node.Runtime.ID(string(id)) }

// Scope is how widely a declaration applies.
type Scope string

// The scopes.
const (
	System  Scope = "system"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local" // one user in one project
)

// IsInProject reports whether what has this scope holds only in one project.
func (s Scope) IsInProject() bool { return s == Project || s == Local }

// Declaration is one place where a config declares a server, model, skill or the like.
type Declaration struct {
	Kind node.Kind
	Name string
	// Nameless is true for a server that has no name in its config. The reader
	// made up a name from what the server runs.
	Nameless bool
	Runtime  RuntimeID
	Scope    Scope
	File     string
	Line     int
	// DisabledReason says why the runtime does not load the declaration. It is empty if the runtime does.
	DisabledReason string
	Note           string
	// FromProject is true if any part of the declaration comes from the project's files.
	FromProject bool
	// IsBorrowed is true for a server that the runtime reads from the file of another one that was found.
	IsBorrowed bool
	// Switch is nil unless this is a server that Ambit can turn on and off.
	Switch *Switch
	// Via is the plugin or agent that the declaration is part of.
	Via node.ID
	// Provides lists the capabilities that a tool or a plugin is known to provide.
	Provides []node.ID
	// UnusedReason says why the runtime has no tool with which to use a skill or an agent that it loads.
	UnusedReason string
	BuiltIns     []BuiltIn   // set for a runtime
	Program      *Program    // set for a command-line tool, and for the project's test runner
	Launch       *Launch     // set for a server
	Model        *Model      // set for a model or a provider
	Address      secret.Text // set for a device or a service

	// Needs lists the entries and credentials without which the declaration
	// stops working. Assemble fills it in.
	Needs []node.ID
	// server is what Launch starts or connects to. Assemble fills it in.
	server identity.Server
	// limits says, by id, why the declaration lacks a capability or an action of its entry. Assemble fills it in.
	limits map[node.ID]string
}

// Enabled reports whether the runtime loads the declaration.
func (d *Declaration) Enabled() bool { return d.DisabledReason == "" }

// Model describes a model and where it is served. The declaration of a provider
// uses only the fields that say where.
type Model struct {
	Provider string
	BaseURL  secret.Text
	// Key is the API key, or a reference to the variable that holds it.
	Key secret.Text
	// UsedFor is what the runtime uses the model for. It is empty for a model that is only listed.
	UsedFor string
	// Implied is true for a model that no file names: a vendor's default, or one that is Unread.
	Implied bool
	// Unread is true if the runtime keeps its choice of model where Ambit cannot read it.
	Unread bool

	// The fields below hold what the config or the model's own files state.
	// Each is zero if they state nothing.

	Role          catalog.Role
	ContextWindow int   // the context window, in tokens
	CallsTools    *bool // whether the model can call tools
}

// Switch says where in a runtime's files a server is turned on and off.
type Switch struct {
	// EntryFile is the file whose "enabled" or "disabled" field decides.
	// It is not the server's own file where a project's file overrides that field.
	EntryFile string
	// OffField is the field that has the server off, if one has.
	OffField string
	// OffList is the list to add the server's name to, to turn it off. It has no File where a field does that.
	OffList NameList
	// ListedIn are the lists that have the server off.
	ListedIn []NameList
}

// NameList is the place of a list of servers' names.
type NameList struct {
	File string
	Key  []string
}
