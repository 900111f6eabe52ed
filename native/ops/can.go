package ops

import (
	"context"
	"errors"
	"strings"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/native/gate"
	"ambit/native/source"
	"ambit/readers/builtin"
	"ambit/readers/runtimes"
)

// CanInput is the input of Can.
type CanInput struct {
	// Capability may be written "capability/action", which leaves Action empty.
	Capability string  `json:"capability" jsonschema:"such as payments, or a tool's name"`
	Action     string  `json:"action,omitempty" jsonschema:"such as issue_refund"`
	Target     string  `json:"target,omitempty" jsonschema:"what it is done to"`
	Spend      float64 `json:"spend,omitempty" jsonschema:"dollars"`
}

func (in CanInput) name() string { return strings.TrimSuffix(in.Capability+"/"+in.Action, "/") }

// toolAndAction reads the input as a tool's name, or as a server and its tool.
func (in CanInput) toolAndAction() (tool, action string) {
	if in.Action != "" {
		return in.Capability, in.Action
	}
	tool, action, _ = strings.Cut(in.name(), "/")
	return tool, action
}

// Can says whether an agent may do something now, and why.
// It files a deficit for a refusal, unless a person asks.
var Can = &Operation[CanInput, api.Can]{
	Info: Info{Name: "can", Effect: Records},
	Check: func(in CanInput) error {
		if !isAmount(in.Spend) {
			return errors.New("give the spend in dollars, such as 2.50")
		}
		return nil
	},
	Needs: always[CanInput](source.Needs{Spending: true}),
	Run:   runCan,
}

func isAmount(dollars float64) bool { return dollars >= 0 && dollars <= 1e12 }

func runCan(_ context.Context, c *Call, in CanInput) (api.Can, error) {
	use, err := findUse(c, in)
	if err != nil {
		return api.Can{}, err
	}
	// Without the grants, a yes could be wrong.
	if c.DatabaseErr != nil {
		return api.Can{}, c.DatabaseErr
	}
	request := authority.Request{Use: use, Target: AbsoluteTarget(c.machine(), in.Target), Spend: in.Spend}
	request.FileNames = c.fileNames(use, in.Target)
	if _, err := c.Use(in.name()); err != nil {
		request.Tool = c.CallOfTool(in.toolAndAction())
	}
	answer := c.Can(request)
	if answer.Decision == authority.Deny && !c.AtTerminal {
		_, err = c.audit(ledger.Deficit, string(answer.Capability), answer.Reason)
	}
	return answer, err
}

// fileNames returns the names by which a grant's scope may cover a target, if the use is of a file.
func (c *Call) fileNames(use grant.Use, target string) []string {
	if use.Capability != node.FileEditing || target == "" {
		return nil
	}
	world := gate.New(c.Source.Loader, c.machine(), "").World()
	return world.FileNames(use, target)
}

// UnknownCapabilityError is the error of Can for a name that is neither a capability nor a tool.
type UnknownCapabilityError struct{ error }

// findUse takes a capability and its action, or else a tool's name, or a server and its tool.
func findUse(c *Call, in CanInput) (grant.Use, error) {
	use, err := c.Use(in.name())
	if err == nil {
		return use, nil
	}
	tool, action := in.toolAndAction()
	use, isTool := c.UseOfTool(tool, action)
	if !isTool {
		return grant.Use{}, UnknownCapabilityError{err}
	}
	kind := runtimes.All(new(c.machine())).KindOfTool(tool)
	// A server may have the name of a built-in tool, and then the use is the server's.
	isBuiltIn := use.Capability == kind.Capability() && use.Action == ""
	if action, ok := builtInActions[kind]; ok && isBuiltIn {
		return c.Use(use.Capability.Name() + "/" + action)
	}
	return use, nil
}

// builtInActions holds the action that a built-in tool performs. A tool that may read or write counts as writing.
var builtInActions = map[builtin.Kind]string{
	builtin.Shell:       "run_command",
	builtin.PowerShell:  "run_command",
	builtin.ShellInput:  "run_command",
	builtin.Read:        "read_file",
	builtin.ReadMany:    "read_file",
	builtin.List:        "read_file",
	builtin.Write:       "write_file",
	builtin.ReadOrWrite: "write_file",
	builtin.Patch:       "write_file",
	builtin.Delete:      "delete_file",
}

// RecordDeficitInput is the input of RecordDeficit.
type RecordDeficitInput struct {
	Capability string `json:"capability"`
	Note       string `json:"note,omitempty"`
}

// RecordDeficit notes that work needed a capability and did not have it.
var RecordDeficit = &Operation[RecordDeficitInput, api.Deficit]{
	Info: Info{Name: "record_deficit", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in RecordDeficitInput) (api.Deficit, error) {
		use, err := c.Use(in.Capability)
		if err != nil {
			return api.Deficit{}, err
		}
		after, err := c.audit(ledger.Deficit, string(use.Capability), in.Note)
		if err != nil {
			return api.Deficit{}, err
		}
		return after.Deficit(use.Capability), nil
	},
}

// RecordFailureInput is the input of RecordFailure.
type RecordFailureInput struct {
	Tool       string `json:"tool,omitempty"`
	Message    string `json:"message,omitempty" jsonschema:"the error, which is not stored"`
	Capability string `json:"capability,omitempty"`
}

// RecordFailure classes a failed tool call, and files a deficit against its capability.
var RecordFailure = &Operation[RecordFailureInput, api.ToolFailure]{
	Info: Info{Name: "record_failure", Effect: Records, OwnSetupOnly: true},
	Check: func(in RecordFailureInput) error {
		if in == (RecordFailureInput{}) {
			return errors.New("give at least one of tool, message and capability")
		}
		return nil
	},
	Run: func(_ context.Context, c *Call, in RecordFailureInput) (api.ToolFailure, error) {
		failure, err := c.ClassifyToolFailure(in.Tool, in.Message, in.Capability)
		if err == nil && failure.Capability != "" {
			_, err = c.audit(ledger.Deficit, string(failure.Capability), "a tool failed: "+string(failure.Class))
		}
		return failure, err
	},
}
