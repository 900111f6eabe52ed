package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
)

func (a *app) trust() *cobra.Command {
	var in ops.TrustInput
	var yes bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Show what this project's files would run, and let them",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			// The configs are read once, so that what is trusted is exactly what was shown.
			loaded, err := ops.Trust.Load(a.session(), in)
			if err != nil {
				return err
			}
			a.reportErrors(loaded)
			if !in.Revoke {
				if agreed, err := a.showClaimsAndAsk(command, loaded, yes); !agreed {
					return err
				}
			}
			trust, err := call(a, command, ops.Trust, loaded, in)
			if err != nil {
				return err
			}
			return show(a, trust, (*page).trust)
		},
	}
	command.Flags().BoolVar(&in.Revoke, "revoke", false, "take the trust back")
	command.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return calling(command, ops.ProjectClaims, ops.Trust)
}

// showClaimsAndAsk reports whether there are claims to trust, and the person agrees to. With --json it never asks.
func (a *app) showClaimsAndAsk(command *cobra.Command, loaded *source.Loaded, yes bool) (agreed bool, err error) {
	claims, err := call(a, command, ops.ProjectClaims, loaded, ops.NoInput{})
	if err != nil {
		return false, err
	}
	if len(claims.Items) == 0 || claims.Trusted || a.json && !yes {
		return false, show(a, claims, func(p *page, trust api.Trust) {
			p.claims(trust)
			p.trust(trust)
		})
	}
	if a.json {
		return true, nil
	}
	err = a.print(func(p *page) {
		p.claims(claims)
		p.BlankLine()
	})
	if err != nil {
		return false, err
	}
	if yes || a.confirm("Trust these as they are now?") {
		return true, nil
	}
	a.warn(`Nothing was trusted. "ambit trust --yes" does it without asking.`)
	return false, errReported
}

func (a *app) confirm(question string) bool {
	fmt.Fprint(a.stderr, question+" [y/N] ")
	line, _ := bufio.NewReader(a.stdin).ReadString('\n')
	if !term.IsTerminal(a.stdin) {
		fmt.Fprintln(a.stderr)
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
}

func (p *page) claims(t api.Trust) {
	if len(t.Items) == 0 {
		return
	}
	p.Paragraph(bold("What %s would run, reach or have Ambit believe", p.AbbreviateHome(t.Project)))
	someKnown := slices.ContainsFunc(t.Items, func(c api.TrustItem) bool { return c.Trusted })
	for _, claim := range t.Items {
		var changed term.Text
		if someKnown && !claim.Trusted {
			changed = term.Yellow.Of("new or changed")
		}
		p.BlankLine()
		p.Indented(2, term.Bold.Of(claim.Name), term.Dim.Of(p.AbbreviateHome(position(setup.Problem{File: claim.File, Line: claim.Line}))), changed)
		for _, line := range claim.Description {
			p.Line(plain("   "), term.Plain.Of(strings.ReplaceAll(line, "\t", "  ")))
		}
	}
}

func (p *page) trust(t api.Trust) {
	p.BlankLine()
	switch {
	case len(t.Items) == 0:
		p.Paragraph(bold("There is nothing to trust here."), plain("This project's files declare no server, model address or ambit.toml."))
		p.typeNext("verify")
	case t.Trusted:
		p.Paragraph(bold("%s is trusted,", p.AbbreviateHome(t.Project)), plain("until one of these changes."))
		p.typeNext("verify")
	default:
		p.Paragraph(bold("%s is not trusted.", p.AbbreviateHome(t.Project)), plain("Its servers and checks do not run."))
		p.typeNext("trust")
	}
}
