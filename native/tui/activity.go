package tui

import (
	"context"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"ambit/core/words"
	"ambit/native/term"
)

const tickInterval = 100 * time.Millisecond

// activity is what a busy session shows above the input.
type activity struct {
	// cancel is nil unless the session is busy.
	cancel        context.CancelFunc
	isInterrupted bool
	text          string
	since         time.Time
	// reasoning is the end of what the model has thought since it last wrote.
	reasoning string
	isTickDue bool
}

func (a *activity) isBusy() bool { return a.cancel != nil }

func (a *activity) start(cancel context.CancelFunc) {
	a.cancel = cancel
	a.isInterrupted = false
	a.describe("Working")
}

func (a *activity) stop() { a.cancel = nil }

func (a *activity) describe(text string) {
	a.text = words.OneLine(text)
	a.since = time.Now()
	a.reasoning = ""
}

func (a *activity) interrupt() {
	a.cancel()
	a.isInterrupted = true
}

func (a *activity) addReasoning(piece string) {
	const keptBytes = 1000
	a.reasoning += piece
	a.reasoning = a.reasoning[max(0, len(a.reasoning)-keptBytes):]
}

// nextTick keeps the spinner turning. An idle screen has no timer.
func (a *activity) nextTick() tea.Cmd {
	if !a.isBusy() || a.isTickDue {
		return nil
	}
	a.isTickDue = true
	return tea.Tick(tickInterval, func(time.Time) tea.Msg { return tick{} })
}

func (a *activity) draw(p *term.Page) {
	const reasoningRows = 2
	elapsed := time.Since(a.since)
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	spinner := term.Cyan.Of(string(frames[int(elapsed/tickInterval)%len(frames)]))
	if a.isInterrupted {
		p.Line(spinner, term.Plain.Of("Stopping"))
		return
	}
	hint := term.Dim.Of(fmt.Sprintf("· %d s · Esc interrupts", int(elapsed.Seconds())))
	room := max(0, p.Width-hint.Width()-len("_ … _"))
	p.Line(spinner, term.Plain.Of(words.Shorten(a.text, room)), hint)

	reasoning := words.OneLine(strings.ReplaceAll(a.reasoning, "**", ""))
	if reasoning == "" {
		return
	}
	rows := term.Dim.And(term.Italic).Of(strings.ToValidUTF8(reasoning, "")).Wrap(p.Width - 2)
	for _, row := range rows[max(0, len(rows)-reasoningRows):] {
		p.Line(term.Plain.Of(" "), row)
	}
}
