package cli

import (
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) incidentsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "incidents",
		Short: "Probe the devices and services in ambit.toml, and list their outages",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			ignoreBrokenPipe(command)
			return a.warnIfInterrupted(command, unrecordedWarning, func() error {
				_, err := callAndShow(a, command, ops.Incidents, ops.NoInput{}, (*page).incidents)
				return err
			})
		},
	}
	command.AddCommand(a.resolveIncidentCommand())
	return declareOperations(command, ops.Incidents)
}

func (a *app) resolveIncidentCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "resolve <service>",
		Short:             "Close the open incident of a service or device by hand",
		Args:              cobra.MatchAll(requireArgument("a service or device"), cobra.ExactArgs(1)),
		ValidArgsFunction: a.completeIDs(isServiceOrDevice),
	}
	input := func(args []string) ops.ResolveIncidentInput { return ops.ResolveIncidentInput{Name: args[0]} }
	return bind(a, command, ops.ResolveIncident, input, (*page).incidents)
}

func (p *page) incidents(answer api.Incidents) {
	const maxShown = 20
	if len(answer.Checks) == 0 && len(answer.Incidents) == 0 {
		p.Paragraph(bold("No device or service with a url is declared."), plain("Add one to %s:", p.userConfigFile()))
		p.BlankLine()
		p.CodeBlock(2, "[services.ollama]\nurl = \"http://localhost:11434\"", term.Cyan)
		p.suggestCommand("incidents")
		return
	}
	p.Paragraph(bold("%s open", words.Count(answer.Open, "incident")))
	p.BlankLine()
	p.checks(answer.Checks)
	if len(answer.Incidents) > 0 {
		p.Heading("Incidents")
	}
	var rows []term.Row
	for _, incident := range firstN(answer.Incidents, maxShown) {
		rows = append(rows, term.Row{
			term.Dim.Of(formatTime(incident.Opened)),
			term.Plain.Of(string(incident.ID)),
			incidentState(incident),
		})
	}
	p.Table(rows...)
	if answer.MeanSeconds != nil {
		p.Indented(2, dim("The mean time to repair is %s.", time.Duration(*answer.MeanSeconds)*time.Second))
	}
	p.suggestCommand("status")
}

func incidentState(incident api.Incident) term.Text {
	length := time.Duration(incident.Seconds) * time.Second
	switch {
	case incident.Open:
		return term.Red.Of("open for " + length.String())
	case incident.ClosedManually:
		return plain("resolved by hand after %s", length)
	}
	return plain("repaired in %s", length)
}
