package api

import (
	"cmp"

	"ambit/core/rule"
)

// Permissions answers: which rules hold here?
type Permissions struct {
	Origin
	Deny  []rule.Rule `json:"deny"`
	Ask   []rule.Rule `json:"ask"`
	Allow []rule.Rule `json:"allow"`
	// Untrusted are the project's allow rules, which wait for "ambit trust".
	Untrusted []rule.Rule `json:"untrusted"`
	Taint     rule.Taint  `json:"taint"`
	// Trouble names a file whose rules cannot all be read. Until it is fixed, the gate asks about every call.
	Trouble string `json:"trouble,omitempty"`
}

// Permissions lists the user's rules and the project's.
func (m *Map) Permissions() Permissions {
	rules := m.graph.Config.Rules
	permissions := Permissions{
		Origin:    m.origin(),
		Deny:      listOf(rules.Deny),
		Ask:       listOf(rules.Ask),
		Allow:     listOf(rules.Allow),
		Untrusted: []rule.Rule{},
		Taint:     cmp.Or(rules.Taint, rule.TaintAsk),
	}
	if !m.graph.Trusted {
		permissions.Untrusted = listOf(m.graph.ProjectConfig.Rules.Allow)
	}
	return permissions
}
