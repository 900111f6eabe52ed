package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) trustCommand() *cobra.Command {
	var in ops.TrustInput
	var assumeYes bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Show what this project's files would run, and allow it",
		Args:  onlySubcommands,
		RunE:  func(command *cobra.Command, _ []string) error { return a.changeTrust(command, in, assumeYes) },
	}
	command.Flags().BoolVar(&in.Revoke, "revoke", false, "stop trusting this project")
	command.Flags().BoolVar(&assumeYes, "yes", false, "do not ask")
	return declareOperations(command, ops.TrustStatus, ops.Trust)
}

func (a *app) changeTrust(command *cobra.Command, in ops.TrustInput, assumeYes bool) error {
	// The configs are read once, so that what is trusted is exactly what was shown.
	loaded, err := ops.Trust.Load(a.session(), in)
	if err != nil {
		return err
	}
	a.warnOfUnreadFiles(loaded)
	if !in.Revoke {
		claims, err := callOn(a, command, ops.TrustStatus, loaded, ops.NoInput{})
		if err != nil {
			return err
		}
		nothingToTrust := len(claims.Items) == 0 || claims.Trusted
		cannotAsk := a.json && !assumeYes
		if nothingToTrust || cannotAsk {
			return show(a, claims, (*page).claimsAndTrust)
		}
		if err := a.askToTrust(claims, assumeYes); err != nil {
			return err
		}
	}
	trust, err := callOn(a, command, ops.Trust, loaded, in)
	if err != nil {
		return err
	}
	return show(a, trust, (*page).trust)
}

// askToTrust shows the claims, and returns nil if the person agrees to them. With --json it prints nothing.
func (a *app) askToTrust(claims api.Trust, assumeYes bool) error {
	if !a.json {
		err := a.print(func(p *page) {
			p.claims(claims)
			p.BlankLine()
		})
		if err != nil {
			return err
		}
	}
	if assumeYes || a.confirm("Trust these as they are now?") {
		return nil
	}
	a.warn(`Nothing was trusted. "ambit trust --yes" does it without asking.`)
	return errReported
}

func (p *page) claimsAndTrust(trust api.Trust) {
	p.claims(trust)
	p.trust(trust)
}

// claims lists all that a project's files would be trusted with.
func (p *page) claims(trust api.Trust) {
	if len(trust.Items) == 0 {
		return
	}
	p.Paragraph(bold("What %s would run, contact or declare to Ambit", p.AbbreviateHome(trust.Project)))
	anyTrusted := slices.ContainsFunc(trust.Items, func(claim api.TrustItem) bool { return claim.Trusted })
	for _, claim := range trust.Items {
		var changed term.Text
		if anyTrusted && !claim.Trusted {
			changed = term.Yellow.Of("new or changed")
		}
		position := p.AbbreviateHome(formatPosition(claim.File, claim.Line))
		p.BlankLine()
		p.Indented(2, term.Bold.Of(claim.Name), term.Dim.Of(position), changed)
		for _, line := range claim.Description {
			p.Line(plain("   "), term.Plain.Of(strings.ReplaceAll(line, "\t", "  ")))
		}
	}
}

func (p *page) trust(trust api.Trust) {
	project := p.AbbreviateHome(trust.Project)
	p.BlankLine()
	switch {
	case len(trust.Items) == 0:
		p.Paragraph(
			bold("There is nothing to trust here."),
			plain("This project's files declare no server, test runner, model address or ambit.toml."),
		)
		p.suggestCommand("verify")
	case trust.Trusted:
		p.Paragraph(bold("%s is trusted,", project), plain("until one of these changes."))
		p.suggestCommand("verify")
	case trust.OnlyProgramsWait:
		p.Paragraph(
			bold("Not all of %s is trusted.", project),
			plain("Its test runner and programs are not run, and its chat commands wait."),
		)
		p.suggestChange("trust")
	default:
		p.Paragraph(bold("%s is not trusted.", project), plain("Its servers and checks do not run."))
		p.suggestChange("trust")
	}
}
