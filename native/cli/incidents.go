package cli

import (
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/ambittoml"
)

func (a *app) incidents() *cobra.Command {
	command := &cobra.Command{
		Use:   "incidents",
		Short: "Probe the devices and services in ambit.toml, and list their outages",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.interruptibly(command, func() error {
				_, err := answer(a, command, ops.Incidents, ops.NoInput{}, (*page).incidents)
				return err
			})
		},
	}
	command.AddCommand(a.resolveIncident())
	return calling(command, ops.Incidents)
}

func (a *app) resolveIncident() *cobra.Command {
	command := &cobra.Command{
		Use:               "resolve <service>",
		Short:             "Close the open incident of a service or device by hand",
		Args:              cobra.MatchAll(needs("a service or device"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(func(kind node.Kind) bool { return kind == node.Service || kind == node.Device }),
	}
	input := func(args []string) ops.ResolveIncidentInput { return ops.ResolveIncidentInput{Name: args[0]} }
	return bind(a, command, ops.ResolveIncident, input, (*page).incidents)
}

func (p *page) incidents(i api.Incidents) {
	const most = 20
	if len(i.Checks)+len(i.Incidents) == 0 {
		p.Paragraph(bold("No device or service with a url is declared."), plain("Add one to %s:", p.AbbreviateHome(ambittoml.UsersFile(&p.app.machine))))
		p.CodeBlock(2, "\n[services.ollama]\nurl = \"http://localhost:11434\"", term.Cyan)
		p.typeNext("incidents")
		return
	}
	span := func(seconds int) string { return (time.Duration(seconds) * time.Second).String() }
	var rows []term.Row
	for _, incident := range i.Incidents {
		state := plain("repaired in %s", span(incident.Seconds))
		if incident.Open {
			state = term.Red.Of("open for " + span(incident.Seconds))
		} else if incident.ClosedManually {
			state = plain("resolved by hand after %s", span(incident.Seconds))
		}
		rows = append(rows, term.Row{dim("%s", minute(incident.Opened)), term.Plain.Of(string(incident.ID)), state})
	}
	p.Paragraph(bold("%s open", words.Count(i.Open, "incident")))
	p.BlankLine()
	p.checks(i.Checks)
	if len(rows) > 0 {
		p.Heading("Incidents")
		p.Table(rows[:min(len(rows), most)]...)
	}
	if i.MeanSeconds != nil {
		p.Indented(2, dim("The mean time to repair is %s.", span(*i.MeanSeconds)))
	}
	p.typeNext("status")
}
