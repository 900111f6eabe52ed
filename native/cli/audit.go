package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) auditCommand() *cobra.Command {
	var in ops.AuditInput
	var format string
	command := &cobra.Command{
		Use:     "audit [query]",
		Short:   "The trail of checks, grants, proposals, questions, refusals and runs, newest first",
		Example: "ambit audit action:refuse\nambit audit actor:ana target:payments\nambit audit --format otlp",
		RunE: func(command *cobra.Command, args []string) error {
			in.Query = joinArgs(args)
			switch format {
			case "text":
				return a.auditAsTable(command, in)
			case "otlp":
				return a.auditAsTraces(command, in)
			}
			return fmt.Errorf("no format %q; write text or otlp", format)
		},
	}
	a.addSinceFlag(command, &in.Period)
	command.Flags().IntVar(&in.Limit, "limit", 0, "at most `N` events; 40 in a table, and all otherwise")
	command.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text, or otlp for the control plane's spans")
	return declareOperations(command, ops.Audit)
}

func (a *app) auditAsTable(command *cobra.Command, in ops.AuditInput) error {
	const tableRows = 40
	if in.Limit <= 0 && !a.json {
		in.Limit = tableRows
	}
	_, err := callAndShow(a, command, ops.Audit, in, (*page).audit)
	return err
}

func (a *app) auditAsTraces(command *cobra.Command, in ops.AuditInput) error {
	loaded, err := ops.Audit.Load(a.session(), in)
	if err != nil {
		return err
	}
	a.warnOfUnreadFiles(loaded)
	audit, err := callOn(a, command, ops.Audit, loaded, in)
	if err != nil {
		return err
	}
	if err := a.printJSON(ledger.EncodeOTLP(audit.Events, Version)); err != nil {
		return err
	}
	return a.failIfUnread(loaded)
}

func (p *page) audit(audit api.Audit) {
	const timeWithoutYear = "01-02 15:04"
	if audit.NoDataReason != "" {
		p.noData(audit.NoData)
		return
	}
	if len(audit.Events) == 0 {
		p.Paragraph(bold("Nothing in the trail matches."))
		return
	}
	p.Paragraph(bold("The last %s,", words.Count(len(audit.Events), "event")), plain("newest first"))
	p.BlankLine()
	var rows []term.Row
	for _, event := range audit.Events {
		rows = append(rows, term.Row{
			term.Dim.Of(event.At.Local().Format(timeWithoutYear)),
			term.Plain.Of(event.Actor),
			term.Bold.Of(string(event.Action)),
			spaced(term.Plain.Of(event.Target), term.Dim.Of(p.AbbreviateHome(event.Detail))),
		})
	}
	p.Table(rows...)
}
