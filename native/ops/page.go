package ops

import (
	"context"
	"time"

	"ambit/core/api"
	"ambit/core/calendar"
	"ambit/native/source"
)

// Page gives all that the page shows, at once.
var Page = &Operation[NoInput, api.Page]{
	Info: Info{Name: "page", Effect: Reads},
	Run:  runPage,
}

// runPage loads the history and the ledger itself, and not through Needs, because
// the page must still show the map when the database is in trouble.
func runPage(ctx context.Context, c *Call, _ NoInput) (api.Page, error) {
	const days, events = 30, 300
	firstDay := calendar.StartOfDay(time.Now(), 1-days)
	needs := source.Needs{
		History: true,
		// "ambit web" reads the logs in the background, so that a long first read holds up no request.
		Ledger: &source.LedgerNeeds{Since: firstDay, AsStored: true},
		Trail:  &source.TrailNeeds{Limit: events},
	}
	loaded, err := c.With(ctx, needs, source.LogObserver{})
	if err != nil {
		c.warn(err)
		loaded = c.Loaded
	}
	home := c.machine().Home
	if c.Source.Demo {
		home = ""
	}
	answer := loaded.Page(loaded.Snapshots, home)
	answer.Permissions.Trouble = rulesTrouble(c.Source)
	answer.Writable = c.Source.IsOwnSetup()
	answer.Warnings = append(loaded.RecordWarnings(), loaded.StockRuntimeWarnings()...)
	if err != nil {
		answer.Warnings = addWarnings(answer.Warnings, err.Error())
		answer.RecordsUnread = true
	}
	return answer, nil
}
