package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/term"
)

const timeLayout = "2006-01-02 15:04"

// formatTime writes a time to the minute, in the local zone.
func formatTime(at time.Time) string { return at.Local().Format(timeLayout) }

// formatMinutes writes 90 as "90 min", and 150 as "2 h 30 min".
func formatMinutes(minutes int) string {
	const hour = 60
	switch {
	case minutes < 2*hour:
		return fmt.Sprintf("%d min", minutes)
	case minutes%hour == 0:
		return fmt.Sprintf("%d h", minutes/hour)
	}
	return fmt.Sprintf("%d h %d min", minutes/hour, minutes%hour)
}

// formatSeconds writes a short time in seconds, and a longer one to the nearest minute.
func formatSeconds(seconds int) string {
	if seconds < 90 {
		return fmt.Sprintf("%d s", seconds)
	}
	return formatMinutes((seconds + 30) / 60)
}

// formatCost is term.FormatMoney for an amount that is nil if no price is known.
func formatCost(amount *float64) string {
	if amount == nil {
		return "unpriced"
	}
	return term.FormatMoney(*amount)
}

// formatPartialCost is formatCost with a "+" after an amount that leaves out something unpriced.
func formatPartialCost(amount *float64, unpriced []string) string {
	if amount != nil && len(unpriced) > 0 {
		return formatCost(amount) + "+"
	}
	return formatCost(amount)
}

// formatCount writes a number and its noun, as in "12,345 responses".
func formatCount(n int, noun string) string {
	return strings.Replace(words.Count(n, noun), strconv.Itoa(n), term.FormatThousands(n), 1)
}

// formatPosition writes file:line, or only the file if the line is not known.
func formatPosition(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// problemPosition is formatPosition with the problem's column, if that is known.
func problemPosition(problem setup.Problem) string {
	position := formatPosition(problem.File, problem.Line)
	if problem.Line != 0 && problem.Column > 0 {
		return fmt.Sprintf("%s:%d", position, problem.Column)
	}
	return position
}

// shortID returns an id as a person would type it, which for a capability is without its kind.
func shortID(id node.ID) string {
	if id.Kind() == node.Capability {
		return id.Name()
	}
	return string(id)
}

// kindNoun returns the word for an entry of a kind.
func kindNoun(kind node.Kind) string {
	if kind == node.Server {
		return "server"
	}
	return string(kind)
}
