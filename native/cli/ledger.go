package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

// sinceFlag adds --since, whose default is what period holds.
func (a *app) sinceFlag(command *cobra.Command, period *ops.Period) {
	usual := period.Since
	command.PreRunE = func(*cobra.Command, []string) error {
		if a.demo && period.Since != usual {
			return errors.New("the sample is always shown whole; leave out --since or --demo")
		}
		return nil
	}
	command.Flags().StringVar(&period.Since, "since", period.Since,
		"only from this `TIME` on: a date such as 2026-03-02, or a span such as 7d")
}

// absent says what is missing, and reports whether anything is.
func (p *page) absent(a api.NoData) bool {
	if a.NoDataReason != "" {
		p.Paragraph(term.Bold.Of(a.NoDataReason))
		p.BlankLine()
		p.Line(dim("Next:"), term.Cyan.Of(a.StartCommand))
	}
	return a.NoDataReason != ""
}

func money(amount float64) string {
	if amount > 0 && amount < 0.005 {
		return "<$0.01"
	}
	cents := int(amount*100 + 0.5)
	return fmt.Sprintf("$%s.%02d", thousands(cents/100), cents%100)
}

func cost(amount *float64) string {
	if amount == nil {
		return "unpriced"
	}
	return money(*amount)
}

// many is words.Count for a number that may run to thousands.
func many(n int, noun string) string {
	return strings.Replace(words.Count(n, noun), strconv.Itoa(n), thousands(n), 1)
}

// compact writes 1234567 as 1.23M.
func compact(n int64) string {
	size := float64(n)
	for _, unit := range []string{"", "k", "M"} {
		if size < 999.5 {
			return fmt.Sprintf("%.3g%s", size, unit)
		}
		size /= 1000
	}
	return fmt.Sprintf("%.3gB", size)
}

func lasting(seconds int) string {
	if seconds < 90 {
		return fmt.Sprintf("%d s", seconds)
	}
	return duration((seconds + 30) / 60)
}

func (p *page) rate(r api.HourlyRate) {
	if p.BlankLine(); r.RateDeclared {
		p.Paragraph(dim("An hour is priced at your %s.", money(r.Hourly)))
	} else {
		p.Paragraph(dim("An hour is priced at the default of %s. Set hourly_value under [people.me] in ambit.toml.", money(r.Hourly)))
	}
}
