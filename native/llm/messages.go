package llm

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"ambit/core/ledger"
)

// fallbackBeta is the beta under which Anthropic has another model answer a request that the first declines.
const fallbackBeta = "server-side-fallback-2026-07-01"

// encodeMessages returns the body of a request to the Messages API.
func encodeMessages(client *Client, request Request) object {
	var messages []object
	for _, message := range client.history(request) {
		if message.Role == User {
			messages = append(messages, object{"role": "user", "content": encodeMessagesPrompt(message)})
		} else {
			messages = append(messages, encodeMessagesReply(message)...)
		}
	}
	body := object{"model": client.model, "max_tokens": request.MaxTokens, "messages": messages}
	// A request with no system prompt is a test call, which needs none of these.
	if request.System != "" {
		body["system"] = request.System
		body["cache_control"] = object{"type": "ephemeral"}
		body["fallbacks"] = "default"
		if request.Effort != "none" {
			body["thinking"] = object{"type": "adaptive", "display": "summarized"}
		}
	}
	switch request.Effort {
	case "", "none":
	case "minimal":
		body["output_config"] = object{"effort": "low"} // this API has none lower
	default:
		body["output_config"] = object{"effort": request.Effort}
	}
	setTools(body, request.Tools, func(tool Tool) object {
		return object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema}
	})
	return body
}

func encodeMessagesPrompt(message Message) any {
	if message.Images == nil {
		return message.Text
	}
	var content []object
	for _, image := range message.Images {
		source := object{"type": "base64", "media_type": image.MediaType, "data": image.base64()}
		content = append(content, object{"type": "image", "source": source})
	}
	return append(content, textBlock(message.Text))
}

// encodeMessagesReply returns the assistant's message, and a user message with the results of its calls.
func encodeMessagesReply(message Message) []object {
	var content, results []object
	if message.Text != "" {
		content = append(content, textBlock(message.Text))
	}
	for _, call := range message.Calls {
		content = append(content, toolUseBlock(call))
		results = append(results, object{
			"type":        "tool_result",
			"tool_use_id": call.ID,
			"content":     call.Result.Text,
			"is_error":    call.Result.Failed,
		})
	}
	assistant := object{"role": "assistant", "content": content}
	if message.native != nil {
		assistant["content"] = message.native
	}
	if results == nil {
		return []object{assistant}
	}
	return []object{assistant, {"role": "user", "content": results}}
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func toolUseBlock(call ToolCall) object {
	input := json.RawMessage(call.validArguments())
	return object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": input}
}

// messagesDecoder decodes a reply from the Messages API.
type messagesDecoder struct {
	blocks []*contentBlock
	tokens ledger.Tokens
	// iterations lists the attempts of each model that worked on the request.
	iterations  []gjson.Result
	stopReason  string
	explanation string
}

// contentBlock is one part of a reply: a text, a tool call or some reasoning.
type contentBlock struct {
	// start is the block as it first arrived. In a stream, later events add to the fields below.
	start     gjson.Result
	text      string
	thinking  string
	signature string
	inputJSON string
}

func (d *messagesDecoder) readBody(body gjson.Result) {
	content := body.Get("content")
	if !content.IsArray() {
		return
	}
	for _, block := range content.Array() {
		d.startBlock(block)
	}
	d.readUsage(body.Get("usage"))
	d.readStop(body)
	d.stopReason = cmp.Or(d.stopReason, "end_turn")
}

func (d *messagesDecoder) readEvent(event gjson.Result) Delta {
	switch event.Get("type").Str {
	case "message_start":
		d.readUsage(event.Get("message.usage"))
	case "content_block_start":
		return d.startBlock(event.Get("content_block"))
	case "content_block_delta":
		return d.extendBlock(int(event.Get("index").Int()), event.Get("delta"))
	case "message_delta":
		d.readUsage(event.Get("usage"))
		d.readStop(event.Get("delta"))
	}
	return Delta{}
}

func (d *messagesDecoder) readStop(fields gjson.Result) {
	d.stopReason = fields.Get("stop_reason").Str
	d.explanation = fields.Get("stop_details.explanation").Str
}

// readUsage keeps the earlier value of any count that usage leaves out.
func (d *messagesDecoder) readUsage(usage gjson.Result) {
	d.tokens = anthropicTokens(usage, d.tokens)
	if iterations := usage.Get("iterations"); iterations.IsArray() {
		d.iterations = iterations.Array()
	}
}

// anthropicTokens reads a usage object, and takes from earlier each count that it leaves out.
func anthropicTokens(usage gjson.Result, earlier ledger.Tokens) ledger.Tokens {
	return ledger.Tokens{
		Input:      cmp.Or(usage.Get("input_tokens").Int(), earlier.Input),
		Output:     cmp.Or(usage.Get("output_tokens").Int(), earlier.Output),
		CacheRead:  cmp.Or(usage.Get("cache_read_input_tokens").Int(), earlier.CacheRead),
		CacheWrite: cmp.Or(usage.Get("cache_creation_input_tokens").Int(), earlier.CacheWrite),
	}
}

func (d *messagesDecoder) startBlock(start gjson.Result) Delta {
	block := &contentBlock{
		start:     start,
		text:      start.Get("text").Str,
		thinking:  start.Get("thinking").Str,
		signature: start.Get("signature").Str,
	}
	d.blocks = append(d.blocks, block)
	return Delta{Text: block.text, Reasoning: block.thinking}
}

// extendBlock adds a delta to the block at index.
func (d *messagesDecoder) extendBlock(index int, delta gjson.Result) Delta {
	if index < 0 || index >= len(d.blocks) {
		return Delta{}
	}
	added := Delta{Text: delta.Get("text").Str, Reasoning: delta.Get("thinking").Str}
	block := d.blocks[index]
	block.text += added.Text
	block.thinking += added.Reasoning
	block.signature += delta.Get("signature").Str
	block.inputJSON += delta.Get("partial_json").Str
	return added
}

func (d *messagesDecoder) finish() (Reply, bool) {
	reply := Reply{Tokens: d.tokens}
	d.addStop(&reply)
	d.addAttempts(&reply)
	for _, block := range d.standingBlocks() {
		block.addTo(&reply.Message)
	}
	return reply, d.stopReason != ""
}

func (d *messagesDecoder) addStop(reply *Reply) {
	switch d.stopReason {
	case "end_turn", "tool_use", "stop_sequence":
		reply.Stop = Finished
	case "max_tokens":
		reply.Stop = Truncated
	case "model_context_window_exceeded":
		reply.Stop = WindowFull
	case "refusal":
		reply.Stop = Refused
		reply.StopDetail = d.explanation
	default:
		reply.Stop = Aborted
		reply.StopDetail = d.stopReason
	}
}

// addAttempts notes the models that took part, if a fallback model answered. An attempt
// that was declined before any output is left out, since it is mostly not billed.
func (d *messagesDecoder) addAttempts(reply *Reply) {
	last := len(d.iterations) - 1
	if last < 0 || d.iterations[last].Get("type").Str != "fallback_message" {
		return
	}
	reply.AnsweredBy = d.iterations[last].Get("model").Str
	reply.Tokens = anthropicTokens(d.iterations[last], ledger.Tokens{})
	for _, iteration := range d.iterations[:last] {
		attempt := Attempt{Model: iteration.Get("model").Str, Tokens: anthropicTokens(iteration, ledger.Tokens{})}
		if attempt.Output > 0 {
			reply.Declined = append(reply.Declined, attempt)
		}
	}
}

// standingBlocks leaves out the reasoning and the calls of each model that declined. Its text stands.
func (d *messagesDecoder) standingBlocks() []*contentBlock {
	var standing []*contentBlock
	for _, block := range d.blocks {
		if block.kind() == "fallback" {
			standing = slices.DeleteFunc(standing, func(earlier *contentBlock) bool {
				return earlier.kind() != "text" && earlier.kind() != "fallback"
			})
		}
		standing = append(standing, block)
	}
	return standing
}

func (b *contentBlock) kind() string { return b.start.Get("type").Str }

// addTo adds the block to a message. The API wants all blocks back in their order, so each is also kept whole.
func (b *contentBlock) addTo(message *Message) {
	var whole any = json.RawMessage(b.start.Raw)
	switch b.kind() {
	case "text":
		if b.text == "" {
			return // the API refuses an empty text
		}
		message.Text += b.text
		whole = textBlock(b.text)
	case "tool_use":
		call := ToolCall{
			ID:        b.start.Get("id").Str,
			Name:      b.start.Get("name").Str,
			Arguments: cmp.Or(b.inputJSON, b.start.Get("input").Raw),
		}
		message.Calls = append(message.Calls, call)
		whole = toolUseBlock(call)
	case "thinking":
		whole = object{"type": "thinking", "thinking": b.thinking, "signature": b.signature}
	}
	if encoded, err := json.Marshal(whole); err == nil {
		message.native = append(message.native, encoded)
	}
}
