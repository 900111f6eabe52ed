package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) credentialsCommand() *cobra.Command {
	const short = "What would stop if each credential were revoked"
	return simpleCommand(a, "credentials", short, ops.Credentials, (*page).credentials)
}

func (p *page) credentials(answer api.Credentials) {
	if len(answer.Credentials) == 0 {
		p.Paragraph(
			bold("No entry uses a credential that Ambit can see."),
			plain("Name a sign-in that entries share under [credentials] in %s.", p.userConfigFile()),
		)
		p.suggestCommand("graph", "fragility")
		return
	}
	p.Paragraph(bold("%s,", words.Count(len(answer.Credentials), "credential")), plain("known by name only"))
	for _, credential := range answer.Credentials {
		wouldEnd := dim("no capability")
		if len(credential.Stops) > 0 {
			wouldEnd = term.Plain.Of(listNames(credential.Stops))
		}
		p.BlankLine()
		p.Paragraph(term.Bold.Of(string(credential.ID)), dim("(%s)", describeCredentialSource(credential.Source)))
		p.Table(
			term.Row{dim("used by"), term.Plain.Of(listIDs(credential.UsedBy))},
			term.Row{dim("would end"), wouldEnd},
		)
	}
	p.suggestCommand("impact", shortID(answer.Credentials[0].ID))
}

func describeCredentialSource(source setup.CredentialSource) string {
	switch source {
	case setup.FromDeclaration:
		return "declared in ambit.toml"
	case setup.FromVariable:
		return "read from a variable"
	case setup.FromValue:
		return "written out in a config"
	}
	return ""
}
