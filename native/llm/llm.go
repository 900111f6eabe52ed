// Package llm calls language models over three APIs: Anthropic's Messages, and
// OpenAI's Chat Completions and Responses. From a server's refusals it learns
// which of the last two the server wants, and which options it does not take.
package llm

import (
	"encoding/base64"
	"encoding/json"

	"github.com/tidwall/gjson"

	"ambit/core/ledger"
)

// Request is a conversation so far, for the model to continue.
type Request struct {
	System    string
	Messages  []Message
	Tools     []Tool
	MaxTokens int
	// Effort is how much the model should reason, such as "low". If it is empty, the server decides.
	Effort string
	// CacheKey is the same for all requests of one conversation, so that they reach the same cache.
	CacheKey string
	// OnDelta, if set, is called with each piece of the reply as it arrives.
	OnDelta func(Delta)
}

// Delta is a piece of a reply.
type Delta struct {
	Text string
	// Reasoning is a piece of the model's reasoning, or of the provider's summary of it.
	Reasoning string
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is what a person or a model wrote. Only a person's has images, and only a model's has calls.
type Message struct {
	Role   Role       `json:"role"`
	Text   string     `json:"text,omitempty"`
	Images []Image    `json:"-"`
	Calls  []ToolCall `json:"calls,omitempty"`

	// native is what the API wants back unchanged, which is mostly the model's reasoning.
	native []json.RawMessage
	// origin is the request that the message answered. native is sent only with a request of the same origin.
	origin origin
}

// Prompt returns a person's message.
func Prompt(text string) Message { return Message{Role: User, Text: text} }

// WithoutReasoning returns the message as any model can take it, wherever it stands in a conversation.
func (m Message) WithoutReasoning() Message {
	m.native = nil
	m.origin = origin{}
	return m
}

// Image is a picture in a format such as "image/png".
type Image struct {
	MediaType string
	Data      []byte
}

func (i Image) base64() string { return base64.StdEncoding.EncodeToString(i.Data) }

func (i Image) dataURL() string { return "data:" + i.MediaType + ";base64," + i.base64() }

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// ToolCall is the model's call of a Tool. Its Result must be set before the conversation goes on.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the text that the model wrote, which should be a JSON object.
	Arguments string     `json:"arguments"`
	Result    ToolResult `json:"result"`
}

// ToolResult is the output of a tool call.
type ToolResult struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

// validArguments returns the arguments if they are a JSON object, and otherwise
// an empty object. A server refuses a conversation that holds broken arguments,
// even though its own model wrote them.
func (c ToolCall) validArguments() string {
	if !gjson.Valid(c.Arguments) || !gjson.Parse(c.Arguments).IsObject() {
		return "{}"
	}
	return c.Arguments
}

// Reply is the model's answer to one Request.
type Reply struct {
	Message
	ledger.Tokens
	Stop Stop
	// StopDetail is the server's own explanation of Stop, if it gives one.
	StopDetail string
	// AnsweredBy is set if the provider had another model answer, because the one that was asked declined.
	AnsweredBy string
	// Declined has the tokens of each model that began an answer and then declined. They are not in Tokens.
	Declined []Attempt
}

// Attempt is the work of one model on a request.
type Attempt struct {
	Model string
	ledger.Tokens
}

// Stop says why a reply ended.
type Stop string

// The reasons for which a reply ends.
const (
	// Finished is for a reply that the model ended by itself, with or without calls.
	Finished Stop = "finished"
	// Truncated is for a reply that reached Request.MaxTokens.
	Truncated Stop = "truncated"
	// Refused is for a request that the model declined.
	Refused Stop = "refused"
	// Filtered is for a reply that the provider's content filter ended.
	Filtered Stop = "filtered"
	// WindowFull is for a reply that filled the model's context window.
	WindowFull Stop = "window_full"
	// Aborted is for a reply that the server ended for any other reason.
	Aborted Stop = "aborted"
)
