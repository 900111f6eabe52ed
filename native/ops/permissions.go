package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/guard"
	"ambit/core/ledger"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/native/files"
	"ambit/native/gate"
	"ambit/native/source"
	"ambit/readers/ambittoml"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/runtimes"
)

// Permissions says what each runtime's own files let it do, and lists Ambit's rules that hold here.
var Permissions = &Operation[NoInput, api.Permissions]{
	Info: Info{Name: "permissions", Effect: Reads},
	Run: func(_ context.Context, c *Call, _ NoInput) (api.Permissions, error) {
		return listPermissions(c.Source, c.Map), nil
	},
}

func listPermissions(s *source.Source, m *api.Map) api.Permissions {
	permissions := m.Permissions()
	permissions.Trouble = rulesTrouble(s)
	return permissions
}

// rulesTrouble names a file of Ambit's own whose rules the gate cannot all read, or returns "".
func rulesTrouble(s *source.Source) string {
	if s.Demo {
		return ""
	}
	return ambittoml.ReadPermissions(s.Machine, s.Machine.Dir).Problem
}

// TestPermissionInput is the input of TestPermission.
type TestPermissionInput struct {
	Command string         `json:"command" jsonschema:"a command line, path, URL or server/tool; it is not run"`
	Kind    rule.Kind      `json:"kind,omitempty" jsonschema:"sh, read, edit, fetch or mcp"`
	Mode    authority.Mode `json:"mode,omitempty" jsonschema:"to judge it as a step of Ambit's own agent"`
	// MayRunGit lets the guard ask git what is uncommitted. It is no JSON field, so only the terminal can set it.
	MayRunGit bool `json:"-"`
}

// TestPermission says what would happen to a call in each runtime, and explains the gate's verdict.
// It never runs the call.
var TestPermission = &Operation[TestPermissionInput, api.PermissionTest]{
	Info: Info{Name: "permissions_test", Effect: Reads},
	Check: func(in TestPermissionInput) error {
		_, err := api.ParseCall(in.Kind, in.Command)
		return errors.Join(err, CheckMode(in.Mode))
	},
	Needs: always[TestPermissionInput](source.Needs{Level: source.WithoutWrites}),
	Run: func(_ context.Context, c *Call, in TestPermissionInput) (api.PermissionTest, error) {
		call, _ := api.ParseCall(in.Kind, in.Command) // Check has passed it
		var git guard.Git
		if in.MayRunGit && c.Source.IsOwnSetup() {
			git = gate.New(c.Source.Loader, c.machine(), "").Git()
		}
		return c.TestPermission(call, in.Mode, git), nil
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

// parse takes Ambit's own spelling of a rule, and that of a runtime.
func (in SetRuleInput) parse() (rule.Rule, error) {
	decision := cmp.Or(permission.Decision(in.List), permission.Deny)
	return runtimes.All(&host.Machine{}).ParseRule(decision, in.Rule)
}

// SetRule puts a rule into one list of the user's ambit.toml, and takes it out of the others.
var SetRule = &Operation[SetRuleInput, api.Permissions]{
	Info: Info{Name: "set_rule", Effect: ChangesLimits, OwnSetupOnly: true},
	Check: func(in SetRuleInput) error {
		_, err := in.parse()
		return err
	},
	// The map is loaded after the change.
	Needs: always[SetRuleInput](source.Needs{Level: source.NoMap}),
	Run:   runSetRule,
}

func runSetRule(_ context.Context, c *Call, in SetRuleInput) (api.Permissions, error) {
	parsed, err := in.parse()
	if err != nil {
		return api.Permissions{}, err
	}
	err = changeOwnConfig(c, ambittoml.UserFile(new(c.machine())), func(text []byte) ([]byte, error) {
		return ambittoml.WithRule(text, in.List, parsed)
	})
	if err != nil {
		return api.Permissions{}, err
	}
	changed := c.reloaded()
	_, err = changed.audit(ledger.RuleChanged, parsed.Text, cmp.Or(in.List, "remove"))
	c.warn(err)
	return listPermissions(c.Source, changed.Map), nil
}

// changeOwnConfig replaces an ambit.toml with what change makes of its text.
func changeOwnConfig(c *Call, file string, change func(text []byte) ([]byte, error)) error {
	// A new file at the end of a broken link would pass for the rules that are lost.
	if err := new(c.machine()).CheckLinks(file); err != nil {
		return fmt.Errorf("%s: %w; restore that file, or remove the link", file, err)
	}
	before, err := files.ReadSettled(file)
	if err != nil {
		return err
	}
	after, err := change(before)
	if err != nil {
		return doc.ErrorInFile(file, err)
	}
	return files.Replace(file, before, after)
}
