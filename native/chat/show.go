package chat

import (
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/agent"
	"ambit/native/term"
	"ambit/native/tui"
)

// This file turns the agent's events, and Ambit's own messages, into blocks of the transcript.

// detailColumn is where the lines under a step start.
const detailColumn = 4

func (s *session) showEvent(event agent.Event) {
	switch event.Kind {
	case agent.Requested:
		s.screen.SetActivity(activityOf(event))
	case agent.TextArrived:
		s.screen.Stream(event.Text)
	case agent.ReasoningArrived:
		s.screen.Reason(event.Text)
	case agent.StepStarted:
		s.updatePrompt()
		s.screen.SetActivity(titleOf(event.Tool, event.Text))
	case agent.StepEnded:
		s.screen.PrintTight(stepBlock(event))
		s.updatePrompt()
	case agent.Informed:
		s.screen.PrintTight(paragraph(term.Dim, event.Text))
	case agent.Warned:
		s.screen.PrintTight(paragraph(term.Yellow, event.Text))
	}
}

func activityOf(request agent.Event) string {
	switch request.Job {
	case setup.ExploreJob:
		return request.Model + " is exploring"
	case setup.CompactJob:
		return request.Model + " is compacting the conversation"
	case setup.ReviewJob:
		return request.Model + " is reviewing the command"
	}
	return request.Model + " is working"
}

// titleOf returns the one line by which a step is known.
func titleOf(tool, description string) string {
	const maxLength = 300
	title, rest, _ := strings.Cut(description, "\n")
	title = words.Shorten(term.ExpandTabs(title), maxLength)
	switch {
	case tool != "shell":
		return title
	case rest != "":
		return "$ " + title + " …"
	}
	return "$ " + title
}

func stepBlock(event agent.Event) tui.Block {
	const maxOutputLines = 5
	receipt := event.Receipt
	return func(p *term.Page) {
		title := p.AbbreviateHome(titleOf(event.Tool, receipt.Command))
		p.ListItem(stepMark(event), outcomeWord(receipt), term.Plain.Of(title), sandboxWord(event))
		if event.PersonsDiff != "" && !event.WasAsked && receipt.Outcome == api.StepRan {
			showDiff(p, event.PersonsDiff)
		}
		if event.Tool == "shell" || event.Tool == "process" {
			showOutput(p, receipt.Stdout+receipt.Stderr, maxOutputLines)
		}
		if receipt.Reason != "" {
			reason := words.OneLine(receipt.Reason)
			if event.WasDeclined {
				reason = "You said no"
			}
			p.Indented(detailColumn, term.Dim.Of(asSentence(p.AbbreviateHome(reason))))
		}
		if receipt.Remedy != "" {
			p.Indented(detailColumn, term.Dim.Of(p.AbbreviateHome("To change that: "+receipt.Remedy)))
		}
	}
}

// stepMark indents the steps of a subagent.
func stepMark(event agent.Event) term.Text {
	if event.Job != "" {
		return term.Dim.Of("  ·")
	}
	return OutcomeStyle(event.Receipt.Outcome).Of("●")
}

func outcomeWord(receipt *api.Receipt) term.Text {
	if receipt.Outcome == api.StepRan {
		return nil
	}
	return OutcomeStyle(receipt.Outcome).Of(string(receipt.Outcome))
}

func sandboxWord(event agent.Event) term.Text {
	if !event.LeftSandbox {
		return nil
	}
	return term.Yellow.Of("(outside the sandbox)")
}

// OutcomeStyle returns the colour of a step's outcome.
func OutcomeStyle(outcome api.Outcome) term.Style {
	switch outcome {
	case api.StepRan:
		return term.Green
	case api.StepFailed:
		return term.Yellow
	case api.StepRefused:
		return term.Red
	}
	return term.Dim
}

// showDiff shows the start of a change that needs no answer.
func showDiff(p *term.Page, diff string) {
	const maxLines = 60
	shown, leftOut := firstLines(diff, maxLines)
	p.Diff(detailColumn, shown)
	showLeftOut(p, leftOut, "more line")
}

// showOutput shows the last lines of what a command printed, without its colours.
func showOutput(p *term.Page, output string, maxLines int) {
	output = strings.TrimSpace(ansi.Strip(output))
	if output == "" {
		return
	}
	lines := strings.Split(output, "\n")
	first := max(0, len(lines)-maxLines)
	showLeftOut(p, first, "earlier line")
	for _, line := range lines[first:] {
		// A progress bar redraws its line after each carriage return.
		line = strings.TrimRight(line, "\r")
		line = term.ExpandTabs(line[strings.LastIndexByte(line, '\r')+1:])
		indent := len(line) - len(strings.TrimLeft(line, " "))
		p.Indented(detailColumn+min(indent, p.Width/4), term.Dim.Of(words.Shorten(line[indent:], 2*p.Width)))
	}
}

func firstLines(text string, limit int) (shown string, leftOut int) {
	lines := strings.Split(text, "\n")
	kept := min(len(lines), limit)
	return strings.Join(lines[:kept], "\n"), len(lines) - kept
}

func showLeftOut(p *term.Page, count int, noun string) {
	if count > 0 {
		p.Indented(detailColumn, term.Dim.Of("… "+words.Count(count, noun)))
	}
}

func personsMessage(text string) tui.Block {
	const maxLines = 12
	return func(p *term.Page) {
		shown, leftOut := firstLines(text, maxLines)
		mark := term.Cyan.Of(">")
		for line := range strings.SplitSeq(shown, "\n") {
			p.ListItem(mark, term.Bold.Of(term.ExpandTabs(line)))
			mark = term.Plain.Of(" ")
		}
		showLeftOut(p, leftOut, "more line")
	}
}

// paragraph wraps each line of a text.
func paragraph(style term.Style, text string) tui.Block {
	return func(p *term.Page) {
		for line := range strings.Lines(text) {
			p.Paragraph(style.Of(p.AbbreviateHome(term.ExpandTabs(strings.TrimRight(line, "\r\n")))))
		}
	}
}

func (s *session) say(format string, args ...any) {
	s.screen.Print(paragraph(term.Plain, fmt.Sprintf(format, args...)))
}

func (s *session) inform(format string, args ...any) {
	s.screen.Print(paragraph(term.Dim, fmt.Sprintf(format, args...)))
}

func (s *session) warn(format string, args ...any) {
	s.screen.Print(paragraph(term.Yellow, fmt.Sprintf(format, args...)))
}

// showError does nothing for nil.
func (s *session) showError(err error) {
	if errors.Is(err, ErrBackedOut) {
		s.inform("Nothing was changed.")
	} else if err != nil {
		s.screen.Print(paragraph(term.Red, asSentence(err.Error())))
	}
}

// asSentence ends a text with a full stop. It starts it with a capital unless its first word is a name or a path.
func asSentence(text string) string {
	firstWord, _, _ := strings.Cut(text, " ")
	const plainWords = "a an it its the there that this these no not nothing name give write choose only part"
	if words.InList(plainWords, firstWord) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// showTable prints rows under a heading, and then a hint. Either text may be empty.
func (s *session) showTable(heading string, rows []term.Row, hint string) {
	s.screen.Print(func(p *term.Page) {
		p.Paragraph(term.Bold.Of(heading))
		p.Table(rows...)
		p.Paragraph(term.Dim.Of(p.AbbreviateHome(hint)))
	})
}

func (s *session) row(label, text string) term.Row {
	return term.Row{term.Dim.Of(label), term.Plain.Of(words.AbbreviateHome(text, s.machine.Home))}
}
