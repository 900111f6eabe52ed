package cli

import (
	"cmp"
	"context"
	"strings"

	"ambit/core/api"
	"ambit/native/agent"
	"ambit/native/trace"
	"ambit/native/web"
)

// recorders are where an agent's events go beside the terminal: --trace, AMBIT_OTLP and --live.
type recorders struct {
	record []func(agent.Event) error
	// liveLink is the address of the live view, if there is one.
	liveLink string
	// cleanUps run when the agent has ended.
	cleanUps []func()
}

func (a *app) startRecorders(chosen *agentFlags) (*recorders, error) {
	started := &recorders{}
	if chosen.traceFile != "" {
		file, err := trace.OpenFile(chosen.traceFile)
		if err != nil {
			return nil, failure{err}
		}
		started.record = append(started.record, file.Record)
	}
	if address := a.machine.Env["AMBIT_OTLP"]; address != "" {
		collector, err := trace.NewCollector(address, Version)
		if err != nil {
			return nil, err
		}
		started.record = append(started.record, collector.Record)
		started.cleanUps = append(started.cleanUps, func() { a.warnError(collector.Flush()) })
	}
	if chosen.live {
		return started, a.startLiveView(started, !chosen.noOpen)
	}
	return started, nil
}

func (a *app) startLiveView(started *recorders, openBrowser bool) error {
	live, err := web.ListenLive()
	if err != nil {
		return failure{err}
	}
	ctx, stopServing := context.WithCancel(context.Background())
	go func() { a.warnError(live.Serve(ctx)) }()
	started.liveLink = live.Link()
	started.cleanUps = append(started.cleanUps, live.AwaitDelivery, stopServing)
	started.record = append(started.record, func(event agent.Event) error {
		if entry := liveEntryOf(event); entry.Text != "" {
			live.Add(entry)
		}
		return nil
	})
	if openBrowser {
		started.cleanUps = append(started.cleanUps, a.openInBrowser(live.Loopback))
	}
	return nil
}

// liveEntryOf returns an entry with no text for an event that the live view does not show.
func liveEntryOf(event agent.Event) api.LiveEntry {
	switch event.Kind {
	case agent.Prompted:
		return api.LiveEntry{Label: "you", Text: event.Text}
	case agent.Replied:
		return api.LiveEntry{Label: cmp.Or(string(event.Job), "agent"), Text: event.Text}
	case agent.Informed, agent.Warned:
		return api.LiveEntry{Label: "ambit", Text: event.Text}
	case agent.Ended:
		return api.LiveEntry{Label: "stopped", Text: event.Text}
	case agent.StepEnded:
		receipt := event.Receipt
		entry := api.LiveEntry{
			Label:  string(receipt.Outcome),
			Text:   receipt.Command,
			Reason: receipt.Reason,
			Diff:   event.Diff,
		}
		if entry.Diff != "" {
			entry.Text, _, _ = strings.Cut(entry.Text, "\n")
		}
		if event.LeftSandbox {
			entry.Text += "\n(outside the sandbox)"
		}
		if receipt.ExitCode != nil {
			entry.Output = receipt.Stdout + receipt.Stderr
		}
		return entry
	}
	return api.LiveEntry{}
}

// around returns a function that shows each event and records it. It warns once of each way in which recording fails.
func (r *recorders) around(show func(agent.Event)) func(agent.Event) {
	hasWarned := map[string]bool{}
	return func(event agent.Event) {
		show(event)
		if event.IsPiece() {
			return
		}
		for _, record := range r.record {
			err := record(event)
			if err != nil && !hasWarned[err.Error()] {
				hasWarned[err.Error()] = true
				show(agent.Event{Kind: agent.Warned, Text: "Note that " + err.Error() + "."})
			}
		}
	}
}

func (r *recorders) stop() {
	for _, cleanUp := range r.cleanUps {
		cleanUp()
	}
}
