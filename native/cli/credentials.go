package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/ambittoml"
)

func (a *app) credentials() *cobra.Command {
	return bindPlain(a, "credentials", "What revoking each credential would end", ops.Credentials, (*page).credentials)
}

func (p *page) credentials(c api.Credentials) {
	if len(c.Credentials) == 0 {
		p.Paragraph(bold("No entry uses a credential that Ambit can see."),
			plain("Name a sign-in that entries share under [credentials] in %s.", p.AbbreviateHome(ambittoml.UsersFile(&p.app.machine))))
		p.typeNext("graph", "fragility")
		return
	}
	p.Paragraph(bold("%s,", words.Count(len(c.Credentials), "credential")), plain("known by name only"))
	sources := map[setup.CredentialSource]string{
		setup.FromDeclaration: "declared in ambit.toml", setup.FromVariable: "read from a variable", setup.FromValue: "written out in a config",
	}
	for _, credential := range c.Credentials {
		ends := term.Plain.Of(names(credential.Stops))
		if ends == nil {
			ends = dim("no capability")
		}
		p.BlankLine()
		p.Paragraph(term.Bold.Of(string(credential.ID)), dim("(%s)", sources[credential.Source]))
		p.Table(term.Row{dim("used by"), term.Plain.Of(ids(credential.UsedBy))}, term.Row{dim("would end"), ends})
	}
	p.typeNext("impact", typed(c.Credentials[0].ID))
}
