package fake

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"unicode/utf8"
)

// The usage that every reply reports.
const (
	uncachedTokens = 100
	cachedTokens   = 300
	promptTokens   = uncachedTokens + cachedTokens
	outputTokens   = 50
	totalTokens    = promptTokens + outputTokens
)

// replyText is the text of every turn that is not a tool call.
const replyText = "All done."

// reply is a turn in the format of one API.
type reply struct {
	// whole is the body when the request does not stream.
	whole object
	// events are the server-sent events when it does.
	events []object
	// endsWithDone is set for an API whose stream ends with "data: [DONE]".
	endsWithDone bool
}

// encoderFor returns the encoder for the API that a route belongs to, or nil.
func encoderFor(route string) func(turn) reply {
	// A route of Gemini's is "MODEL:METHOD".
	if _, method, ok := strings.Cut(route, ":"); ok {
		route = method
	}
	switch route {
	case "messages":
		return anthropicReply
	case "completions":
		return chatCompletionsReply
	case "responses":
		return responsesReply
	case "generateContent", "streamGenerateContent":
		return geminiReply
	default:
		return nil
	}
}

func (r reply) writeWhole(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(r.whole)
}

func (r reply) writeStream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range r.events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	if r.endsWithDone {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// withFields returns a copy of base in which fields are added or replaced.
func withFields(base, fields object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, fields)
	return merged
}

// splitInHalf cuts text in two, so that a client has to join the pieces of a stream.
func splitInHalf(text string) (first, second string) {
	middle := len(text) / 2
	for middle > 0 && !utf8.RuneStart(text[middle]) {
		middle--
	}
	return text[:middle], text[middle:]
}

// anthropicReply encodes a turn for Anthropic's Messages API.
func anthropicReply(t turn) reply {
	block := object{"type": "text", "text": t.replyText()}
	emptyBlock := withFields(block, object{"text": ""})
	first, second := splitInHalf(t.replyText())
	delta := func(piece string) object { return object{"type": "text_delta", "text": piece} }
	stopReason := "end_turn"
	if t.isToolCall() {
		block = object{"type": "tool_use", "id": "toolu_" + t.id, "name": t.toolName, "input": t.arguments}
		emptyBlock = withFields(block, object{"input": object{}})
		first, second = splitInHalf(string(t.arguments))
		delta = func(piece string) object { return object{"type": "input_json_delta", "partial_json": piece} }
		stopReason = "tool_use"
	}
	finalUsage := withFields(object{"output_tokens": outputTokens}, t.usage)
	promptUsage := object{"input_tokens": uncachedTokens + t.extraInput, "cache_read_input_tokens": cachedTokens}
	whole := object{
		"id":          "msg_" + t.id,
		"type":        "message",
		"role":        "assistant",
		"model":       t.model,
		"content":     []object{block},
		"stop_reason": stopReason,
		"usage":       withFields(promptUsage, finalUsage),
	}
	events := []object{
		{"type": "message_start", "message": withFields(whole, object{"content": []object{}, "stop_reason": nil})},
		{"type": "content_block_start", "index": 0, "content_block": emptyBlock},
		{"type": "content_block_delta", "index": 0, "delta": delta(first)},
		{"type": "content_block_delta", "index": 0, "delta": delta(second)},
		{"type": "content_block_stop", "index": 0},
		{
			"type":  "message_delta",
			"delta": object{"stop_reason": stopReason},
			"usage": finalUsage,
		},
		{"type": "message_stop"},
	}
	return reply{whole: whole, events: events}
}

// chatCompletionsReply encodes a turn for OpenAI's Chat Completions API.
func chatCompletionsReply(t turn) reply {
	message := object{"role": "assistant", "content": t.replyText()}
	first, second := splitInHalf(t.replyText())
	firstDelta := object{"content": first}
	secondDelta := object{"content": second}
	finishReason := "stop"
	if t.isToolCall() {
		message = object{"role": "assistant", "content": nil, "tool_calls": chatToolCalls(t, string(t.arguments))}
		first, second = splitInHalf(string(t.arguments))
		firstDelta = object{"tool_calls": chatToolCalls(t, first)}
		secondDelta = object{"tool_calls": []object{{"index": 0, "function": object{"arguments": second}}}}
		finishReason = "tool_calls"
	}
	usage := object{
		"prompt_tokens":         promptTokens + t.extraInput,
		"prompt_tokens_details": object{"cached_tokens": cachedTokens},
		"completion_tokens":     outputTokens,
	}
	return reply{
		whole: object{"choices": []object{{"message": message, "finish_reason": finishReason}}, "usage": usage},
		events: []object{
			{"choices": []object{{"delta": firstDelta}}},
			{"choices": []object{{"delta": secondDelta, "finish_reason": finishReason}}},
			{"choices": []object{}, "usage": usage},
		},
		endsWithDone: true,
	}
}

func chatToolCalls(t turn, arguments string) []object {
	return []object{{
		"index":    0,
		"id":       "call_" + t.id,
		"type":     "function",
		"function": object{"name": t.toolName, "arguments": arguments},
	}}
}

// responsesReply encodes a turn for OpenAI's Responses API, with a reasoning item before it.
func responsesReply(t turn) reply {
	reasoning := object{
		"type":              "reasoning",
		"id":                "rs_" + t.id,
		"summary":           []object{},
		"encrypted_content": "thought-of-" + t.model,
	}
	item := responsesItem(t)
	whole := object{
		"id":     "resp_" + t.id,
		"status": "completed",
		"output": []object{reasoning, item},
		"usage": object{
			"input_tokens":         promptTokens + t.extraInput,
			"input_tokens_details": object{"cached_tokens": cachedTokens},
			"output_tokens":        outputTokens,
			"total_tokens":         totalTokens,
		},
	}
	events := []object{
		{"type": "response.created", "response": object{"id": whole["id"]}},
		{"type": "response.output_item.done", "item": reasoning},
	}
	if !t.isToolCall() {
		first, second := splitInHalf(t.replyText())
		events = append(events,
			object{"type": "response.output_item.added", "item": withFields(item, object{"content": []object{}})},
			object{"type": "response.output_text.delta", "delta": first},
			object{"type": "response.output_text.delta", "delta": second},
		)
	}
	events = append(events,
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": whole},
	)
	return reply{whole: whole, events: events}
}

func responsesItem(t turn) object {
	if !t.isToolCall() {
		return object{
			"type":    "message",
			"id":      "msg_" + t.id,
			"role":    "assistant",
			"content": []object{{"type": "output_text", "text": t.replyText()}},
		}
	}
	item := object{
		"type":      "function_call",
		"call_id":   "call_" + t.id,
		"name":      t.toolName,
		"arguments": string(t.arguments),
	}
	if t.isFreeform {
		item["type"] = "custom_tool_call"
		item["input"] = t.arguments
		delete(item, "arguments")
	}
	if t.namespace != "" {
		item["namespace"] = t.namespace
	}
	return item
}

// geminiReply encodes a turn for Gemini's API. Its stream is the whole reply as one event.
func geminiReply(t turn) reply {
	part := object{"text": replyText}
	if t.isToolCall() {
		part = object{"functionCall": object{"name": t.toolName, "args": t.arguments}}
	}
	whole := object{
		"candidates": []object{{
			"content":      object{"role": "model", "parts": []object{part}},
			"finishReason": "STOP",
		}},
		"usageMetadata": object{
			"promptTokenCount":        promptTokens,
			"cachedContentTokenCount": cachedTokens,
			"candidatesTokenCount":    outputTokens,
			"totalTokenCount":         totalTokens,
		},
	}
	return reply{whole: whole, events: []object{whole}}
}
