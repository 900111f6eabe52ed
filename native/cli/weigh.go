package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) weigh() *cobra.Command {
	command := &cobra.Command{
		Use:               "weigh [server]",
		Short:             "What each verified server's tool list costs in context, per runtime",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs(func(kind node.Kind) bool { return kind == node.Server }),
	}
	input := func(args []string) ops.WeighInput { return ops.WeighInput{Server: joined(args)} }
	return bind(a, command, ops.Weigh, input, (*page).weights)
}

// thousands writes 12345 as 12,345.
func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func (p *page) weights(w api.Weights) {
	if len(p.app.configs) > 0 {
		p.Paragraph(bold("There is nothing to weigh."), plain("Weights come from the lists that a check records, and --config records nothing."))
		return
	}
	if len(w.Runtimes) == 0 {
		p.Paragraph(bold("No server has listed its tools yet."))
		p.neverCalled(w)
		p.typeNext("verify")
		return
	}
	p.Paragraph(bold("Tokens that tool lists add to each request,"), plain("as an estimate"))
	for _, runtime := range w.Runtimes {
		p.BlankLine()
		p.Paragraph(bold("%s: about %s", runtime.Name, thousands(runtime.Tokens)), plain("for %s", words.Count(runtime.Tools, "tool")))
		if runtime.NameTokens > 0 {
			p.Indented(2, plain("By default it sends only their names until one is needed: about %s.", thousands(runtime.NameTokens)))
		}
		var rows []term.Row
		for _, server := range runtime.Servers {
			count := words.Count(server.Tools, "tool")
			if server.Filtered > 0 {
				count = fmt.Sprintf("%d of %d tools", server.Tools, server.Tools+server.Filtered)
			}
			heaviest := mapped(server.Heaviest, func(t api.ToolWeight) string { return t.Name + " " + thousands(t.Tokens) })
			rows = append(rows, term.Row{term.Plain.Of(string(server.ID)), bold("%7s", thousands(server.Tokens)), plain("%s", count), term.Dim.Of(strings.Join(heaviest, ", "))})
		}
		p.Table(rows...)
	}
	p.neverCalled(w)
	if len(w.Unweighed) == 0 {
		p.typeNext("impact", string(w.Runtimes[0].Servers[0].ID))
		return
	}
	p.BlankLine()
	p.Paragraph(dim("Not counted, for want of a passed check: %s.", ids(w.Unweighed)))
	p.typeNext("verify", string(w.Unweighed[0].ID))
}

func (p *page) neverCalled(w api.Weights) {
	if len(w.NeverCalled) > 0 {
		p.BlankLine()
		p.Paragraph(term.Yellow.Of("Never called,"), plain("as far as the logs go: %s.", ids(w.NeverCalled)))
	}
}
