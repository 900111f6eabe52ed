package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/native/source"
)

// CallWithWarnings is CallJSON for a caller that sees no stderr. It also returns what the terminal
// would warn of: configs and logs that could not be read, and trouble with the database.
func CallWithWarnings(ctx context.Context, s *Session, op Any, input []byte) (any, []string, error) {
	var warnings []string
	session := *s
	session.Source = s.Source.Observed(func(loaded *source.Loaded) {
		warnings = addWarnings(warnings, UnreadConfigs(loaded.Errors())...)
		warnings = addWarnings(warnings, loaded.StockRuntimeWarnings()...)
		warnings = addWarnings(warnings, loaded.RecordWarnings()...)
	})
	session.Warn = func(err error) {
		s.warn(err)
		warnings = addWarnings(warnings, err.Error())
	}
	answer, err := op.CallJSON(ctx, &session, input)
	return answer, warnings, err
}

// addWarnings appends each of more that is not the start of a warning in the list. One fault is often met twice.
func addWarnings(warnings []string, more ...string) []string {
	for _, warning := range more {
		isKnown := slices.ContainsFunc(warnings, func(known string) bool { return strings.HasPrefix(known, warning) })
		if !isKnown {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// UnreadConfigs returns a line for each of the first few errors in the configs.
func UnreadConfigs(problems []setup.Problem) []string {
	const maxShown = 5
	var lines []string
	for _, problem := range problems[:min(len(problems), maxShown)] {
		position := problem.File
		if problem.Line > 0 {
			position += fmt.Sprintf(":%d", problem.Line)
		}
		if problem.Line > 0 && problem.Column > 0 {
			position += fmt.Sprintf(":%d", problem.Column)
		}
		lines = append(lines, position+": "+problem.Message)
	}
	if len(problems) > maxShown {
		lines = append(lines, fmt.Sprintf(`and %d more, which "ambit doctor" lists`, len(problems)-maxShown))
	}
	return lines
}

// WithWarnings returns an answer that is encoded with the further field "warnings", if there are any.
func WithWarnings(answer any, warnings []string) (any, error) {
	if len(warnings) == 0 {
		return answer, nil
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	fields["warnings"], err = json.Marshal(warnings)
	return fields, err
}
