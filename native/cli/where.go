package cli

import (
	"os"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/discover"
	"ambit/native/store"
	"ambit/native/term"
	"ambit/readers/ambittoml"
	"ambit/readers/load"
)

func (a *app) where() *cobra.Command {
	return &cobra.Command{
		Use: "where", Short: "The files that Ambit keeps, and every path that it looks in", Args: onlySubcommands,
		RunE: func(*cobra.Command, []string) error {
			database := discover.Database(a.machine)
			where := api.Where{Config: placeOf(ambittoml.UsersFile(&a.machine)), Database: placeOf(database), Key: placeOf(store.KeyFile(database)), State: placeOf(discover.State(a.machine))}
			switch {
			case a.demo:
				where.Sample, where.Looks = true, load.Places(load.SampleMachine())
			case len(a.configs) > 0:
				given := api.Places{ID: "config", Name: "Named by --config"}
				for _, config := range a.configs {
					given.Paths = append(given.Paths, placeOf(config))
				}
				where.Looks = []api.Places{given}
			default:
				where.Looks = append(load.Places(a.machine), load.LogPlaces(a.machine))
			}
			return show(a, where, (*page).where)
		},
	}
}

func placeOf(path string) api.Place {
	_, err := os.Stat(path)
	return api.Place{Path: path, Exists: err == nil || path == "-"}
}

func (p *page) where(w api.Where) {
	place := func(place api.Place) term.Text {
		if place.Exists {
			return term.Join(" ", term.Green.Of("●"), term.Plain.Of(p.Short(place.Path)))
		}
		return term.Dim.Of("· " + p.Short(place.Path))
	}
	p.Say(term.Green.Of("●"), dim("is there  · is not"))
	p.Heading("Ambit's own files")
	p.Table(term.Row{plain("declarations"), place(w.Config)}, term.Row{plain("database"), place(w.Database)}, term.Row{plain("key"), place(w.Key)},
		term.Row{plain("hooks' files"), place(w.State)})
	for _, group := range w.Looks {
		p.Heading(group.Name)
		for _, path := range group.Paths {
			p.Line(term.Plain.Of(" "), place(path))
		}
	}
	p.typeNext("setup")
}
