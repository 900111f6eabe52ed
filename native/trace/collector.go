package trace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/native/agent"
	"ambit/native/control"
	"ambit/native/verify"
)

// Collector sends a span for each message of the person's, with one under it for each reply and step.
// The spans name models, tools and commands. They hold no prompt, reply or output.
type Collector struct {
	address string
	version string
	// turn is the span of the person's current message, and spans has those that have ended since it began.
	turn  ledger.Event
	spans []ledger.Event
}

// NewCollector returns a collector for OTLP over HTTP. An address with no path gets the usual one.
func NewCollector(address, version string) (*Collector, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("AMBIT_OTLP takes a collector's address, such as http://localhost:4318")
	}
	if strings.Trim(parsed.Path, "/") == "" {
		parsed.Path = "/v1/traces"
	}
	return &Collector{address: parsed.String(), version: version}, nil
}

// Record takes an event, and sends the spans when the agent has ended its turn.
func (c *Collector) Record(event agent.Event) error {
	switch event.Kind {
	case agent.Prompted:
		c.turn = newSpan(event, "turn")
	case agent.Replied:
		c.addUnderTurn(replySpan(event))
	case agent.StepEnded:
		c.addUnderTurn(stepSpan(event))
	case agent.Ended:
		c.turn.Span.Micros = event.At.Sub(c.turn.At).Microseconds()
		c.turn.Span.Failed = event.Text != ""
		c.turn.Detail = event.Text
		c.spans = append(c.spans, c.turn)
		c.turn = ledger.Event{}
		return c.Flush()
	}
	return nil
}

func (c *Collector) addUnderTurn(span ledger.Event) {
	if c.turn.Span != nil {
		span.Span.Parent = c.turn.Span.ID
	}
	c.spans = append(c.spans, span)
}

// newSpan returns a span that ends with an event.
func newSpan(event agent.Event, action ledger.Action) ledger.Event {
	duration := time.Duration(event.Millis) * time.Millisecond
	return ledger.Event{
		At:     event.At.Add(-duration),
		Actor:  string(setup.AmbitRuntime),
		Action: action,
		Span:   &ledger.Span{Trace: event.Session, ID: control.NewSpanID(), Micros: duration.Microseconds()},
	}
}

func replySpan(event agent.Event) ledger.Event {
	span := newSpan(event, "model")
	span.Detail = string(event.Stop)
	span.Span.Attributes = map[string]string{
		"ambit.job":                  string(event.Job),
		"gen_ai.response.model":      event.Model,
		"gen_ai.usage.input_tokens":  strconv.FormatInt(event.Tokens.Prompt(), 10),
		"gen_ai.usage.output_tokens": strconv.FormatInt(event.Tokens.Output, 10),
	}
	return span
}

func stepSpan(event agent.Event) ledger.Event {
	receipt := event.Receipt
	// After its first line, the description of an edit has the edit's text.
	firstLine, _, _ := strings.Cut(receipt.Command, "\n")
	span := newSpan(event, "step")
	span.Target = receipt.Capability
	span.Detail = string(receipt.Outcome) + ": " + firstLine
	span.Span.Adapter = receipt.Adapter
	span.Span.Failed = receipt.Outcome == api.StepFailed || receipt.Outcome == api.StepRefused
	span.Span.Attributes = map[string]string{"gen_ai.tool.name": event.Tool}
	return span
}

// Flush sends the spans that have ended.
func (c *Collector) Flush() error {
	if c.spans == nil {
		return nil
	}
	traces := ledger.EncodeOTLP(c.spans, c.version)
	c.spans = nil
	if err := c.post(traces); err != nil {
		return fmt.Errorf("the spans did not reach AMBIT_OTLP: %s", verify.DescribeNetworkError(err))
	}
	return nil
}

func (c *Collector) post(traces ledger.Traces) error {
	const timeout = 3 * time.Second
	body, err := json.Marshal(traces)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := verify.NewHTTPClient(nil).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("it answered HTTP %d", response.StatusCode)
	}
	return nil
}
