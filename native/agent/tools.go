package agent

import (
	"encoding/json"
	"errors"
	"strings"

	"ambit/core/authority"
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/llm"
	"ambit/native/process"
)

// tool is a tool as the model sees it, with the code that turns a call's arguments into a step.
type tool struct {
	llm.Tool
	makeStep func(arguments json.RawMessage) (control.Step, error)
	// untrustedOutput is set for a server's tool, whose output may try to instruct the model.
	untrustedOutput bool
}

func (a *Agent) findTool(name string) (tool, bool) {
	for _, offered := range a.tools {
		if offered.Name == name {
			return offered, true
		}
	}
	return tool{}, false
}

// builtInTool returns one of the agent's own tools, whose arguments decode into an Arguments.
// use names the capability and action that its steps are judged as.
func builtInTool[Arguments any](
	plane *control.Plane, definition llm.Tool, use string, makeStep func(Arguments) (control.Step, error),
) tool {
	decodeAndMakeStep := func(encoded json.RawMessage) (control.Step, error) {
		var arguments Arguments
		if err := json.Unmarshal(encoded, &arguments); err != nil {
			return control.Step{}, errors.New("its arguments are not the JSON object that the tool takes")
		}
		step, err := makeStep(arguments)
		if err != nil {
			return control.Step{}, err
		}
		step.Use, err = plane.Loaded.Use(use)
		return step, err
	}
	return tool{Tool: definition, makeStep: decodeAndMakeStep}
}

// chooseShell returns the name of the shell that runs the model's commands.
func (a *Agent) chooseShell() string {
	// What a container's image holds is not known, but every image with a shell has sh.
	if adapter.NameOf(a.Plane.Adapter) == adapter.Docker {
		return "sh"
	}
	for _, name := range []string{"bash", "zsh"} {
		if _, err := process.FindExecutables(name, a.Plane.Bounds.Env, a.Plane.Bounds.Dir); err == nil {
			return name
		}
	}
	return "sh"
}

type shellArguments struct {
	Command string `json:"command"`
}

func (a *Agent) shellTool(shell string) tool {
	const schema = `{"type":"object","properties":{"command":{"type":"string"}},"required":["command"]}`
	definition := llm.Tool{
		Name:        "shell",
		Description: "Run a command line in " + shell + ", and get what it printed.",
		Schema:      json.RawMessage(schema),
	}
	makeStep := func(arguments shellArguments) (control.Step, error) {
		if strings.TrimSpace(arguments.Command) == "" {
			return control.Step{}, errors.New("it has no command")
		}
		return control.Step{
			Description: arguments.Command,
			Call:        authority.Call{Command: arguments.Command},
			Argv:        []string{shell, "-c", arguments.Command},
		}, nil
	}
	return builtInTool(a.Plane, definition, "shell-execution/run_command", makeStep)
}
