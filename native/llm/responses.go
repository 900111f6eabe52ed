package llm

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// encodeResponses returns the body of a request to the Responses API.
func encodeResponses(client *Client, request Request) object {
	var input []any
	for _, message := range client.history(request) {
		if message.Role == User {
			input = append(input, object{"role": "user", "content": encodeResponsesPrompt(message)})
		} else {
			input = append(input, encodeResponsesReply(message)...)
		}
	}
	body := object{"model": client.model, "store": false, "max_output_tokens": request.MaxTokens, "input": input}
	if request.System != "" {
		body["instructions"] = request.System
		// The server stores nothing, so the client must get the model's reasoning in order to send it back.
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	reasoning := object{}
	if request.Effort != "" {
		reasoning["effort"] = request.Effort
	}
	if request.OnDelta != nil && request.Effort != "none" {
		reasoning["summary"] = "auto"
	}
	if len(reasoning) > 0 {
		body["reasoning"] = reasoning
	}
	client.setCacheKey(body, request)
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

func encodeResponsesPrompt(message Message) any {
	if message.Images == nil {
		return message.Text
	}
	content := []object{{"type": "input_text", "text": message.Text}}
	for _, image := range message.Images {
		content = append(content, object{"type": "input_image", "detail": "auto", "image_url": image.dataURL()})
	}
	return content
}

// encodeResponsesReply returns the items of one reply: the reasoning, the text, the calls and then their results.
func encodeResponsesReply(message Message) []any {
	var items []any
	for _, reasoning := range message.native {
		items = append(items, reasoning)
	}
	if message.Text != "" {
		items = append(items, object{"role": "assistant", "content": message.Text})
	}
	for _, call := range message.Calls {
		items = append(items, object{
			"type":      "function_call",
			"call_id":   call.ID,
			"name":      call.Name,
			"arguments": call.validArguments(),
		})
	}
	for _, call := range message.Calls {
		items = append(items, object{"type": "function_call_output", "call_id": call.ID, "output": call.Result.Text})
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

func (d *responsesDecoder) readEvent(event gjson.Result) Delta {
	switch event.Get("type").Str {
	case "response.output_text.delta":
		return Delta{Text: event.Get("delta").Str}
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		return Delta{Reasoning: event.Get("delta").Str}
	case "response.reasoning_summary_part.done":
		return Delta{Reasoning: "\n"}
	case "response.output_item.done":
		d.items = append(d.items, event.Get("item"))
	case "response.completed", "response.incomplete":
		d.readBody(event.Get("response"))
	}
	return Delta{}
}

func (d *responsesDecoder) finish() (Reply, bool) {
	status := d.response.Get("status").Str
	reply := Reply{Tokens: openAITokens(d.response.Get("usage"), "input_tokens", "output_tokens"), Stop: d.stop()}
	for _, item := range d.items {
		switch item.Get("type").Str {
		case "function_call":
			reply.Calls = append(reply.Calls, ToolCall{
				ID:        item.Get("call_id").Str,
				Name:      item.Get("name").Str,
				Arguments: item.Get("arguments").Str,
			})
		case "reasoning":
			// Without its encrypted content, a server that stores nothing could not take the item back.
			if item.Get("encrypted_content").Str != "" {
				reply.native = append(reply.native, json.RawMessage(item.Raw))
			}
		}
		for _, text := range item.Get(`content.#(type=="output_text")#.text`).Array() {
			reply.Text += text.Str
		}
		for _, refusal := range item.Get(`content.#(type=="refusal")#.refusal`).Array() {
			reply.Stop = Refused
			reply.StopDetail += refusal.Str
		}
	}
	hasOutput := len(d.items) > 0 || d.response.Get("output").IsArray()
	return reply, d.response.Exists() && status != "failed" && hasOutput
}

func (d *responsesDecoder) stop() Stop {
	switch d.response.Get("status").Str {
	case "cancelled":
		return Aborted
	case "incomplete":
		if d.response.Get("incomplete_details.reason").Str == "content_filter" {
			return Filtered
		}
		return Truncated
	}
	return Finished
}
