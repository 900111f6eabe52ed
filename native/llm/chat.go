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
	for _, message := range client.history(request) {
		if message.Role == User {
			messages = append(messages, object{"role": "user", "content": encodeChatPrompt(message)})
		} else {
			messages = append(messages, encodeChatReply(message)...)
		}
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
	client.setCacheKey(body, request)
	if request.OnDelta != nil {
		body["stream_options"] = object{"include_usage": true}
	}
	setTools(body, request.Tools, func(tool Tool) object {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		return object{"type": "function", "function": function}
	})
	return body
}

func encodeChatPrompt(message Message) any {
	if message.Images == nil {
		return message.Text
	}
	content := []object{textBlock(message.Text)}
	for _, image := range message.Images {
		content = append(content, object{"type": "image_url", "image_url": object{"url": image.dataURL()}})
	}
	return content
}

// encodeChatReply returns the assistant's message, followed by a message for the result of each call.
func encodeChatReply(message Message) []object {
	var calls, results []object
	for _, call := range message.Calls {
		function := object{"name": call.Name, "arguments": call.validArguments()}
		calls = append(calls, object{"id": call.ID, "type": "function", "function": function})
		results = append(results, object{"role": "tool", "tool_call_id": call.ID, "content": call.Result.Text})
	}
	assistant := object{"role": "assistant", "content": message.Text}
	if calls != nil {
		assistant["tool_calls"] = calls
	}
	// Here the native part of a message is an object with its fields of reasoning.
	for _, fields := range message.native {
		for key, value := range gjson.ParseBytes(fields).Map() {
			assistant[key] = json.RawMessage(value.Raw)
		}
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
	reply Reply
	// reasoningKey is the field in which the server sends reasoningText. Ollama and
	// OpenRouter use "reasoning", and llama-server and DeepSeek "reasoning_content".
	reasoningKey     string
	reasoningText    string
	reasoningDetails []json.RawMessage
	refusal          string
	finishReason     string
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

func (d *chatDecoder) readEvent(event gjson.Result) Delta {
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
		d.reasoningDetails = append(d.reasoningDetails, json.RawMessage(detail.Raw))
	}
	d.refusal += delta.Get("refusal").Str
	added := Delta{Text: delta.Get("content").Str}
	for _, key := range []string{"reasoning", "reasoning_content"} {
		if text := delta.Get(key).Str; text != "" {
			d.reasoningKey = key
			added.Reasoning = text
		}
	}
	d.reasoningText += added.Reasoning
	d.reply.Text += added.Text
	return added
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
	call.Arguments += fragment.Get("function.arguments").String()
}

func (d *chatDecoder) finish() (Reply, bool) {
	reply := d.reply
	reply.Stop = d.stop()
	reply.StopDetail = d.refusal
	reasoning := object{}
	if d.reasoningText != "" {
		reasoning[d.reasoningKey] = d.reasoningText
	}
	if d.reasoningDetails != nil {
		reasoning["reasoning_details"] = d.reasoningDetails
	}
	if encoded, err := json.Marshal(reasoning); err == nil {
		reply.native = []json.RawMessage{encoded}
	}
	return reply, d.finishReason != ""
}

// stop takes an unknown reason for a normal end, since servers have their own words for that, such as "eos".
func (d *chatDecoder) stop() Stop {
	switch {
	case d.refusal != "":
		return Refused
	case d.finishReason == "length":
		return Truncated
	case d.finishReason == "content_filter":
		return Filtered
	case d.finishReason == "model_length":
		return WindowFull
	case d.finishReason == "error":
		return Aborted
	}
	return Finished
}
