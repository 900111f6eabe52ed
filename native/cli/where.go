package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) whereCommand() *cobra.Command {
	const short = "The files that Ambit keeps, and every path that it looks in"
	return simpleCommand(a, "where", short, ops.Where, (*page).where)
}

func (p *page) where(locations api.Locations) {
	p.Paragraph(term.Green.Of("●"), dim("exists  · does not"))
	p.Heading("Ambit's own files")
	p.Table(
		term.Row{plain("declarations"), p.markedPath(locations.Config)},
		term.Row{plain("database"), p.markedPath(locations.Database)},
		term.Row{plain("key"), p.markedPath(locations.Key)},
		term.Row{plain("state, backups"), p.markedPath(locations.State)},
	)
	for _, runtime := range locations.SearchPaths {
		p.Heading(runtime.Name)
		for _, path := range runtime.Paths {
			p.Line(plain(" "), p.markedPath(path))
		}
	}
	p.suggestCommand("setup")
}

// markedPath returns a path after a mark that says whether it exists.
func (p *page) markedPath(status api.PathStatus) term.Text {
	path := p.AbbreviateHome(status.Path)
	if status.Exists {
		return spaced(term.Green.Of("●"), term.Plain.Of(path))
	}
	return term.Dim.Of("· " + path)
}
