// Package node defines the IDs of the things on the capability map, such as
// capabilities, runtimes and MCP servers.
package node

import (
	"strings"

	"ambit/core/words"
)

// ID identifies one thing on the map. It is "kind:name", such as "mcp:playwright" or "combo:browser-automation".
type ID string

// Kind is the type of thing that an ID stands for.
type Kind string

// The kinds, in the order that lists show them.
const (
	Capability Kind = "combo"
	Action     Kind = "act"
	Runtime    Kind = "runtime"
	Server     Kind = "mcp"
	Provider   Kind = "provider"
	Model      Kind = "model"
	Agent      Kind = "agent"
	Skill      Kind = "skill"
	Command    Kind = "command"
	Plugin     Kind = "plugin"
	Tool       Kind = "tool"
	Device     Kind = "device"
	Service    Kind = "service"
	Credential Kind = "credential"
)

// Kinds returns every kind, in the order that lists show them.
func Kinds() []Kind {
	return []Kind{
		Capability, Action, Runtime, Server, Provider, Model, Agent,
		Skill, Command, Plugin, Tool, Device, Service, Credential,
	}
}

// ID returns the ID for a name of this kind. It replaces control characters,
// because names come from config files and IDs are printed.
func (k Kind) ID(name string) ID { return ID(string(k) + ":" + words.Printable(name)) }

// Kind returns the part of the ID before the first colon.
func (id ID) Kind() Kind {
	kind, _, _ := strings.Cut(string(id), ":")
	return Kind(kind)
}

// Name returns the part of the ID after the first colon.
func (id ID) Name() string {
	_, name, _ := strings.Cut(string(id), ":")
	return name
}

// The capabilities that Go code refers to. All others are named only in the curated data.
const (
	ShellExecution     ID = "combo:shell-execution"
	FileEditing        ID = "combo:file-editing"
	CodeIntelligence   ID = "combo:code-intelligence"
	VersionControl     ID = "combo:version-control"
	DataAccess         ID = "combo:data-access"
	ProductionDatabase ID = "combo:production-database"
	HostedInference    ID = "combo:hosted-inference"
	LocalRuntime       ID = "combo:local-runtime"
	LocalToolCalling   ID = "combo:local-tool-calling"
	ExtendedContext    ID = "combo:extended-context"
	ModelRouting       ID = "combo:model-routing"
	TypedJudgment      ID = "combo:typed-judgment"
	ToolProtocol       ID = "combo:tool-protocol"
	BrowserAutomation  ID = "combo:browser-automation"
	IssueTracking      ID = "combo:issue-tracking"
	ContextCompaction  ID = "combo:context-compaction"
	ParallelExecution  ID = "combo:parallel-execution"
	ScheduledWork      ID = "combo:scheduled-work"
	ReviewLoop         ID = "combo:review-loop"
	ContinuousDelivery ID = "combo:continuous-delivery"
	WebResearch        ID = "combo:web-research"
	Embeddings         ID = "combo:embeddings"
	PersistentMemory   ID = "combo:persistent-memory"
	Subagents          ID = "combo:subagents"
	SkillLibrary       ID = "combo:skill-library"
	AutomatedTests     ID = "combo:automated-tests"
	SelfHostedStack    ID = "combo:self-hosted-stack"
	LocalEmbeddings    ID = "combo:local-embeddings"
	LocalTypedJudgment ID = "combo:local-typed-judgment"
)
