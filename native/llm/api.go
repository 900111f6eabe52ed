package llm

import "github.com/tidwall/gjson"

// api is one of the three formats in which a model can be called.
type api struct {
	// path follows the base URL.
	path       string
	encode     func(*Client, Request) object
	newDecoder func() decoder
}

var (
	messagesAPI = &api{
		path:       "/v1/messages",
		encode:     encodeMessages,
		newDecoder: func() decoder { return &messagesDecoder{} },
	}
	chatAPI = &api{
		path:       "/chat/completions",
		encode:     encodeChat,
		newDecoder: func() decoder { return &chatDecoder{callAtIndex: map[int64]int{}} },
	}
	responsesAPI = &api{
		path:       "/responses",
		encode:     encodeResponses,
		newDecoder: func() decoder { return &responsesDecoder{} },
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
	// readEvent reads one event of a stream, and returns the text that it adds to the reply.
	readEvent(event gjson.Result) string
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
