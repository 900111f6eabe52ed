package llm

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"ambit/core/ledger"
)

// encodeChat returns the body of a request to the Chat Completions API.
func encodeChat(client *Client, request Request) object {
	var messages []object
	if request.System != "" {
		messages = append(messages, object{"role": "system", "content": request.System})
	}
	messages = append(messages, object{"role": "user", "content": request.Prompt})
	for _, turn := range request.Turns {
		messages = append(messages, encodeChatTurn(turn, client.ownReasoning(turn))...)
	}

	body := object{"model": client.model, "store": false, "messages": messages}
	if client.isOpenAIReasoningModel() || client.refusedOptions["max_tokens"] {
		body["max_completion_tokens"] = request.MaxTokens
	} else {
		body["max_tokens"] = request.MaxTokens
	}
	switch {
	case client.noReasoningOnChat:
		body["reasoning_effort"] = "none"
	case request.Effort != "":
		body["reasoning_effort"] = request.Effort
	}
	if request.OnText != nil {
		body["stream_options"] = object{"include_usage": true}
	}
	setTools(body, request.Tools, func(tool Tool) object {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		return object{"type": "function", "function": function}
	})
	return body
}

// encodeChatTurn returns the assistant's message, followed by a message for the result of each call.
func encodeChatTurn(turn Turn, reasoning []any) []object {
	var calls, results []object
	for i, call := range turn.Calls {
		function := object{"name": call.Name, "arguments": string(call.validArguments())}
		calls = append(calls, object{"id": call.ID, "type": "function", "function": function})
		results = append(results, object{"role": "tool", "tool_call_id": call.ID, "content": turn.Results[i].Text})
	}
	assistant := object{"role": "assistant", "content": turn.Text, "tool_calls": calls}
	var details []any
	for _, item := range reasoning {
		if text, isText := item.(string); isText {
			assistant["reasoning_content"] = text
		} else {
			details = append(details, item)
		}
	}
	if len(details) > 0 {
		assistant["reasoning_details"] = details
	}
	return append([]object{assistant}, results...)
}

// openAITokens reads the usage of either OpenAI API, which differ in their keys.
// Both count cached tokens as input too, so those are taken out of the input.
func openAITokens(usage gjson.Result, inputKey, outputKey string) ledger.Tokens {
	cached := usage.Get(inputKey + "_details.cached_tokens").Int()
	return ledger.Tokens{
		Input:     max(0, usage.Get(inputKey).Int()-cached),
		CacheRead: cached,
		Output:    usage.Get(outputKey).Int(),
	}
}

// chatDecoder decodes a reply from the Chat Completions API.
type chatDecoder struct {
	reply         Reply
	reasoningText string
	finishReason  string
	// callAtIndex maps an index in the stream to the position in reply.Calls of the latest call with that index.
	callAtIndex map[int64]int
}

func (d *chatDecoder) readBody(body gjson.Result) {
	d.readEvent(body)
	// A whole message is complete even if the server gives no reason for its end.
	if d.finishReason == "" && body.Get("choices.0.message").IsObject() {
		d.finishReason = "stop"
	}
}

func (d *chatDecoder) readEvent(event gjson.Result) string {
	if usage := event.Get("usage"); usage.IsObject() {
		d.reply.Tokens = openAITokens(usage, "prompt_tokens", "completion_tokens")
	}
	if reason := event.Get("choices.0.finish_reason").Str; reason != "" {
		d.finishReason = reason
	}
	delta := event.Get("choices.0.delta")
	if !delta.Exists() {
		delta = event.Get("choices.0.message")
	}
	for _, fragment := range delta.Get("tool_calls").Array() {
		d.readCallFragment(fragment)
	}
	for _, detail := range delta.Get("reasoning_details").Array() {
		d.reply.reasoning = append(d.reply.reasoning, json.RawMessage(detail.Raw))
	}
	d.reasoningText += delta.Get("reasoning_content").Str
	text := delta.Get("content").Str
	d.reply.Text += text
	return text
}

// readCallFragment starts a tool call, or adds to the one that the fragment continues.
func (d *chatDecoder) readCallFragment(fragment gjson.Result) {
	index := fragment.Get("index").Int()
	id := fragment.Get("id").Str
	position, known := d.callAtIndex[index]
	// Some servers give every call the index 0, and tell the calls apart by id alone.
	continuesCall := known && (id == "" || id == d.reply.Calls[position].ID)
	if !continuesCall {
		position = len(d.reply.Calls)
		if id == "" {
			id = fmt.Sprint("call_", position)
		}
		d.callAtIndex[index] = position
		d.reply.Calls = append(d.reply.Calls, ToolCall{ID: id})
	}
	call := &d.reply.Calls[position]
	call.Name = cmp.Or(call.Name, fragment.Get("function.name").Str)
	call.Arguments = append(call.Arguments, fragment.Get("function.arguments").String()...)
}

func (d *chatDecoder) finish() (Reply, bool) {
	reply := d.reply
	reply.Truncated = d.finishReason == "length"
	if d.reasoningText != "" {
		reply.reasoning = append(reply.reasoning, d.reasoningText)
	}
	return reply, d.finishReason != ""
}
