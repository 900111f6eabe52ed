package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) audit() *cobra.Command {
	var in ops.AuditInput
	var format string
	command := &cobra.Command{
		Use:     "audit [query]",
		Short:   "The trail of checks, grants, proposals, refusals and runs, newest first",
		Example: "ambit audit action:refuse\nambit audit actor:ana target:payments\nambit audit --format otlp",
		RunE: func(command *cobra.Command, args []string) error {
			in.Query = joined(args)
			switch format {
			case "text":
				return a.auditAsTable(command, in)
			case "otlp":
				return a.auditAsTraces(command, in)
			}
			return fmt.Errorf("no format %q; write text or otlp", format)
		},
	}
	a.sinceFlag(command, &in.Period)
	command.Flags().IntVar(&in.Limit, "limit", 0, "at most `N` events; 40 in a table, and all otherwise")
	command.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text, or otlp for the control plane's spans")
	return calling(command, ops.Audit)
}

func (a *app) auditAsTable(command *cobra.Command, in ops.AuditInput) error {
	const tableRows = 40
	if in.Limit <= 0 && !a.json {
		in.Limit = tableRows
	}
	_, err := answer(a, command, ops.Audit, in, (*page).audit)
	return err
}

func (a *app) auditAsTraces(command *cobra.Command, in ops.AuditInput) error {
	loaded, err := ops.Audit.Load(a.session(), in)
	if err != nil {
		return err
	}
	a.reportErrors(loaded)
	audit, err := call(a, command, ops.Audit, loaded, in)
	if err != nil {
		return err
	}
	return cmp.Or(a.printJSON(ledger.EncodeOTLP(audit.Events, Version)), a.failIfUnread(loaded))
}

func (p *page) audit(a api.Audit) {
	if p.absent(a.NoData) {
		return
	}
	if len(a.Events) == 0 {
		p.Paragraph(bold("Nothing in the trail matches."))
		return
	}
	p.Paragraph(bold("The last %s,", words.Count(len(a.Events), "event")), plain("newest first"))
	p.BlankLine()
	var rows []term.Row
	for _, e := range a.Events {
		what := term.Join(" ", term.Plain.Of(e.Target), term.Dim.Of(p.AbbreviateHome(e.Detail)))
		rows = append(rows, term.Row{dim("%s", minute(e.At)[len("2026-"):]), term.Plain.Of(e.Actor), term.Bold.Of(string(e.Action)), what})
	}
	p.Table(rows...)
}
