package setup

import (
	"time"

	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/secret"
)

// Config is the contents of an ambit.toml file.
type Config struct {
	Credentials        []NamedList // each is a credential and the entries that use it
	Provides           []NamedList // each is an entry and the capabilities that it provides
	Combos             []Combo
	Checks             []CommandCheck
	DevicesAndServices []DeviceOrService
	Prices             map[string]ledger.Price
	People             []Person
	Agent              AgentSettings
	Hooks              []ToolHook
	Rules              rule.Set
	Silences           []Silence

	// The fields below matter only for a project's file.

	// File is the path of the file.
	File string
	// Text is the whole text of the file, which is what the user trusts.
	Text secret.Text
	// TablesNeedingTrust lists the tables in the file that have no effect until the project is trusted.
	TablesNeedingTrust []Mention
}

// Silence keeps the doctor from reporting one code for one subject.
type Silence struct {
	// Subject is an entry's id or name, a file, or "*" for all.
	Subject string
	Code    ProblemCode
}

// Mention is a name as it is written in ambit.toml, before it is looked up.
type Mention struct {
	Text string
	File string
	Line int
}

// NamedList is a key of ambit.toml and the names listed under it.
type NamedList struct {
	Mention
	Items []Mention
}

// Combo is a capability that the user composed of other capabilities.
type Combo struct {
	Mention
	Name     string
	Requires []Mention
	Optional []Mention
}

// CommandCheck is a command that ambit.toml declares as the check of a capability.
type CommandCheck struct {
	Mention
	Argv    []secret.Text
	Timeout time.Duration
	// FromProject is true if the check is in the project's ambit.toml.
	FromProject bool
}

// DeviceOrService is a device or a service that ambit.toml declares.
type DeviceOrService struct {
	Mention
	Kind    node.Kind
	Address secret.Text
	// Device names the device that a service runs on. It is empty if the file names none.
	Device []Mention
	// UsedBy names the entries that stop working without the device or service.
	UsedBy []Mention
	// FromProject is true if the device or service is in the project's ambit.toml.
	FromProject bool
}

// Person is someone whose time has a price.
type Person struct {
	ID   string
	Name string
	// HourlyRate is the price of an hour, in dollars.
	HourlyRate float64
}
