package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/core/tokens"
	"ambit/native/chatlog"
	"ambit/native/llm"
)

// conversation is an exchange with a model: the person's own, or a subagent's.
type conversation struct {
	// job is empty for the person's conversation.
	job      setup.Job
	messages []llm.Message
	// size is how many tokens the next request will have: the server's last count, and an estimate of what came since.
	size int
	// knownFiles has each file that the model has read or written, by its real path.
	knownFiles map[string]knownFile
}

func newConversation(job setup.Job) *conversation {
	return &conversation{job: job, knownFiles: map[string]knownFile{}}
}

// replaceMessages also forgets which files the model has seen, since it no longer sees them.
func (a *Agent) replaceMessages(c *conversation, messages []llm.Message) {
	c.messages = messages
	c.size = a.fixedSize(c) + estimateMessages(messages...)
	clear(c.knownFiles)
}

func estimateMessages(messages ...llm.Message) int {
	const tokensPerImage = 1500
	total := 0
	for _, message := range messages {
		total += tokens.Estimate(message.Text) + tokensPerImage*len(message.Images)
		for _, call := range message.Calls {
			total += tokens.Estimate(call.Arguments) + tokens.Estimate(call.Result.Text)
		}
	}
	return total
}

// addMessage appends a message, and saves it if it is part of the person's conversation.
func (a *Agent) addMessage(c *conversation, message llm.Message) {
	c.messages = append(c.messages, message)
	c.size += estimateMessages(message)
	if c == a.main {
		a.save(chatlog.Record{Message: new(a.maskForSaving(message))})
	}
}

// converse takes turns with the model until it sends a whole reply with no calls, and returns its last text.
func (a *Agent) converse(ctx context.Context, c *conversation, maxTurns int) (string, error) {
	text := ""
	for range maxTurns {
		tools := a.toolsFor(c)
		reply, err := a.nextReply(ctx, c, tools)
		if err != nil {
			return cmp.Or(reply.Text, text), err
		}
		text = reply.Text
		a.addReply(c, reply)
		if len(reply.Calls) == 0 && reply.Stop == llm.Truncated {
			return text, errors.New("the reply was cut off at its limit of tokens")
		}
		if len(reply.Calls) == 0 {
			return text, nil
		}
		if err := a.answerCalls(ctx, c, tools, reply.Calls); err != nil {
			return text, err
		}
	}
	return text, fmt.Errorf("the model took %d turns and is not done", maxTurns)
}

// unfinishedResult is the result of a call until it has a real one. It stays after an interrupt or a crash.
const unfinishedResult = "This call was interrupted. It may not have run, or only in part."

func (a *Agent) addReply(c *conversation, reply llm.Reply) {
	message := reply.Message
	// A key that a model repeats must not go on to another provider.
	message.Text = a.maskKeys(reply.Text)
	wasMasked := message.Text != reply.Text
	message.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		message.Calls[i].Arguments = maskJSON(call.Arguments, a.maskKeys)
		message.Calls[i].Result = failedResult(unfinishedResult)
		wasMasked = wasMasked || message.Calls[i].Arguments != call.Arguments
	}
	if wasMasked {
		message = message.WithoutReasoning()
	}
	a.addMessage(c, message)
	if reply.Prompt() > 0 {
		c.size = int(reply.Prompt() + reply.Output)
	}
}

// nextReply gets a reply that the conversation can go on from. It compacts
// the conversation before it overflows, and once more if it still does.
func (a *Agent) nextReply(ctx context.Context, c *conversation, tools []tool) (llm.Reply, error) {
	request := llm.Request{System: a.systemPrompt(c), CacheKey: a.Plane.Session + string(c.job)}
	for _, offered := range tools {
		request.Tools = append(request.Tools, offered.Tool)
	}
	if a.isNearlyFull(c) {
		if err := a.compact(ctx, c, ""); err != nil && !errors.Is(err, errNothingToCompact) {
			return llm.Reply{}, err
		}
	}
	reply, err := a.streamReply(ctx, c, request)
	if !errors.Is(err, errWindowFull) {
		return reply, err
	}
	if compactErr := a.compact(ctx, c, ""); compactErr != nil {
		return reply, fmt.Errorf("%w, and %w", err, compactErr)
	}
	return a.streamReply(ctx, c, request)
}

// streamReply sends the conversation. After an interrupt, the conversation keeps the text that had arrived.
func (a *Agent) streamReply(ctx context.Context, c *conversation, request llm.Request) (llm.Reply, error) {
	var arrived strings.Builder
	request.Messages = c.messages
	request.OnDelta = func(delta llm.Delta) {
		arrived.WriteString(delta.Text)
		if delta.Reasoning != "" {
			a.emit(Event{Kind: ReasoningArrived, Job: c.job, Text: delta.Reasoning})
		}
		if delta.Text != "" && c == a.main {
			a.emit(Event{Kind: TextArrived, Text: delta.Text})
		}
	}
	reply, err := a.callModel(ctx, c.job, request, c.size)
	if ctx.Err() != nil && arrived.Len() > 0 {
		a.addMessage(c, llm.Message{Role: llm.Assistant, Text: a.maskKeys(arrived.String())})
	}
	return reply, err
}
