package cli

import (
	"context"
	"fmt"
	"strings"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/agent"
	"ambit/native/chat"
	"ambit/native/term"
)

// runConsole shows a run as it goes. The model's reply is on stdout, and everything else is on stderr.
type runConsole struct {
	app *app
	// midLine is set while the last line of the reply has no newline yet.
	midLine bool
}

func (c *runConsole) showEvent(event agent.Event) {
	switch event.Kind {
	case agent.TextArrived:
		c.printReply(event.Text)
	case agent.StepEnded:
		c.printStep(*event.Receipt)
	case agent.Informed:
		c.printNotice(term.Dim, event.Text)
	case agent.Warned:
		c.printNotice(term.Yellow, event.Text)
	}
}

func (c *runConsole) printReply(text string) {
	if c.app.json || text == "" {
		return
	}
	fmt.Fprint(c.app.stdout, sanitizeFor(c.app.stdout, text))
	c.midLine = !strings.HasSuffix(text, "\n")
}

// printToStderr first ends the reply's line, because both streams may go to one terminal.
func (c *runConsole) printToStderr(render func(*term.Page)) {
	if c.midLine {
		fmt.Fprintln(c.app.stdout)
		c.midLine = false
	}
	p := c.app.stderrPage()
	render(p)
	_ = p.Flush() // a failure to write to stderr cannot be reported
}

func (c *runConsole) printNotice(style term.Style, text string) {
	c.printToStderr(func(p *term.Page) {
		for line := range strings.SplitSeq(text, "\n") {
			p.Paragraph(style.Of(term.ExpandTabs(line)))
		}
	})
}

func (c *runConsole) printStep(receipt api.Receipt) {
	const indent = 10
	outcome := chat.OutcomeStyle(receipt.Outcome).Of(fmt.Sprintf("%*s", indent-1, receipt.Outcome))
	firstLine, _, _ := strings.Cut(receipt.Command, "\n")
	c.printToStderr(func(p *term.Page) {
		p.ListItem(outcome, term.Plain.Of(p.AbbreviateHome(firstLine)))
		if receipt.Outcome == api.StepRefused || receipt.Outcome == api.StepFailed {
			p.Indented(indent, term.Dim.Of(p.AbbreviateHome(receipt.Reason)))
		}
		if receipt.Remedy != "" {
			p.Indented(indent, dim("To change that: %s", p.AbbreviateHome(receipt.Remedy)))
		}
	})
}

// ask reports whether the person allows a step. An interrupt counts as no.
func (c *runConsole) ask(ctx context.Context, question agent.Question) bool {
	// What was typed before the question appeared must not answer it.
	term.DiscardPendingInput(c.app.stdin)
	c.printToStderr(func(p *term.Page) {
		chat.ShowStep(p, question)
		p.Paragraph(plain("%s.", question.Reason))
		p.Paragraph(term.Yellow.Of(question.Review))
		if question.Always != nil {
			p.Paragraph(dim(`The answer "always" writes the rule %s.`, chat.ListRules(question.Always)))
		}
	})
	prompt := "Allow it, once?"
	if question.LeavesSandbox {
		prompt = "Run this one step outside the sandbox?"
	}
	answers := make(chan string, 1)
	go func() { answers <- c.app.askYesOrNo(prompt) }()
	select {
	case answer := <-answers:
		if question.Always != nil && (answer == "a" || answer == "always") {
			c.app.warnError(chat.AllowAlways(ctx, c.app.session(), question.Always))
			return true
		}
		return isYes(answer)
	case <-ctx.Done():
		return false
	}
}

func (c *runConsole) printResult(result api.RunResult) error {
	if c.app.json {
		return c.app.printJSON(result)
	}
	steps := words.Count(len(result.Steps), "step")
	tokens := words.Count(int(result.Total()), "token")
	c.printToStderr(func(p *term.Page) { p.Paragraph(dim("%s, %s, %s.", result.Model, steps, tokens)) })
	return nil
}
