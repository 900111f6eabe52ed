package llm

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"ambit/core/ledger"
)

// encodeMessages returns the body of a request to the Messages API.
func encodeMessages(client *Client, request Request) object {
	messages := []object{{"role": "user", "content": request.Prompt}}
	for _, turn := range request.Turns {
		messages = append(messages, encodeMessagesTurn(turn, client.ownReasoning(turn))...)
	}
	body := object{"model": client.model, "max_tokens": request.MaxTokens, "messages": messages}
	if request.System != "" {
		body["system"] = request.System
		body["cache_control"] = object{"type": "ephemeral"}
	}
	if request.Effort != "" && request.Effort != "none" {
		body["thinking"] = object{"type": "adaptive"}
		body["output_config"] = object{"effort": request.Effort}
	}
	setTools(body, request.Tools, func(tool Tool) object {
		return object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema}
	})
	return body
}

// encodeMessagesTurn returns the assistant's message, and a user message with the results of its calls.
func encodeMessagesTurn(turn Turn, reasoning []any) []object {
	content := reasoning
	if turn.Text != "" {
		content = append(content, object{"type": "text", "text": turn.Text})
	}
	var results []object
	for i, call := range turn.Calls {
		content = append(content, object{
			"type":  "tool_use",
			"id":    call.ID,
			"name":  call.Name,
			"input": call.validArguments(),
		})
		results = append(results, object{
			"type":        "tool_result",
			"tool_use_id": call.ID,
			"content":     turn.Results[i].Text,
			"is_error":    turn.Results[i].Failed,
		})
	}
	return []object{
		{"role": "assistant", "content": content},
		{"role": "user", "content": results},
	}
}

// messagesDecoder decodes a reply from the Messages API.
type messagesDecoder struct {
	blocks     []*contentBlock
	tokens     ledger.Tokens
	stopReason string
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
	d.stopReason = cmp.Or(body.Get("stop_reason").Str, "end_turn")
}

func (d *messagesDecoder) readEvent(event gjson.Result) string {
	switch event.Get("type").Str {
	case "message_start":
		d.readUsage(event.Get("message.usage"))
	case "content_block_start":
		return d.startBlock(event.Get("content_block"))
	case "content_block_delta":
		return d.extendBlock(int(event.Get("index").Int()), event.Get("delta"))
	case "message_delta":
		d.readUsage(event.Get("usage"))
		d.stopReason = event.Get("delta.stop_reason").Str
	}
	return ""
}

// readUsage keeps the earlier value of any count that usage leaves out.
func (d *messagesDecoder) readUsage(usage gjson.Result) {
	d.tokens.Input = cmp.Or(usage.Get("input_tokens").Int(), d.tokens.Input)
	d.tokens.Output = cmp.Or(usage.Get("output_tokens").Int(), d.tokens.Output)
	d.tokens.CacheRead = cmp.Or(usage.Get("cache_read_input_tokens").Int(), d.tokens.CacheRead)
	d.tokens.CacheWrite = cmp.Or(usage.Get("cache_creation_input_tokens").Int(), d.tokens.CacheWrite)
}

// startBlock adds a block to the reply, and returns its text.
func (d *messagesDecoder) startBlock(start gjson.Result) string {
	block := &contentBlock{
		start:     start,
		text:      start.Get("text").Str,
		thinking:  start.Get("thinking").Str,
		signature: start.Get("signature").Str,
	}
	d.blocks = append(d.blocks, block)
	return block.text
}

// extendBlock adds a delta to the block at index, and returns the text that it adds.
func (d *messagesDecoder) extendBlock(index int, delta gjson.Result) string {
	if index < 0 || index >= len(d.blocks) {
		return ""
	}
	text := delta.Get("text").Str
	block := d.blocks[index]
	block.text += text
	block.thinking += delta.Get("thinking").Str
	block.signature += delta.Get("signature").Str
	block.inputJSON += delta.Get("partial_json").Str
	return text
}

func (d *messagesDecoder) finish() (Reply, bool) {
	reply := Reply{Tokens: d.tokens, Truncated: d.stopReason == "max_tokens"}
	for _, block := range d.blocks {
		reply.Text += block.text
		switch block.start.Get("type").Str {
		case "tool_use":
			reply.Calls = append(reply.Calls, ToolCall{
				ID:        block.start.Get("id").Str,
				Name:      block.start.Get("name").Str,
				Arguments: json.RawMessage(cmp.Or(block.inputJSON, block.start.Get("input").Raw)),
			})
		case "thinking":
			thinking := object{"type": "thinking", "thinking": block.thinking, "signature": block.signature}
			reply.reasoning = append(reply.reasoning, thinking)
		case "redacted_thinking":
			reply.reasoning = append(reply.reasoning, json.RawMessage(block.start.Raw))
		}
	}
	return reply, d.stopReason != ""
}
