package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) where() *cobra.Command {
	return bindPlain(a, "where", "The files that Ambit keeps, and every path that it looks in", ops.Where, (*page).where)
}

func (p *page) where(w api.Locations) {
	place := func(place api.PathStatus) term.Text {
		if place.Exists {
			return term.Join(" ", term.Green.Of("●"), term.Plain.Of(p.AbbreviateHome(place.Path)))
		}
		return term.Dim.Of("· " + p.AbbreviateHome(place.Path))
	}
	p.Paragraph(term.Green.Of("●"), dim("is there  · is not"))
	p.Heading("Ambit's own files")
	p.Table(term.Row{plain("declarations"), place(w.Config)}, term.Row{plain("database"), place(w.Database)}, term.Row{plain("key"), place(w.Key)},
		term.Row{plain("hooks' files"), place(w.State)})
	for _, group := range w.SearchPaths {
		p.Heading(group.Name)
		for _, path := range group.Paths {
			p.Line(term.Plain.Of(" "), place(path))
		}
	}
	p.typeNext("setup")
}
