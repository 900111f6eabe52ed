package chat

import (
	"context"
	"fmt"
	"strings"

	"ambit/core/rule"
	"ambit/core/words"
	"ambit/native/agent"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/native/tui"
)

// The keys that answer a question.
const (
	onceKey   = "y"
	alwaysKey = "a"
	noKey     = "n"
)

// askAboutStep prints the whole command or diff into the transcript, where none of it can be cut off, and asks.
func (s *session) askAboutStep(ctx context.Context, question agent.Question) bool {
	heading := "The agent asks for this step:"
	if question.LeavesSandbox {
		heading = "Ambit can run it again with no sandbox:"
	}
	s.screen.Print(func(p *term.Page) {
		p.Paragraph(term.Dim.Of(heading))
		ShowStep(p, question)
	})
	menu := menuFor(question, s.machine.Home)
	index, ok := s.screen.Approve(ctx, menu)
	if !ok {
		return false
	}
	answer := menu.Options[index].Key
	if answer == alwaysKey {
		if err := AllowAlways(ctx, s.Person, question.Always); err != nil {
			s.warn("The step runs this once, but the rule was not written: %s.", err)
		} else {
			s.inform("Allowed %s. /permissions lists and removes rules.", ListRules(question.Always))
		}
	}
	return answer != noKey
}

// ShowStep writes the command or the diff that a question is about.
func ShowStep(p *term.Page, question agent.Question) {
	p.CodeBlock(2, term.ExpandTabs(question.Step), term.Cyan)
	if question.Diff != "" {
		p.Diff(2, question.Diff)
	}
}

func menuFor(question agent.Question, home string) tui.Menu {
	// More lines than this may have pushed the start off the screen.
	const fewLines = 8
	menu := tui.Menu{
		Title:   "Allow this?",
		Notes:   []term.Text{term.Plain.Of(words.AbbreviateHome(question.Reason, home) + ".")},
		Options: []tui.Option{{Key: onceKey, Label: "once"}},
	}
	if question.LeavesSandbox {
		menu.Title = "Run this one step outside the sandbox?"
	}
	if lines := strings.Count(question.Step+"\n"+question.Diff, "\n"); lines > fewLines {
		menu.Title += fmt.Sprintf(" It has %d lines, above.", lines)
	}
	if question.Review != "" {
		menu.Notes = append(menu.Notes, term.Yellow.Of(question.Review))
	}
	if question.Always != nil {
		detail := "allows " + ListRules(question.Always) + " from now on"
		if question.Always[0].Kind != rule.Edit {
			detail += ", in every project"
		}
		menu.Options = append(menu.Options, tui.Option{Key: alwaysKey, Label: "always", Detail: detail})
	}
	menu.Options = append(menu.Options, tui.Option{Key: noKey, Label: "no", Detail: "the agent goes on; Esc stops it"})
	if question.IsRisky {
		menu.Selected = len(menu.Options) - 1
	}
	return menu
}

// ListRules names some rules in a sentence.
func ListRules(rules []rule.Rule) string {
	var texts []string
	for _, listed := range rules {
		texts = append(texts, listed.Text)
	}
	return words.List(texts, "and")
}

// AllowAlways writes allow rules into the person's own ambit.toml.
func AllowAlways(ctx context.Context, person *ops.Session, rules []rule.Rule) error {
	for _, allowed := range rules {
		if _, err := ops.SetRule.Call(ctx, person, ops.SetRuleInput{Rule: allowed.Text, List: "allow"}); err != nil {
			return err
		}
	}
	return nil
}
