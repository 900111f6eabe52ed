package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"ambit/core/setup"
	"ambit/native/control"
	"ambit/native/llm"
)

// tool is a tool as the model sees it, with the code that turns a call's arguments into a step.
type tool struct {
	llm.Tool
	makeStep func(arguments string) (step, error)
	// dataSource is set for a tool whose output may try to instruct the model, and names where that comes from.
	dataSource string
	// delegate is set in place of makeStep for a tool that is a subagent, whose own calls are the steps.
	delegate func(ctx context.Context, arguments string) llm.ToolResult
}

// step is a step of the control plane, with what the agent shows of it.
type step struct {
	control.Step
	// diff is the masked change of an edit.
	diff string
}

// toolsFor returns the tools of a conversation, as they are now.
func (a *Agent) toolsFor(c *conversation) []tool {
	if c.job == setup.ExploreJob {
		return []tool{a.readTool(c), a.searchTool(), a.globTool()}
	}
	tools := []tool{
		a.readTool(c), a.editTool(c), a.shellTool(), a.searchTool(), a.globTool(), a.processTool(), a.exploreTool(),
	}
	if !a.NoMemory {
		tools = append(tools, a.rememberTool(), a.recallTool())
	}
	if a.Settings().Web {
		tools = append(tools, a.fetchTool(), a.webSearchTool())
	}
	for _, attached := range a.servers {
		tools = a.withServerTools(tools, attached)
	}
	return tools
}

func findTool(tools []tool, name string) (tool, bool) {
	index := slices.IndexFunc(tools, func(offered tool) bool { return offered.Name == name })
	if index < 0 {
		return tool{}, false
	}
	return tools[index], true
}

func decodeArguments[Arguments any](encoded string) (Arguments, error) {
	var arguments Arguments
	if err := json.Unmarshal([]byte(encoded), &arguments); err != nil {
		return arguments, errors.New("its arguments are not the JSON object that the tool takes")
	}
	return arguments, nil
}

// builtInTool returns one of the agent's own tools, whose arguments decode into an Arguments.
// use names the capability and action that its steps are judged as.
func builtInTool[Arguments any](
	plane *control.Plane, definition llm.Tool, use string, makeStep func(Arguments) (step, error),
) tool {
	decodeAndMakeStep := func(encoded string) (step, error) {
		arguments, err := decodeArguments[Arguments](encoded)
		if err != nil {
			return step{}, err
		}
		made, err := makeStep(arguments)
		if err != nil {
			return step{}, err
		}
		made.Use, err = plane.Loaded.Use(use)
		return made, err
	}
	return tool{Tool: definition, makeStep: decodeAndMakeStep}
}

// ownToolStep returns a step that needs no provider on the map. What do returns is its output.
func ownToolStep(description string, do func(context.Context) (string, error)) step {
	return step{Step: control.Step{Description: description, IsOwnTool: true, Do: writingOutputOf(do)}}
}

// writingOutputOf turns a function that returns a step's output into a Step.Do.
func writingOutputOf(do func(context.Context) (string, error)) func(context.Context, io.Writer) error {
	return func(ctx context.Context, out io.Writer) error {
		output, err := do(ctx)
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, output)
		return err
	}
}
