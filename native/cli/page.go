package cli

import (
	"fmt"
	"strings"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// page renders answers. This file has what several commands show alike.
type page struct {
	*term.Page
	app *app
}

func plain(format string, args ...any) term.Text { return term.Plain.Of(fmt.Sprintf(format, args...)) }

func dim(format string, args ...any) term.Text { return term.Dim.Of(fmt.Sprintf(format, args...)) }

func bold(format string, args ...any) term.Text { return term.Bold.Of(fmt.Sprintf(format, args...)) }

// marks shows count capabilities in a state, by shape as well as by colour.
func marks(state graph.State, count int) term.Text {
	switch state {
	case graph.Reached:
		return term.Green.Of(strings.Repeat("●", count))
	case graph.Next:
		return term.Cyan.Of(strings.Repeat("○", count))
	}
	return term.Dim.Of(strings.Repeat("·", count))
}

func marked(state graph.State, name string) term.Text {
	return term.Join(" ", marks(state, 1), term.Plain.Of(name))
}

func legend(failing bool) term.Text {
	var failingMark term.Text
	if failing {
		failingMark = term.Join(" ", term.Red.Of("!"), dim("failing"))
	}
	return term.Join("  ",
		term.Join(" ", marks(graph.Reached, 1), dim("reached")), failingMark,
		term.Join(" ", marks(graph.Next, 1), dim("next step")),
		term.Join(" ", marks(graph.Blocked, 1), dim("blocked")))
}

func mapped[T any](list []T, text func(T) string) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(item)
	}
	return texts
}

func names(refs []api.Ref) string {
	return words.List(mapped(refs, func(ref api.Ref) string { return ref.Name }), "and")
}

const mostIDs = 6

func ids(refs []api.Ref) string {
	return words.ShortList(mapped(refs, func(ref api.Ref) string { return string(ref.ID) }), mostIDs)
}

// labelled is label and list, or nothing for an empty list.
func labelled(label, list string) term.Text {
	if list == "" {
		return nil
	}
	return plain("%s %s", label, list)
}

func duration(minutes int) string {
	const hour = 60
	switch {
	case minutes < 2*hour:
		return fmt.Sprintf("%d min", minutes)
	case minutes%hour == 0:
		return fmt.Sprintf("%d h", minutes/hour)
	}
	return fmt.Sprintf("%d h %d min", minutes/hour, minutes%hour)
}

// typed is an id as a person would type it.
func typed(id node.ID) string {
	if id.Kind() == node.Capability {
		return id.Name()
	}
	return string(id)
}

// typeNext ends a page with the one command to type, about the same setup.
func (p *page) typeNext(args ...string) {
	if p.app.demo {
		args = append(args, "--demo")
	}
	for _, config := range p.app.configs {
		args = append(args, "--config", config)
	}
	if p.app.runtime != "" {
		args = append(args, "--runtime", string(p.app.runtime))
	}
	p.BlankLine()
	p.Line(dim("Next:"), term.Cyan.Of("ambit "+strings.Join(mapped(args, words.ShellQuote), " ")))
}

func (p *page) problemCount(count int) {
	if count > 0 {
		p.BlankLine()
		p.Paragraph(term.Yellow.Of("! "+words.Count(count, "problem")), plain(`in the files; "ambit setup" has each with its fix.`))
	}
}

func (p *page) soleProviders(sole []api.SoleProvider) {
	var rows []term.Row
	for _, provider := range sole {
		var further term.Text
		if provider.Stops > len(provider.Capabilities) {
			further = dim("(%d stop in all)", provider.Stops)
		}
		rows = append(rows, term.Row{term.Plain.Of(string(provider.ID)), term.Join(" ", term.Plain.Of(names(provider.Capabilities)), further)})
	}
	p.Table(rows...)
}

// lifecycleMark is nothing for what no check speaks of.
func lifecycleMark(lifecycle health.Lifecycle) term.Text {
	switch lifecycle {
	case health.Verified:
		return term.Green.Of("✓ proven")
	case health.Broken:
		return term.Red.Of("! failing")
	case health.Recovering:
		return term.Yellow.Of("recovering")
	}
	return nil
}
