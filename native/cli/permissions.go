package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/native/files"
	"ambit/native/gate"
	"ambit/native/term"
	"ambit/readers/ambittoml"
	"ambit/readers/doc"
)

func (a *app) permissions() *cobra.Command {
	command := &cobra.Command{
		Use: "permissions", Short: "The deny, ask and allow rules that hold here", Args: onlySubcommands,
		Example: "ambit permissions deny 'sh(git push*)'\nambit permissions ask 'mcp(github/merge*)'\nambit permissions test 'make && git push'",
		RunE: func(*cobra.Command, []string) error {
			return answer(a, always((*api.Map).Permissions), (*page).permissions)
		},
	}
	for _, list := range []string{"allow", "ask", "deny"} {
		command.AddCommand(a.editRule(list, list, "Add a rule to the "+list+" list of your ambit.toml"))
	}
	command.AddCommand(a.editRule("remove", "", "Take a rule out of your ambit.toml"), a.testCommand())
	return command
}

func (a *app) editRule(verb, list, short string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " <rule>", Short: short, Args: needs("a rule, such as 'sh(git push*)'"),
		RunE: func(_ *cobra.Command, args []string) error {
			r, err := rule.Parse(strings.Join(args, " "))
			if err = errors.Join(err, a.ownSetupOnly()); err != nil {
				return err
			}
			file := ambittoml.UsersFile(&a.machine)
			before, err := files.Read(file)
			if err != nil {
				return failure{err}
			}
			after, err := ambittoml.WithRule(before, list, r)
			if err != nil {
				return failure{doc.In(file, err)}
			}
			if err := files.Replace(file, before, after); err != nil {
				return failure{err}
			}
			return answer(a, func(*api.Map) (api.Permissions, error) {
				a.warnOf(a.live.Note(a.person(), ledger.Ruled, r.Text, verb))
				return a.live.Permissions(), nil
			}, (*page).permissions)
		},
	}
}

func modeFlag(command *cobra.Command, mode *authority.Mode, usage string) {
	command.Flags().StringVar((*string)(mode), "mode", "", usage+": plan, default, acceptEdits or yolo")
}

func checkMode(mode authority.Mode) error {
	if mode != "" && !slices.Contains(authority.Modes(), mode) {
		return fmt.Errorf("no mode %q; write %s", mode, words.List(mapped(authority.Modes(), text), "or"))
	}
	return nil
}

func (a *app) testCommand() *cobra.Command {
	var mode authority.Mode
	command := &cobra.Command{
		Use: "test <command>", Short: "Explain the verdict on a command, without running it", Args: needs("a command"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := errors.Join(checkMode(mode), a.ownSetupOnly()); err != nil {
				return err
			}
			line := args[0]
			if len(args) > 1 {
				line = shell.Quote(args)
			}
			// With a mode, the project's trusted allow rules are read too.
			p := gate.New(a.loader, a.machine, "").Policy(authority.Default, "")
			p.Mode = mode
			return show(a, p.Explain(authority.Call{Command: line}), (*page).verdict)
		},
	}
	modeFlag(command, &mode, "judge it as a step of Ambit's own in this `MODE`")
	return command
}

func (p *page) verdict(v authority.Verdict) {
	label := map[authority.Decision]term.Text{
		authority.Deny: term.Red.Of("DENY"), authority.Ask: term.Yellow.Of("ASK"), authority.Allow: term.Green.Of("ALLOW"), authority.Silent: bold("No opinion:"),
	}[v.Decision]
	p.Say(label, plain("%s.", v.Reason))
	p.Gap()
	var rows []term.Row
	if v.Decision != authority.Silent {
		rows = []term.Row{{dim("layer"), term.Plain.Of(string(v.Layer))}, {dim("rule"), term.Plain.Of(v.Rule)}}
	}
	for i, part := range v.Parts {
		rows = append(rows, term.Row{dim("part %d", i+1), term.Plain.Of(part)})
	}
	if v.Lift != "" {
		rows = append(rows, term.Row{dim("to lift it"), term.Cyan.Of(p.Short(v.Lift))})
	}
	p.Table(rows...)
}

func (p *page) permissions(r api.Permissions) {
	p.Say(bold("%d deny, %d ask and %d allow rules.", len(r.Deny), len(r.Ask), len(r.Allow)), plain("Taint is set to %s. The floor holds whatever they say.", r.Taint))
	if trouble := ambittoml.ReadPermissions(p.app.machine, p.app.machine.Dir).Trouble; trouble != "" && !r.Sample {
		p.Say(term.Red.Of("The gate asks about every call until this is mended:"), term.Plain.Of(p.Short(trouble)))
	}
	p.Gap()
	var rows []term.Row
	for i, list := range [][]rule.Rule{r.Deny, r.Ask, r.Allow, r.Untrusted} {
		label := []term.Text{term.Red.Of("deny"), term.Yellow.Of("ask"), term.Green.Of("allow"), dim("allow, once trusted")}[i]
		for _, one := range list {
			rows = append(rows, term.Row{label, term.Plain.Of(one.Text), dim("%s:%d", p.Short(one.File), one.Line)})
		}
	}
	if p.Table(rows...); rows == nil {
		p.typeNext("permissions", "ask", "sh(git push*)")
	} else {
		p.typeNext("permissions", "test", "git push")
	}
}
