package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/native/term"
)

func (a *app) can() *cobra.Command {
	var target string
	var exitCode bool
	var spend float64
	command := &cobra.Command{
		Use: "can <capability[/action]>", Short: "ALLOW, CONFIRM or DENY, and why", Args: cobra.MatchAll(needs("a capability"), cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			if !isAmount(spend) {
				return errors.New("--spend takes dollars, such as 2.50")
			}
			var can api.Can
			err := answer(a, func(m *api.Map) (api.Can, error) {
				use, err := m.Use(args[0])
				if err == nil && a.live == nil {
					can = m.Can(authority.Request{Use: use, Target: a.place(target), Spend: spend})
				} else if err == nil {
					can, err = a.live.Ask(a.person(), use, a.place(target), spend)
				}
				return can, err
			}, (*page).can)
			switch {
			case !exitCode:
				return err
			case err != nil: // 1 would read as CONFIRM
				a.warn(err.Error())
				return exit(2)
			}
			return map[authority.Decision]error{authority.Ask: exit(1), authority.Deny: exit(2)}[can.Decision]
		},
		ValidArgsFunction: a.completeIDs(isCapability),
	}
	command.Flags().StringVar(&target, "target", "", "the `TARGET` that it would be done to, for grants with a scope")
	command.Flags().Float64Var(&spend, "spend", 0, "what it would cost, in `USD`, for a capability with a budget")
	command.Flags().BoolVar(&exitCode, "exit-code", false, "exit 0 for ALLOW, 1 for CONFIRM and 2 for DENY")
	return command
}

func (p *page) can(c api.Can) {
	style := map[authority.Decision]term.Style{authority.Allow: term.Green, authority.Ask: term.Yellow, authority.Deny: term.Red}[c.Decision]
	p.Say(style.Of(c.Word), plain("%s.", p.Short(c.Reason)))
	if c.Lift != "" {
		p.Gap()
		p.Line(dim("To change that:"), term.Cyan.Of(c.Lift))
	}
}

func (a *app) record() *cobra.Command {
	return &cobra.Command{
		Use: "record <capability> [note]", Short: "File a deficit: work needed this capability and did not have it", Args: needs("a capability"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.ownSetupOnly(); err != nil {
				return err
			}
			return answer(a, func(m *api.Map) (api.Deficit, error) {
				use, err := m.Use(args[0])
				if err != nil {
					return api.Deficit{}, err
				}
				err = a.live.Note(a.person(), ledger.Deficit, string(use.Capability), strings.Join(args[1:], " "))
				return a.live.Deficit(use.Capability), err
			}, (*page).deficit)
		},
		ValidArgsFunction: a.completeIDs(isCapability),
	}
}

func (p *page) deficit(d api.Deficit) {
	p.Say(bold("Filed against %s,", d.Name), plain("which makes %d in 30 days.", d.Count))
	p.typeNext("next")
}
