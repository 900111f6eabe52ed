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
}

// Statusline shows the number of failing checks and waiting proposals. If there
// are none, it shows the number of proven capabilities.
func (m *Map) Statusline() Statusline {
	status := Statusline{
		Failing: len(m.faults()),
		Waiting: len(m.waitingProposals()),
		Proven:  m.tally().Proven,
	}
	var parts []string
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
