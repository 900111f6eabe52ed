package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/weight"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) weighCommand() *cobra.Command {
	var showsAll bool
	command := &cobra.Command{
		Use:               "weigh [server]",
		Short:             "What your instructions, skills, subagents and servers add to every request",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeIDs(isServer),
	}
	command.Flags().BoolVar(&showsAll, "all", false, "list every part, and not only the largest")
	input := func(args []string) ops.WeighInput { return ops.WeighInput{Server: joinArgs(args)} }
	return bind(a, command, ops.Weigh, input, func(p *page, weights api.Weights) { p.weights(weights, showsAll) })
}

func (p *page) weights(weights api.Weights, showsAll bool) {
	if len(p.app.configs) > 0 {
		p.Paragraph(
			bold("There is nothing to weigh."),
			plain("Weights come from your own files and checks, and --config reads neither."),
		)
		return
	}
	if len(weights.Runtimes) == 0 {
		p.Paragraph(bold("Nothing that Ambit has seen adds to a request."))
	} else {
		p.Paragraph(bold("Tokens that your setup adds to each request,"), plain("as an estimate"))
	}
	for _, runtime := range weights.Runtimes {
		p.runtimeWeight(runtime, showsAll)
	}
	p.BlankLine()
	if len(weights.Runtimes) == 0 && len(weights.NeverCalled) > 0 {
		p.Paragraph(term.Yellow.Of("Never called,"), plain("as far as the logs go: %s.", listIDs(weights.NeverCalled)))
	}
	for _, reason := range weights.Unread {
		p.Paragraph(term.Yellow.Of("Not counted:"), term.Plain.Of(p.AbbreviateHome(reason)))
	}
	if len(weights.Unweighed) > 0 {
		p.Paragraph(term.Yellow.Of("Not counted,"),
			plain(`because "ambit verify" has not seen their tools: %s.`, listIDs(weights.Unweighed)))
	}
	p.nextAfterWeights(weights)
}

func (p *page) nextAfterWeights(weights api.Weights) {
	saving := weights.Saving
	switch {
	case saving != nil && (saving.NeverUsed || len(weights.Unweighed) == 0):
		p.saving(weights)
		if p.app.demo {
			p.suggestCommand("usage", "--by", "tool")
		} else {
			p.nextLine(saving.Command)
		}
	case len(weights.Unweighed) > 0:
		p.suggestCommand("verify", string(weights.Unweighed[0].ID))
	default:
		p.suggestCommand("usage", "--by", "tool")
	}
}

func (p *page) saving(weights api.Weights) {
	saving := weights.Saving
	var runtimeNames []string
	var largestFile api.PartWeight
	for _, runtime := range weights.Runtimes {
		if slices.Contains(saving.Runtimes, runtime.ID) {
			runtimeNames = append(runtimeNames, runtime.Name)
		}
		for _, part := range runtime.Parts {
			if part.Kind == weight.Instructions && part.File != "" && part.Tokens > largestFile.Tokens {
				largestFile = part
			}
		}
	}
	p.BlankLine()
	// A file of this many tokens is worth a person's time to shorten.
	const largeFile = 2000
	if largestFile.Tokens > max(largeFile, saving.Tokens) {
		p.Paragraph(bold("Shorten %s first:", p.AbbreviateHome(largestFile.Name)),
			plain("it takes %s, more than the next step saves.", formatCount(largestFile.Tokens, "token")))
	}
	use := "No log tells whether you use it."
	if saving.NeverUsed && saving.IsNew {
		use = "It was never used, but its file is newer than your last session."
	} else if saving.NeverUsed {
		use = "It was never used."
	}
	p.Paragraph(bold("Turning off %s in %s would save most:", saving.Target, words.List(runtimeNames, "and")),
		plain("%s of each request. %s", formatCount(saving.Tokens, "token"), use))
}

func (p *page) runtimeWeight(runtime api.RuntimeWeight, showsAll bool) {
	const maxShown = 8
	p.BlankLine()
	p.Paragraph(bold("%s: about %s", runtime.Name, term.FormatThousands(runtime.Total)), describeWindowShare(runtime))
	if runtime.Requests > 0 {
		p.Indented(2, describeRecentCost(runtime))
	}
	if !runtime.IsObserved {
		p.Indented(2, dim("What %s sends is read from its documentation.", runtime.Name))
	}
	shown := runtime.Parts
	if !showsAll && len(shown) > maxShown+1 {
		shown = shown[:maxShown]
	}
	var rows []term.Row
	for _, part := range shown {
		rows = append(rows, p.partRow(part, runtime))
	}
	p.Table(append(rows, otherPartRows(runtime.Parts[len(shown):])...)...)
	p.neverUsed(runtime, showsAll)
}

func describeWindowShare(runtime api.RuntimeWeight) term.Text {
	if runtime.Window == 0 {
		return nil
	}
	share := fmt.Sprintf("%.1f%%", 100*runtime.WindowShare)
	if share == "0.0%" {
		share = "under 0.1%"
	}
	return plain("(%s of the %s window of %s)", share, term.FormatCompact(int64(runtime.Window)), runtime.Model)
}

func describeRecentCost(runtime api.RuntimeWeight) term.Text {
	requests := formatCount(runtime.Requests, "request")
	if len(runtime.Unpriced) > 0 {
		return plain("Ambit cannot tell what that cost in the %s of the last 30 days: it has no price for %s.",
			requests, words.List(runtime.Unpriced, "and"))
	}
	if runtime.RequestsHere < runtime.Requests {
		return plain("That cost %s in the %s of the last 30 days, of which %s had this project's files.",
			formatCost(runtime.Cost), requests, term.FormatThousands(runtime.RequestsHere))
	}
	return plain("That cost %s in the %s of the last 30 days.", formatCost(runtime.Cost), requests)
}

func (p *page) partRow(part api.PartWeight, runtime api.RuntimeWeight) term.Row {
	note := part.Note
	for _, server := range runtime.Servers {
		if server.ID == part.ID {
			note = describeServerWeight(server)
		}
	}
	name := term.Plain.Of(p.AbbreviateHome(part.Name))
	if note != "" {
		name = spaced(name, dim("(%s)", note))
	}
	kind := string(part.Kind)
	if part.ID.Kind() == node.Command {
		kind = string(node.Command)
	}
	return term.Row{bold("%7s", term.FormatThousands(part.Tokens)), term.Dim.Of(kind), name}
}

func describeServerWeight(server api.ServerWeight) string {
	toolCount := words.Count(server.Tools, "tool")
	if server.Filtered > 0 {
		toolCount = fmt.Sprintf("%d of %d tools", server.Tools, server.Tools+server.Filtered)
	}
	if server.NameTokens > 0 {
		toolCount += fmt.Sprintf(", loaded when needed, %s in full", term.FormatThousands(server.Tokens))
	}
	heaviest := mapStrings(server.Heaviest, func(tool api.ToolWeight) string {
		return tool.Name + " " + term.FormatThousands(tool.Tokens)
	})
	if len(heaviest) == 0 {
		return toolCount
	}
	return toolCount + ": " + strings.Join(heaviest, ", ")
}

// otherPartRows sums the parts that have no row of their own, by kind.
func otherPartRows(parts []api.PartWeight) []term.Row {
	var rows []term.Row
	for _, kind := range []weight.PartKind{weight.Instructions, weight.Skill, weight.Agent, weight.Server} {
		count, tokens := 0, 0
		for _, part := range parts {
			if part.Kind == kind {
				count++
				tokens += part.Tokens
			}
		}
		if count > 0 {
			size := bold("%7s", term.FormatThousands(tokens))
			rows = append(rows, term.Row{size, dim("%s", kind), dim("%d more, in --all", count)})
		}
	}
	return rows
}

// neverUsed names the servers, tools, skills and subagents that the logs have no call of.
func (p *page) neverUsed(runtime api.RuntimeWeight, showsAll bool) {
	namesByKind := map[string][]string{}
	for _, part := range runtime.Parts {
		if part.NeverUsed {
			namesByKind[string(part.Kind)] = append(namesByKind[string(part.Kind)], part.Name)
		}
		for _, tool := range part.UnusedTools {
			namesByKind["tool"] = append(namesByKind["tool"], part.Name+"/"+tool)
		}
	}
	if len(namesByKind) == 0 {
		return
	}
	evidence := runtime.Evidence
	p.Indented(2, term.Yellow.Of("Never used"),
		plain("in %s since %s:", formatCount(evidence.Sessions, "session"), evidence.Since.Format(time.DateOnly)))
	for _, kind := range []string{"server", "tool", "skill", "agent"} {
		names := namesByKind[kind]
		maxNamed := 6
		if showsAll {
			maxNamed = len(names)
		}
		if len(names) > 0 {
			p.Indented(4, dim("%s:", words.Count(len(names), kind)), term.Plain.Of(words.ShortList(names, maxNamed)))
		}
	}
}
