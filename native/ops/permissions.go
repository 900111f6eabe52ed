package ops

import (
	"cmp"
	"context"
	"fmt"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/rule"
	"ambit/native/files"
	"ambit/native/gate"
	"ambit/native/source"
	"ambit/readers/ambittoml"
	"ambit/readers/doc"
)

// Permissions lists the deny, ask and allow rules that hold here.
var Permissions = &Operation[NoInput, api.Permissions]{
	Info: Info{Name: "permissions", Effect: Reads},
	Run: func(_ context.Context, c *Call, _ NoInput) (api.Permissions, error) {
		return listPermissions(c.Source, c.Map), nil
	},
}

func listPermissions(s *source.Source, m *api.Map) api.Permissions {
	permissions := m.Permissions()
	if !s.Demo {
		permissions.Trouble = ambittoml.ReadPermissions(s.Machine, s.Machine.Dir).Problem
	}
	return permissions
}

// TestPermissionInput is the input of TestPermission.
type TestPermissionInput struct {
	Command string         `json:"command" jsonschema:"a shell command line, which is not run"`
	Mode    authority.Mode `json:"mode,omitempty" jsonschema:"to judge it as a step of Ambit's own agent"`
}

// TestPermission explains the gate's verdict on a command, without running it.
var TestPermission = &Operation[TestPermissionInput, authority.Verdict]{
	Info:  Info{Name: "permissions_test", Effect: Reads, OwnSetupOnly: true},
	Check: func(in TestPermissionInput) error { return CheckMode(in.Mode) },
	Needs: always[TestPermissionInput](source.Needs{Level: source.NoMap}),
	Run: func(_ context.Context, c *Call, in TestPermissionInput) (authority.Verdict, error) {
		// A runtime's policy leaves out the project's trusted allow rules, which the explanation
		// should name. The policy of Ambit's own agent has every rule.
		policy := gate.New(c.Source.Loader, c.machine(), "").Policy(authority.Default, "")
		policy.Mode = in.Mode
		return policy.Explain(authority.Call{Command: in.Command}), nil
	},
}

// CheckMode returns an error unless mode is empty or one of the modes.
func CheckMode(mode authority.Mode) error {
	if mode == "" {
		return nil
	}
	return checkOneOf("mode", mode, authority.Modes()...)
}

// SetRuleInput is the input of SetRule.
type SetRuleInput struct {
	Rule string `json:"rule"`
	// List is "allow", "ask" or "deny". With none, the rule is taken out.
	List string `json:"list,omitempty"`
}

// SetRule puts a rule into one list of the user's ambit.toml, and takes it out of the others.
var SetRule = &Operation[SetRuleInput, api.Permissions]{
	Info: Info{Name: "set_rule", Effect: ChangesLimits, OwnSetupOnly: true},
	Check: func(in SetRuleInput) error {
		_, err := rule.Parse(in.Rule)
		return err
	},
	// The map is loaded after the change.
	Needs: always[SetRuleInput](source.Needs{Level: source.NoMap}),
	Run:   runSetRule,
}

func runSetRule(_ context.Context, c *Call, in SetRuleInput) (api.Permissions, error) {
	parsed, err := rule.Parse(in.Rule)
	if err != nil {
		return api.Permissions{}, err
	}
	m := c.machine()
	file := ambittoml.UserFile(&m)
	// A new file at the end of a broken link would pass for the rules that are lost.
	if err := m.CheckLinks(file); err != nil {
		return api.Permissions{}, fmt.Errorf("%s: %w; restore that file, or remove the link", file, err)
	}
	before, err := files.ReadSettled(file)
	if err != nil {
		return api.Permissions{}, err
	}
	after, err := ambittoml.WithRule(before, in.List, parsed)
	if err != nil {
		return api.Permissions{}, doc.ErrorInFile(file, err)
	}
	if err := files.Replace(file, before, after); err != nil {
		return api.Permissions{}, err
	}
	changed := c.reloaded()
	_, err = changed.audit(ledger.RuleChanged, parsed.Text, cmp.Or(in.List, "remove"))
	c.warn(err)
	return listPermissions(c.Source, changed.Map), nil
}
