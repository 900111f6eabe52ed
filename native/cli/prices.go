package cli

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) pricesCommand() *cobra.Command {
	var in ops.PricesInput
	command := &cobra.Command{
		Use:     "prices [model]...",
		Short:   "What the models that you use cost, and where each figure comes from",
		Example: "ambit prices\nambit prices claude-sonnet-5-6\nambit prices import api.json",
		Args:    refuseMistypedSubcommand,
	}
	command.Flags().BoolVar(&in.All, "all", false, "list every model that has a price")
	input := func(args []string) ops.PricesInput {
		in.Models = args
		return in
	}
	const clearShort = "Remove the imported prices"
	command.AddCommand(a.importPricesCommand(), simpleCommand(a, "clear", clearShort, ops.ClearPrices, (*page).cleared))
	return bind(a, command, ops.Prices, input, (*page).prices)
}

// refuseMistypedSubcommand keeps "ambit prices imprt FILE" from passing for two models.
func refuseMistypedSubcommand(command *cobra.Command, args []string) error {
	if len(args) > 0 && words.DidYouMean(args[0], []string{"import", "clear"}) != "" {
		return onlySubcommands(command, args)
	}
	return nil
}

func (a *app) importPricesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import <file>",
		Short: "Take in the prices of LiteLLM's or models.dev's public table",
		Args:  cobra.MatchAll(requireArgument("LiteLLM's or models.dev's table"), cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			text, file, err := a.readFileArgument(args[0])
			if err != nil {
				return err
			}
			in := ops.ImportPricesInput{File: file, Text: text}
			_, err = callAndShow(a, command, ops.ImportPrices, in, (*page).importedPrices)
			return err
		},
	}
	return declareOperations(command, ops.ImportPrices)
}

const priceColumns = "%6s %6s %7s %7s"

func (p *page) prices(list api.PriceList) {
	if len(list.Models) == 0 && len(list.Unpriced) == 0 {
		p.Paragraph(bold("No log records the use of a model yet."))
		p.suggestCommand("prices", "--all")
		return
	}
	if len(list.Models) > 0 {
		p.Paragraph(bold("Dollars for a million tokens,"), plain("at list prices"))
		p.BlankLine()
		rows := []term.Row{{dim("model"), dim(priceColumns, "input", "output", "cached", "written"), dim("source")}}
		for _, price := range list.Models {
			rows = append(rows, priceRows(price)...)
		}
		p.Table(rows...)
		p.BlankLine()
	}
	for _, source := range slices.Sorted(maps.Keys(list.Sources)) {
		p.Paragraph(dim("%s: %s", source, list.Sources[source]))
	}
	p.BlankLine()
	p.unpriced(list.Unpriced)
	if len(list.Similar) > 0 {
		p.Paragraph(plain("Did you mean %s?", words.List(list.Similar, "or")))
	}
	p.suggestCommand("usage", "--by", "model")
}

// priceRows has a row for the usual rates, one for each tier, and one for the modes and searches.
func priceRows(price api.ModelPrice) []term.Row {
	source := price.Source
	if price.Dated != "" {
		source += ", imported " + price.Dated
	}
	rows := []term.Row{{term.Plain.Of(price.Model), formatRates(price.Rates), term.Dim.Of(source)}}
	for _, tier := range price.Tiers {
		rows = append(rows, term.Row{dim("  over %s", term.FormatCompact(tier.Above)), formatRates(tier.Rates)})
	}
	var extras []string
	for _, mode := range ledger.ModeNames() {
		if factor, ok := price.Factors[mode]; ok && factor != 1 {
			extras = append(extras, fmt.Sprintf("%s ×%.3g", mode, factor))
		}
	}
	if price.Search > 0 {
		extras = append(extras, fmt.Sprintf("a search $%g", price.Search))
	}
	if extras != nil {
		rows = append(rows, term.Row{nil, nil, term.Dim.Of(strings.Join(extras, ", "))})
	}
	return rows
}

func formatRates(rates ledger.Rates) term.Text {
	format := func(rate float64) string { return strconv.FormatFloat(math.Round(rate*1e5)/1e5, 'f', -1, 64) }
	return plain(priceColumns,
		format(rates.Input), format(rates.Output), format(rates.CacheRead), format(rates.CacheWrite))
}

// unpriced names what has no price, if anything, and says how to give it one.
func (p *page) unpriced(models []string) {
	const maxNamed = 4
	if len(models) == 0 {
		return
	}
	remedy := "Give a price under [prices] in ambit.toml"
	// A model that lacks only the price of a mode has that mode in brackets.
	if _, mode, lacksMode := strings.Cut(models[0], " ("); lacksMode {
		key := strings.TrimPrefix(strings.TrimSuffix(mode, ")"), "web ")
		remedy = fmt.Sprintf("Add %q to the model's price under [prices] in ambit.toml", key)
	}
	remedy += `, or take in a public table with "ambit prices import"`
	p.Paragraph(term.Yellow.Of("Unpriced:"), plain("%s. %s.", words.ShortList(models, maxNamed), remedy))
}

func (p *page) importedPrices(answer api.PriceImport) {
	const maxSkippedShown = 10
	p.Paragraph(bold("Imported the prices of %s", formatCount(answer.Imported, "model")),
		plain("from %s's table.", answer.Table))
	for _, mistake := range firstN(answer.Skipped, maxSkippedShown) {
		p.Paragraph(term.Yellow.Of(p.AbbreviateHome(mistake)))
	}
	if more := len(answer.Skipped) - maxSkippedShown; more > 0 {
		p.Paragraph(dim("%d more were left out, and are in --json.", more))
	}
	if len(answer.Priced) > 0 {
		p.Paragraph(plain("Now priced: %s.", words.List(answer.Priced, "and")))
	}
	if len(answer.Repriced) > 0 {
		p.Paragraph(plain("New rates, also for past use: %s.", words.List(answer.Repriced, "and")))
	}
	p.unpriced(answer.Unpriced)
	p.suggestCommand("prices")
}

func (p *page) cleared(list api.PriceList) {
	p.Paragraph(bold("No imported price is in use now."))
	p.unpriced(list.Unpriced)
	p.suggestCommand("prices")
}
