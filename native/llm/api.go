package llm

import (
	"strings"

	"github.com/tidwall/gjson"
)

// api is one of the three formats in which a model can be called.
type api struct {
	// path is as Client.endpoint takes it.
	path       string
	encode     func(*Client, Request) object
	newDecoder func() decoder
	// droppableOptions are the keys that a request can do without. "a.b" is the key
	// b of the object under a. Of two that a refusal blames, the earlier is dropped first.
	droppableOptions []string
}

var (
	messagesAPI = &api{
		path:       "/v1/messages",
		encode:     encodeMessages,
		newDecoder: func() decoder { return &messagesDecoder{} },

		droppableOptions: []string{"fallbacks", "cache_control", "thinking.display", "thinking", "output_config"},
	}
	chatAPI = &api{
		path:       "chat/completions",
		encode:     encodeChat,
		newDecoder: func() decoder { return &chatDecoder{callAtIndex: map[int64]int{}} },

		droppableOptions: []string{
			"max_tokens", "max_completion_tokens", "reasoning_effort", "prompt_cache_key", "store", "stream_options",
		},
	}
	responsesAPI = &api{
		path:       "responses",
		encode:     encodeResponses,
		newDecoder: func() decoder { return &responsesDecoder{} },

		// Responses stores a conversation unless it is told not to, so here "store" is never dropped.
		droppableOptions: []string{
			"max_output_tokens", "reasoning.summary", "reasoning", "include", "prompt_cache_key",
		},
	}
)

// apiNamed returns the API that a setting names, or nil.
func apiNamed(name string) *api {
	switch name {
	case "messages":
		return messagesAPI
	case "chat":
		return chatAPI
	case "responses":
		return responsesAPI
	}
	return nil
}

// decoder builds one reply, either from a whole body or from a stream of events.
type decoder interface {
	// readBody reads a response that was not streamed.
	readBody(body gjson.Result)
	// readEvent reads one event of a stream, and returns what it adds to the reply.
	readEvent(event gjson.Result) Delta
	// finish returns the reply. ok is false if there was none, or if it broke off.
	finish() (reply Reply, ok bool)
}

// object is a JSON object in the body of a request.
type object = map[string]any

// setTools adds the tools to a request's body. It leaves out an empty list, which some servers refuse.
func setTools(body object, tools []Tool, encode func(Tool) object) {
	if len(tools) == 0 {
		return
	}
	encoded := make([]object, len(tools))
	for i, tool := range tools {
		encoded[i] = encode(tool)
	}
	body["tools"] = encoded
}

// hasOption reports whether a body has one of an API's droppableOptions.
func hasOption(body object, option string) bool {
	key, innerKey, isNested := strings.Cut(option, ".")
	if isNested {
		inner, _ := body[key].(object)
		return hasOption(inner, innerKey)
	}
	_, has := body[key]
	return has
}

// dropOption removes one of an API's droppableOptions from a body, with any object that this leaves empty.
func dropOption(body object, option string) {
	key, innerKey, isNested := strings.Cut(option, ".")
	inner, _ := body[key].(object)
	delete(inner, innerKey)
	if !isNested || len(inner) == 0 {
		delete(body, key)
	}
}
