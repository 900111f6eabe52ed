package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/llm"
)

type exploreArguments struct {
	Question string `json:"question"`
}

func (a *Agent) exploreTool() tool {
	const schema = `{"type":"object","properties":{"question":{"type":"string"}},"required":["question"]}`
	definition := llm.Tool{
		Name: "explore",
		Description: "Have a subagent that can only read and search answer a broad question about the project. " +
			"It sees nothing of this conversation, and you get only its answer.",
		Schema: json.RawMessage(schema),
	}
	return tool{Tool: definition, delegate: a.explore}
}

// explore holds a conversation of its own, so that the files which it reads do not fill the main one.
func (a *Agent) explore(ctx context.Context, encoded string) llm.ToolResult {
	const (
		maxTurns       = 40
		maxShownLength = 200
	)
	arguments, err := decodeArguments[exploreArguments](encoded)
	if err != nil || strings.TrimSpace(arguments.Question) == "" {
		return failedResult("The call was not understood: it has no question.")
	}
	question := a.maskKeys(arguments.Question)
	a.inform("Exploring: %s", words.Shorten(words.OneLine(a.Plane.Mask(question)), maxShownLength))
	explorer := newConversation(setup.ExploreJob)
	a.addMessage(explorer, llm.Prompt(question))
	answer, err := a.converse(ctx, explorer, maxTurns)
	if ctx.Err() != nil {
		return failedResult(unfinishedResult)
	}
	if err != nil {
		a.warn("The subagent stopped: %s.", err)
		return failedResult(a.Plane.Mask("The subagent stopped: " + err.Error() + "."))
	}
	return llm.ToolResult{Text: cmp.Or(a.Plane.Mask(answer), "[No answer.]")}
}
