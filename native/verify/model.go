package verify

import (
	"context"
	"encoding/json"
	"errors"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/native/llm"
)

// TryModel makes the two test calls: a plain prompt, and a request to call a tool.
func TryModel(ctx context.Context, model *probe.Model) probe.ModelObservation {
	// This leaves room for a model that reasons before it answers. Only what it uses is billed.
	const maxTokens = 1024
	ctx, cancel := context.WithTimeout(ctx, model.Timeout)
	defer cancel()
	recorder := &responseRecorder{}
	client := llm.New(NewHTTPClient(recorder), model.Vendor, model.BaseURL, model.Key, model.Name)

	plainRequest := llm.Request{Messages: []llm.Message{llm.Prompt("Reply with the word: ready")}, MaxTokens: maxTokens}
	if _, err := client.Send(ctx, plainRequest); err != nil {
		return failedReply(ctx, err, recorder.last())
	}

	const schema = `{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`
	toolRequest := llm.Request{
		Messages:  []llm.Message{llm.Prompt(`Call the ping tool with the word "ready".`)},
		MaxTokens: maxTokens,
		Tools: []llm.Tool{{
			Name:        "ping",
			Description: "Shows that a tool can be called.",
			Schema:      json.RawMessage(schema),
		}},
	}
	answer, err := client.Send(ctx, toolRequest)
	if err == nil {
		return probe.ModelObservation{CalledTool: len(answer.Calls) > 0}
	}
	reply := failedReply(ctx, err, recorder.last())
	if reply.Cause == health.Protocol || reply.Cause == health.UnknownModel {
		// The model has just replied to the first call, so what the server refuses is the tool.
		reply.Cause = ""
	}
	return reply
}

// failedReply works out why a call to a model failed.
func failedReply(ctx context.Context, err error, last responseSummary) probe.ModelObservation {
	var refusal *llm.Error
	switch {
	case last.redirectURL != "":
		return probe.ModelObservation{Cause: health.Redirected, RedirectURL: last.redirectURL}
	case errors.As(err, &refusal):
		return probe.ModelObservation{Cause: refusal.Cause(), Error: refusal.Error()}
	case ctx.Err() != nil:
		return probe.ModelObservation{Cause: health.Timeout}
	}
	return probe.ModelObservation{Cause: health.Unreachable, Error: DescribeNetworkError(err)}
}
