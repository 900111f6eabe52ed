// Package llm calls language models over three APIs: Anthropic's Messages, and
// OpenAI's Chat Completions and Responses. From a server's refusals it learns
// which of the last two the server wants, and which options it does not take.
package llm

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"ambit/core/ledger"
)

// Request is a conversation so far, for the model to continue.
type Request struct {
	System string
	// Prompt is the person's message, which opens the conversation.
	Prompt    string
	Turns     []Turn
	Tools     []Tool
	MaxTokens int
	// Effort is how much the model should reason, such as "low". If it is empty, the server decides.
	Effort string
	// OnText, if set, is called with each piece of the reply's text as it arrives.
	OnText func(string)
}

// Turn is an earlier reply, and a result for each of its calls in the same order.
type Turn struct {
	Reply
	Results []ToolResult
}

// ToolResult is the output of a tool call.
type ToolResult struct {
	Text   string
	Failed bool
}

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Reply is the model's answer to one Request.
type Reply struct {
	Text  string
	Calls []ToolCall
	ledger.Tokens
	// Truncated is set if the reply stopped because it reached MaxTokens.
	Truncated bool

	// reasoning is the model's reasoning items, in the form that its API takes them back.
	reasoning []any
	// author is the model and API that wrote the reply. No other is sent its reasoning.
	author author
}

// ToolCall is the model's call of a Tool.
type ToolCall struct {
	ID, Name  string
	Arguments json.RawMessage
}

// validArguments returns the arguments if they are a JSON object, and otherwise
// an empty object. A server refuses a conversation that holds broken arguments,
// even though its own model wrote them.
func (c ToolCall) validArguments() json.RawMessage {
	if !json.Valid(c.Arguments) || !gjson.ParseBytes(c.Arguments).IsObject() {
		return json.RawMessage("{}")
	}
	return c.Arguments
}
