package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) weighCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "weigh [server]",
		Short:             "What each verified server's tool list costs in context, per runtime",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs(isServer),
	}
	input := func(args []string) ops.WeighInput { return ops.WeighInput{Server: joinArgs(args)} }
	return bind(a, command, ops.Weigh, input, (*page).weights)
}

func (p *page) weights(weights api.Weights) {
	if len(p.app.configs) > 0 {
		p.Paragraph(
			bold("There is nothing to weigh."),
			plain("Weights come from the lists that a check records, and --config records nothing."),
		)
		return
	}
	if len(weights.Runtimes) == 0 {
		p.Paragraph(bold("No server has listed its tools yet."))
		p.neverCalled(weights.NeverCalled)
		p.suggestCommand("verify")
		return
	}
	p.Paragraph(bold("Tokens that tool lists add to each request,"), plain("as an estimate"))
	for _, runtime := range weights.Runtimes {
		p.runtimeWeight(runtime)
	}
	p.neverCalled(weights.NeverCalled)
	if len(weights.Unweighed) == 0 {
		p.suggestCommand("impact", string(weights.Runtimes[0].Servers[0].ID))
		return
	}
	p.BlankLine()
	p.Paragraph(dim("Not counted, because no check has passed: %s.", listIDs(weights.Unweighed)))
	p.suggestCommand("verify", string(weights.Unweighed[0].ID))
}

func (p *page) runtimeWeight(runtime api.RuntimeWeight) {
	p.BlankLine()
	p.Paragraph(
		bold("%s: about %s", runtime.Name, formatThousands(runtime.Tokens)),
		plain("for %s", words.Count(runtime.Tools, "tool")),
	)
	if runtime.NameTokens > 0 {
		tokens := formatThousands(runtime.NameTokens)
		p.Indented(2, plain("By default it sends only their names until one is needed: about %s.", tokens))
	}
	var rows []term.Row
	for _, server := range runtime.Servers {
		rows = append(rows, serverWeightRow(server))
	}
	p.Table(rows...)
}

func serverWeightRow(server api.ServerWeight) term.Row {
	toolCount := words.Count(server.Tools, "tool")
	if server.Filtered > 0 {
		toolCount = fmt.Sprintf("%d of %d tools", server.Tools, server.Tools+server.Filtered)
	}
	heaviest := mapStrings(server.Heaviest, func(tool api.ToolWeight) string {
		return tool.Name + " " + formatThousands(tool.Tokens)
	})
	return term.Row{
		term.Plain.Of(string(server.ID)),
		bold("%7s", formatThousands(server.Tokens)),
		term.Plain.Of(toolCount),
		term.Dim.Of(strings.Join(heaviest, ", ")),
	}
}

func (p *page) neverCalled(servers []api.Ref) {
	if len(servers) == 0 {
		return
	}
	p.BlankLine()
	p.Paragraph(term.Yellow.Of("Never called,"), plain("as far as the logs go: %s.", listIDs(servers)))
}
