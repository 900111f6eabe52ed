package cli

import (
	"ambit/core/api"
	"ambit/native/term"
)

// noData is the whole page of a command that finds nothing in the ledger: the reason, and how to start recording.
func (p *page) noData(noData api.NoData) {
	p.Paragraph(term.Bold.Of(noData.NoDataReason))
	p.nextLine(noData.StartCommand)
}

// hourlyRate says at what price the person's time was turned into money.
func (p *page) hourlyRate(rate api.HourlyRate) {
	p.BlankLine()
	if rate.RateDeclared {
		p.Paragraph(dim("An hour is priced at your %s.", term.FormatMoney(rate.Hourly)))
		return
	}
	p.Paragraph(dim("An hour is priced at the default of %s. Set hourly_value under [people.me] in ambit.toml.",
		term.FormatMoney(rate.Hourly)))
}
