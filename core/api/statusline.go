package api

import (
	"fmt"
	"strings"

	"ambit/core/words"
)

// Statusline answers: does anything need a person's attention?
type Statusline struct {
	Failing int    `json:"failing"`
	Waiting int    `json:"waiting"`
	Proven  int    `json:"proven"`
	Text    string `json:"text"`
	// ConfigErrors counts the files and entries that could not be read.
	ConfigErrors int `json:"config_errors"`
	// RecordsUnread is set if the database could not be read, so that the first three counts are unknown.
	RecordsUnread bool `json:"records_unread"`
}

// Statusline shows what could not be read, and the number of failing checks and waiting
// proposals. If there are none, it shows the number of proven capabilities.
func (m *Map) Statusline() Statusline {
	status := Statusline{
		Failing:       len(m.faults()),
		Waiting:       len(m.waitingProposals()),
		Proven:        m.tallyCapabilities().Proven,
		ConfigErrors:  len(m.Errors()),
		RecordsUnread: m.records.Unread,
	}
	var parts []string
	if status.RecordsUnread {
		parts = append(parts, "! database unreadable")
	}
	if status.ConfigErrors > 0 {
		parts = append(parts, "! "+words.Count(status.ConfigErrors, "config error"))
	}
	if status.Failing > 0 {
		parts = append(parts, "! "+words.Count(status.Failing, "check")+" failing")
	}
	if status.Waiting > 0 {
		parts = append(parts, words.Count(status.Waiting, "proposal")+" waiting")
	}
	if len(parts) == 0 {
		parts = append(parts, fmt.Sprintf("%d proven", status.Proven))
	}
	status.Text = "ambit: " + strings.Join(parts, ", ")
	return status
}
