package ops

import (
	"context"
	"errors"
	"strings"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/native/discover"
	"ambit/native/source"
	"ambit/readers/configedit"
	"ambit/readers/runtimes"
)

// ConnectInput is the input of Connect.
type ConnectInput struct {
	DisconnectInput
	Gate       bool `json:"gate,omitempty"`
	Ledger     bool `json:"ledger,omitempty"`
	Statusline bool `json:"statusline,omitempty"`
}

// DisconnectInput is the input of Disconnect.
type DisconnectInput struct {
	// Runtime is empty for a dry run on every runtime that is found.
	Runtime setup.RuntimeID `json:"runtime,omitempty"`
	DryRun  bool            `json:"dry_run,omitempty"`
}

// Connection is the answer of Connect and Disconnect.
type Connection struct {
	api.Edits
	// Runtimes are those that it is about: the one named, or else all that were found.
	Runtimes []setup.RuntimeID `json:"runtimes"`
}

// Connect puts Ambit's MCP server into a runtime, with the hooks that are asked for.
var Connect = &Operation[ConnectInput, Connection]{
	Info:  Info{Name: "connect", Effect: ChangesConfig, OwnSetupOnly: true},
	Check: func(in ConnectInput) error { return runtimes.Check(in.Runtime) },
	Needs: always[ConnectInput](source.Needs{Level: source.WithoutSnapshot}),
	Run: func(_ context.Context, c *Call, in ConnectInput) (Connection, error) {
		connection := connectionOfThisProgram()
		connection.Gate = in.Gate
		connection.Ledger = in.Ledger
		connection.Statusline = in.Statusline
		return editConnection(c, in.DisconnectInput, ledger.Connected, func(editor *configedit.Editor) error {
			return connect(editor, connection)
		})
	},
}

func connectionOfThisProgram() configedit.Connection {
	programs := discover.ProgramsToConnect()
	return configedit.Connection{Program: programs.Ambit, HookProgram: programs.Hook}
}

func connect(editor *configedit.Editor, connection configedit.Connection) error {
	if strings.Contains(connection.Program, "/go-build") {
		editor.ManualSteps = append(editor.ManualSteps,
			`This binary is one that "go run" will remove. Run "go install ./native/...", and connect again.`)
	}
	if err := editor.Connect(connection); err != nil {
		return errors.Join(err, errors.New(editor.ManualCommand(new(connection.Server()))))
	}
	return nil
}

// Disconnect takes all of Ambit out of a runtime. That changes an agent's limits, since the gate goes too.
var Disconnect = &Operation[DisconnectInput, Connection]{
	Info:  Info{Name: "disconnect", Effect: ChangesLimits, OwnSetupOnly: true},
	Check: func(in DisconnectInput) error { return runtimes.Check(in.Runtime) },
	Needs: always[DisconnectInput](source.Needs{Level: source.WithoutSnapshot}),
	Run: func(_ context.Context, c *Call, in DisconnectInput) (Connection, error) {
		return editConnection(c, in, ledger.Disconnected, func(editor *configedit.Editor) error {
			return editor.Disconnect(connectionOfThisProgram())
		})
	},
}

func editConnection(
	c *Call, in DisconnectInput, action ledger.Action, change func(*configedit.Editor) error,
) (Connection, error) {
	if in.Runtime == "" {
		return previewForEveryRuntime(c, change), nil
	}
	edit, err := runEdit(c, in.DryRun, func() (*configedit.Editor, error) {
		editor := configedit.New(c.machine(), in.Runtime)
		return editor, change(editor)
	})
	if err != nil {
		return Connection{}, err
	}
	if !in.DryRun && len(edit.changes) > 0 {
		_, err := c.audit(action, string(in.Runtime.Node()), "")
		c.warn(err)
	}
	return Connection{Edits: edit.answer(), Runtimes: []setup.RuntimeID{in.Runtime}}, nil
}

// previewForEveryRuntime warns of a runtime that cannot be changed, and goes on with the others.
func previewForEveryRuntime(c *Call, change func(*configedit.Editor) error) Connection {
	found := []setup.RuntimeID{}
	var editors []*configedit.Editor
	for _, runtime := range c.AssembledSetup().Runtimes {
		found = append(found, runtime.ID)
		editor := configedit.New(c.machine(), runtime.ID)
		if err := change(editor); err != nil {
			c.warn(err)
			continue
		}
		editors = append(editors, editor)
	}
	return Connection{Edits: newEdit(true, editors...).answer(), Runtimes: found}
}

// InitRulesInput is the input of InitRules.
type InitRulesInput struct {
	// File is empty for the project's usual one.
	File   string `json:"file,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// InitRules writes into a file of rules for agents, once, that they should ask Ambit first.
var InitRules = &Operation[InitRulesInput, api.Edits]{
	Info:  Info{Name: "init_rules", Effect: WritesFile, OwnSetupOnly: true},
	Needs: always[InitRulesInput](source.Needs{Level: source.NoMap}),
	Run: func(_ context.Context, c *Call, in InitRulesInput) (api.Edits, error) {
		edit, err := runEdit(c, in.DryRun, func() (*configedit.Editor, error) {
			editor := configedit.New(c.machine(), "")
			return editor, editor.AddAgentRule(in.File, api.AgentInstruction)
		})
		return edit.answer(), err
	},
}
