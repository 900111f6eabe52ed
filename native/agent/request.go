package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"syscall"
	"time"

	"ambit/core/health"
	"ambit/core/setup"
	"ambit/native/llm"
	"ambit/native/verify"
)

// This file has the one way in which the agent calls a model, for whatever job.

// errWindowFull is part of the error for a request or a reply that does not fit the model's context window.
var errWindowFull = errors.New("the context window is full")

// callModel gets one reply from the model of a job, within the budgets, and records its tokens. size is about
// how many tokens the request has. A reply that was refused, filtered or broken off is an error.
func (a *Agent) callModel(ctx context.Context, job setup.Job, request llm.Request, size int) (llm.Reply, error) {
	model := a.models.forJob(job)
	if err := a.checkBudgets(ctx, model); err != nil {
		return llm.Reply{}, err
	}
	request.MaxTokens = a.replyLimit(model, size)
	a.emit(Event{Kind: Requested, Job: job, Model: model.Name()})
	start := time.Now()
	reply, err := a.sendWithRetries(ctx, model, request)
	if unavailable, ok := errors.AsType[unavailableError](err); ok && a.models.fallBackFrom(model) {
		a.warn("%s. Going on with %s.", unavailable, a.models.main.Name())
		return a.callModel(ctx, job, request, size)
	}
	if err != nil {
		return llm.Reply{}, err
	}
	if reply.AnsweredBy != "" {
		a.warn("%s answered in place of %s, which declined.", reply.AnsweredBy, model.Name())
	}
	if err := a.recordReply(ctx, model, reply); err != nil {
		return llm.Reply{}, err
	}
	a.emit(Event{
		Kind:   Replied,
		Job:    job,
		Text:   reply.Text,
		Millis: time.Since(start).Milliseconds(),
		Model:  cmp.Or(reply.AnsweredBy, model.Name()),
		Tokens: &reply.Tokens,
		Stop:   reply.Stop,
	})
	a.learnWindow(ctx, model)
	return reply, a.stopError(model, reply)
}

// stopError returns the reason why a reply is no answer, or nil.
func (a *Agent) stopError(model *Model, reply llm.Reply) error {
	detail := ""
	if reply.StopDetail != "" {
		detail = ": " + strings.TrimSuffix(reply.StopDetail, ".")
	}
	// Chat Completions has one reason for a reply that reached its own limit and one that filled the window.
	window := int64(a.windowOf(model))
	filledWindow := reply.Stop == llm.Truncated && window > 0 && reply.Prompt()+reply.Output >= window-1
	switch {
	case reply.Stop == llm.Refused:
		return fmt.Errorf("%s refused the request%s", model.Name(), detail)
	case reply.Stop == llm.Filtered:
		return fmt.Errorf("the provider's content filter ended the reply of %s", model.Name())
	case reply.Stop == llm.Aborted:
		return fmt.Errorf("the server ended the reply of %s early%s", model.Name(), detail)
	case reply.Stop == llm.WindowFull, filledWindow:
		return fmt.Errorf("%w for %s", errWindowFull, model.Name())
	}
	return nil
}

// unavailableError is for a model that is unknown or stays overloaded, so that another may do better.
type unavailableError struct{ error }

// sendWithRetries tries again while the server is overloaded.
func (a *Agent) sendWithRetries(ctx context.Context, model *Model, request llm.Request) (llm.Reply, error) {
	const maxRetries = 4
	for retries := 0; ; retries++ {
		reply, err := a.sendOnce(ctx, model, request)
		if ctx.Err() != nil {
			return reply, ctx.Err()
		}
		if err == nil {
			return reply, nil
		}
		refusal, isRefusal := asRefusal(err)
		if !isRefusal {
			return reply, fmt.Errorf("%s cannot be reached: %s", model.Name(), verify.DescribeNetworkError(err))
		}

		failure := describeRefusal(model, refusal)
		switch {
		case refusal.IsOverflow():
			model.servedWindow = cmp.Or(refusal.Window, model.servedWindow)
			return reply, fmt.Errorf("%w (%w)", errWindowFull, failure)
		case refusal.IsPassing() && retries < maxRetries:
			delay := retryDelay(refusal, retries)
			a.warn("%s. Trying again in %.1f s.", failure, delay.Seconds())
			sleep(ctx, delay)
		case refusal.IsPassing(), refusal.Cause() == health.UnknownModel:
			return reply, unavailableError{failure}
		default:
			return reply, failure
		}
	}
}

func describeRefusal(model *Model, refusal *llm.Error) error {
	if refusal.BrokeOff {
		return fmt.Errorf("%s broke off, since %s", model.Name(), refusal.Message)
	}
	answered := fmt.Sprintf("%s answered %s", model.Name(), strings.TrimSuffix(refusal.Error(), "."))
	const remedy = `/key in a chat, or "ambit chat --setup", takes one`
	switch {
	case refusal.Status != http.StatusUnauthorized:
		return errors.New(answered)
	case model.KeySource == "":
		return fmt.Errorf("%s. No key was sent; %s", answered, remedy)
	case model.isKeyFromVariable:
		return fmt.Errorf("%s. Correct the key in %s", answered, model.KeySource)
	}
	return fmt.Errorf("%s. That was %s; %s", answered, model.KeySource, remedy)
}

func (a *Agent) sendOnce(ctx context.Context, model *Model, request llm.Request) (llm.Reply, error) {
	const timeout = 15 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request.Effort = model.effort
	refusedBefore := model.client.RefusesImages()
	flush := func() {}
	if request.OnDelta != nil {
		request.OnDelta, flush = a.maskingKeys(request.OnDelta)
	}
	reply, err := model.client.Send(ctx, request)
	flush()
	if model.client.RefusesImages() && !refusedBefore {
		a.warn("%s refused a picture, so pictures are left out for it.", model.Name())
	}
	// A reply that broke off, or was interrupted, is billed all the same.
	if err != nil && reply.Total() > 0 {
		unfinished := llm.Attempt{Model: model.Name(), Tokens: reply.Tokens}
		if recordErr := a.recordTokens(ctx, unfinished, model.IsHosted()); recordErr != nil {
			a.warn("The tokens of an unfinished reply were not recorded: %s.", recordErr)
		}
	}
	return reply, err
}

// asRefusal returns the server's refusal that err holds. A connection that broke off counts
// as a bad gateway, so that the request is tried again.
func asRefusal(err error) (*llm.Error, bool) {
	brokeOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
	if brokeOff {
		return &llm.Error{Status: http.StatusBadGateway, Message: "its connection was lost", BrokeOff: true}, true
	}
	return errors.AsType[*llm.Error](err)
}

// retryDelay is the delay that the server asks for, or else one that doubles with each retry.
func retryDelay(refusal *llm.Error, retries int) time.Duration {
	const (
		firstDelay = 500 * time.Millisecond
		maxDelay   = time.Minute
	)
	if refusal.RetryAfter != nil {
		return min(*refusal.RetryAfter, maxDelay)
	}
	jitter := rand.N(firstDelay)
	return firstDelay<<retries + jitter
}

// sleep waits for delay, or until ctx ends.
func sleep(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}
