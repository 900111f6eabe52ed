package fake

import (
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// This file has the model's -turns, whose lines answer one request each, whatever the request holds:
//
//	TOOL ARGUMENTS    a call, as in a script
//	say TEXT          a text, in which \n and other escapes of Go are read
//	fill COUNT TEXT   a text, after a prompt that is said to have COUNT more tokens
//	ENDING TEXT       a text that ends in one of the ways below, in a stream

// ending is a way in which a streamed reply can end.
type ending string

const (
	// hangs sends the text and some reasoning, and then nothing until the client leaves.
	hangs       ending = "hang"
	refuses     ending = "refuse"
	isFiltered  ending = "filter"
	fillsWindow ending = "window"
	// overflows and isOverloaded are errors in the middle of the stream.
	overflows    ending = "overflow"
	isOverloaded ending = "overload"
)

func (m *model) turnFromFile(request modelRequest) turn {
	text, _ := os.ReadFile(m.turnsFile) // without the file, every turn is the usual text
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if int(request.number) > len(lines) {
		return turn{}
	}
	line := strings.TrimSpace(lines[request.number-1])
	verb, rest, _ := strings.Cut(line, " ")
	switch ending(verb) {
	case "say":
		return turn{text: unescaped(rest)}
	case "fill":
		count, rest, _ := strings.Cut(rest, " ")
		extraInput, _ := strconv.Atoi(count) // a test that miswrites it fails
		return turn{text: unescaped(rest), extraInput: extraInput}
	case hangs, refuses, isFiltered, fillsWindow, overflows, isOverloaded:
		return turn{text: unescaped(rest), ending: ending(verb)}
	}
	return request.toolCall(line)
}

func unescaped(text string) string {
	if unquoted, err := strconv.Unquote(`"` + text + `"`); err == nil {
		return unquoted
	}
	return text
}

// endedAs replaces the events that end a reply's stream.
func (r reply) endedAs(how ending, route string) reply {
	if how == "" {
		return r
	}
	if how == hangs {
		r.endsWithDone = false
	}
	switch route {
	case "messages":
		r.events = append(r.events[:len(r.events)-2], anthropicEnding(how)...)
	case "completions":
		r.events[1]["choices"].([]object)[0]["finish_reason"] = nil
		r.events = append(r.events, chatEnding(how))
	case "responses":
		r.events[len(r.events)-1] = responsesEnding(how, r.whole)
	}
	return r
}

// reasoningText is what a model that hangs is thinking.
const reasoningText = "Weighing the options"

func anthropicEnding(how ending) []object {
	stop := func(fields object) []object { return []object{{"type": "message_delta", "delta": fields}} }
	failure := func(kind, message string) []object {
		return []object{{"type": "error", "error": object{"type": kind, "message": message}}}
	}
	switch how {
	case refuses, isFiltered:
		return stop(object{"stop_reason": "refusal", "stop_details": object{"explanation": "It is against policy."}})
	case fillsWindow:
		return stop(object{"stop_reason": "model_context_window_exceeded"})
	case overflows:
		return failure("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum")
	case isOverloaded:
		return failure("overloaded_error", "Overloaded")
	}
	thinking := object{"type": "thinking", "thinking": reasoningText}
	return []object{{"type": "content_block_start", "index": 1, "content_block": thinking}}
}

func chatEnding(how ending) object {
	choice := func(fields object) object { return object{"choices": []object{fields}} }
	switch how {
	case refuses:
		return choice(object{"delta": object{"refusal": "It is against policy."}, "finish_reason": "stop"})
	case isFiltered:
		return choice(object{"delta": object{}, "finish_reason": "content_filter"})
	case fillsWindow, overflows, isOverloaded:
		return object{"error": openAIError(how)}
	}
	return choice(object{"delta": object{"reasoning": reasoningText}})
}

func responsesEnding(how ending, whole object) object {
	end := func(kind string, fields object) object {
		return object{"type": kind, "response": withFields(whole, fields)}
	}
	switch how {
	case refuses:
		content := []object{{"type": "refusal", "refusal": "It is against policy."}}
		return end("response.completed", object{"output": []object{{"type": "message", "content": content}}})
	case isFiltered:
		details := object{"reason": "content_filter"}
		return end("response.incomplete", object{"status": "incomplete", "incomplete_details": details})
	case fillsWindow, overflows, isOverloaded:
		return end("response.failed", object{"status": "failed", "error": openAIError(how)})
	}
	return object{"type": "response.reasoning_summary_text.delta", "delta": reasoningText}
}

func openAIError(how ending) object {
	if how == isOverloaded {
		return object{"code": "server_error", "message": "Overloaded"}
	}
	return object{"code": "context_length_exceeded", "message": "Your input is too long."}
}

// serviceAnswer answers a request that asks for no reply: a list of models, embeddings, or Ollama's running models.
func serviceAnswer(request modelRequest) (answer object, isServed bool) {
	switch request.route {
	case "ps":
		return object{"models": []object{{"name": "small:latest", "context_length": 4096}}}, true
	case "models":
		return object{"data": []object{{"id": "unheard-of"}, {"id": "claude-haiku-4-5"}}}, true
	case "embeddings":
		var data []object
		for _, text := range gjson.GetBytes(request.body, "input").Array() {
			data = append(data, object{"embedding": embeddingOf(text.Str)})
		}
		return object{"data": data, "usage": object{"prompt_tokens": uncachedTokens}}, true
	}
	return nil, false
}

// embeddingOf knows one pair of words that mean the same, so that a test can tell it from a search by words.
func embeddingOf(text string) []float64 {
	if strings.Contains(text, "deploy") || strings.Contains(text, "release") {
		return []float64{1, 0}
	}
	return []float64{0, 1}
}
