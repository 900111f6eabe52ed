package language

import (
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
)

// FirstMatch has one list of rules, of which the first that matches decides. It serves the runtimes
// that Ambit knows from their documentation: each table puts its rules in the order of their precedence.
type FirstMatch struct {
	Rules []MatchingRule
	// Otherwise is the prediction for a call that no rule matches.
	Otherwise func(permission.Call) permission.Prediction
}

// MatchingRule is a rule with its own test.
type MatchingRule struct {
	*permission.Rule
	// Kind is empty for a rule about every call.
	Kind rule.Kind
	// Matches gets each command of a command line by itself.
	Matches func(permission.Call) bool
	// Proviso, if set, says what must hold for the rule to count, which no file tells.
	Proviso string
}

// Predict implements permission.Language.
func (l FirstMatch) Predict(call permission.Call) permission.Prediction {
	if call.Kind != rule.Shell {
		return l.firstMatch(call)
	}
	var predictions []permission.Prediction
	for _, statement := range shell.OutlineOf(call.Subject).Statements {
		if statement.Text != "" {
			predictions = append(predictions, l.firstMatch(permission.Command(statement.Text)).About(statement.Text))
		}
	}
	if predictions == nil {
		return l.firstMatch(call)
	}
	return permission.Strictest(predictions...)
}

func (l FirstMatch) firstMatch(call permission.Call) permission.Prediction {
	for _, candidate := range l.Rules {
		if candidate.Kind != "" && candidate.Kind != call.Kind || !candidate.Matches(call) {
			continue
		}
		prediction := permission.ByRule(candidate.Rule)
		if candidate.Proviso != "" {
			prediction.Reason += ", if " + candidate.Proviso
		}
		return prediction
	}
	return l.Otherwise(call)
}
