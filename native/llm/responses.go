package llm

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// encodeResponses returns the body of a request to the Responses API.
func encodeResponses(client *Client, request Request) object {
	input := []any{object{"role": "user", "content": request.Prompt}}
	for _, turn := range request.Turns {
		input = append(input, encodeResponsesTurn(turn, client.ownReasoning(turn))...)
	}
	body := object{"model": client.model, "store": false, "max_output_tokens": request.MaxTokens, "input": input}
	if request.System != "" {
		body["instructions"] = request.System
		// The server stores nothing, so the client must get the model's reasoning in order to send it back.
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if request.Effort != "" {
		body["reasoning"] = object{"effort": request.Effort}
	}
	setTools(body, request.Tools, func(tool Tool) object {
		return object{
			"type":        "function",
			"name":        tool.Name,
			"description": tool.Description,
			"parameters":  tool.Schema,
			"strict":      false,
		}
	})
	return body
}

// encodeResponsesTurn returns the items of one turn: the reasoning, the text, the calls and then their results.
func encodeResponsesTurn(turn Turn, reasoning []any) []any {
	items := reasoning
	if turn.Text != "" {
		items = append(items, object{"role": "assistant", "content": turn.Text})
	}
	for _, call := range turn.Calls {
		items = append(items, object{
			"type":      "function_call",
			"call_id":   call.ID,
			"name":      call.Name,
			"arguments": string(call.validArguments()),
		})
	}
	for i, call := range turn.Calls {
		items = append(items, object{
			"type":    "function_call_output",
			"call_id": call.ID,
			"output":  turn.Results[i].Text,
		})
	}
	return items
}

// responsesDecoder decodes a reply from the Responses API.
type responsesDecoder struct {
	// items are the parts of the output: messages, tool calls and reasoning.
	items []gjson.Result
	// response is the final response object. It does not exist until the reply has ended.
	response gjson.Result
}

func (d *responsesDecoder) readBody(body gjson.Result) {
	// At the end of a stream the output may be empty, and then the items that were streamed stand.
	if output := body.Get("output").Array(); len(output) > 0 {
		d.items = output
	}
	d.response = body
}

func (d *responsesDecoder) readEvent(event gjson.Result) string {
	switch event.Get("type").Str {
	case "response.output_text.delta":
		return event.Get("delta").Str
	case "response.output_item.done":
		d.items = append(d.items, event.Get("item"))
	case "response.completed", "response.incomplete":
		d.readBody(event.Get("response"))
	}
	return ""
}

func (d *responsesDecoder) finish() (Reply, bool) {
	status := d.response.Get("status").Str
	reply := Reply{
		Tokens:    openAITokens(d.response.Get("usage"), "input_tokens", "output_tokens"),
		Truncated: status == "incomplete",
	}
	for _, item := range d.items {
		switch item.Get("type").Str {
		case "function_call":
			reply.Calls = append(reply.Calls, ToolCall{
				ID:        item.Get("call_id").Str,
				Name:      item.Get("name").Str,
				Arguments: json.RawMessage(item.Get("arguments").Str),
			})
		case "reasoning":
			// Without its encrypted content, a server that stores nothing could not take the item back.
			if item.Get("encrypted_content").Str != "" {
				reply.reasoning = append(reply.reasoning, json.RawMessage(item.Raw))
			}
		}
		for _, text := range item.Get(`content.#(type=="output_text")#.text`).Array() {
			reply.Text += text.Str
		}
	}
	hasOutput := len(d.items) > 0 || d.response.Get("output").IsArray()
	return reply, d.response.Exists() && status != "failed" && hasOutput
}
