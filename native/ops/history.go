package ops

import (
	"context"
	"time"

	"ambit/core/api"
	"ambit/core/history"
	"ambit/native/source"
)

// HistoryInput is the input of History.
type HistoryInput struct {
	Since string `json:"since,omitempty" jsonschema:"a date, or a duration such as 7d"`
	Until string `json:"until,omitempty"`
}

// History tells which capabilities were gained and lost, and when.
var History = &Operation[HistoryInput, api.History]{
	Info: Info{Name: "history", Effect: Reads},
	Needs: func(in HistoryInput) (source.Needs, error) {
		_, _, err := history.ParseTimeRange(in.Since, in.Until, time.Now())
		return source.Needs{History: true}, err
	},
	Run: func(_ context.Context, c *Call, in HistoryInput) (api.History, error) {
		since, until, err := history.ParseTimeRange(in.Since, in.Until, time.Now())
		return c.History(c.Snapshots, since, until), err
	},
}
