package llm

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// origin is all that a model's reasoning is valid under. No other model can read it, and
// Anthropic refuses it in a request whose system prompt or tools are not those that it was made with.
type origin struct {
	model string
	api   *api
	// preamble is a hash of the system prompt and the tools.
	preamble [sha256.Size]byte
}

func (c *Client) originOf(request Request) origin {
	preamble := fmt.Appendf(nil, "%q %q", request.System, request.Tools)
	return origin{model: c.model, api: c.api, preamble: sha256.Sum256(preamble)}
}

// unseenImageNote stands in a message for its pictures, where the model takes none.
const unseenImageNote = "\n[A picture was attached here, which this model cannot see.]"

// history returns a request's messages as this client's server can take them, whoever wrote them.
func (c *Client) history(request Request) []Message {
	current := c.originOf(request)
	var history []Message
	for position, message := range request.Messages {
		if message.origin != current {
			message = message.WithoutReasoning().withPortableIDs(position)
		}
		if c.refusesImages && message.Images != nil {
			message.Images = nil
			message.Text += unseenImageNote
		}
		history = appendMessage(history, message)
	}
	return history
}

// appendMessage leaves out an empty reply, and joins a person's messages that follow each other.
// Some servers refuse either.
func appendMessage(history []Message, message Message) []Message {
	if message.Role == Assistant && message.Text == "" && len(message.Calls) == 0 {
		return history
	}
	last := len(history) - 1
	if message.Role != User || last < 0 || history[last].Role != User {
		return append(history, message)
	}
	history[last].Text += "\n\n" + message.Text
	history[last].Images = slices.Concat(history[last].Images, message.Images)
	return history
}

// withPortableIDs gives the calls of the message at a position ids that every provider accepts.
// Each has its own rules for an id's length and characters, and wants none to occur twice.
func (m Message) withPortableIDs(position int) Message {
	m.Calls = slices.Clone(m.Calls)
	for i := range m.Calls {
		m.Calls[i].ID = fmt.Sprintf("call_%d_%d", position, i)
	}
	return m
}

func hasImages(messages []Message) bool {
	return slices.ContainsFunc(messages, func(message Message) bool { return message.Images != nil })
}
