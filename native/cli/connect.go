package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/readers/runtimes"
)

func (a *app) connect() *cobra.Command {
	var in ops.ConnectInput
	command := &cobra.Command{
		Use:       "connect [runtime]",
		Short:     "Register Ambit in a runtime; with none named, list what that would do",
		Example:   "ambit connect\nambit connect claude-code --gate --ledger --statusline",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: runtimes.IDs(),
	}
	dryRunFlag(command, &in.DryRun)
	flags := command.Flags()
	flags.BoolVar(&in.Gate, "gate", false, "put the gate in front of every tool call")
	flags.BoolVar(&in.Ledger, "ledger", false, "record tool runs and waits, and brief the agent at each start")
	flags.BoolVar(&in.Statusline, "statusline", false, "add the status line, unless you have one")
	input := func(args []string) ops.ConnectInput {
		in.Runtime = cmp.Or(setup.RuntimeID(joined(args)), a.runtime)
		return in
	}
	render := func(p *page, connection ops.Connection) { p.connection("connect", in.Runtime, connection) }
	return bind(a, command, ops.Connect, input, render)
}

func (a *app) disconnect() *cobra.Command {
	var in ops.DisconnectInput
	command := &cobra.Command{
		Use:       "disconnect [runtime]",
		Short:     "Take Ambit out of a runtime; with none named, list what that would do",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: runtimes.IDs(),
	}
	dryRunFlag(command, &in.DryRun)
	input := func(args []string) ops.DisconnectInput {
		in.Runtime = cmp.Or(setup.RuntimeID(joined(args)), a.runtime)
		return in
	}
	render := func(p *page, connection ops.Connection) { p.connection("disconnect", in.Runtime, connection) }
	return bind(a, command, ops.Disconnect, input, render)
}

func (a *app) initRules() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "init-rules [file]",
		Short: "Write the ask-first habit into CLAUDE.md, AGENTS.md or .cursorrules, once",
		Args:  cobra.MaximumNArgs(1),
	}
	dryRunFlag(command, &dryRun)
	input := func(args []string) ops.InitRulesInput { return ops.InitRulesInput{File: joined(args), DryRun: dryRun} }
	return bind(a, command, ops.InitRules, input, (*page).edited)
}

// connection shows what the command called verb has done. named is empty where it only listed that.
func (p *page) connection(verb string, named setup.RuntimeID, connection ops.Connection) {
	found := connection.Runtimes
	if len(found) == 0 {
		p.Paragraph(bold("No runtime was found."), plain("Name one of %s.", words.List(runtimes.IDs(), "or")))
		return
	}
	p.edited(connection.Edits)
	if named == "" {
		p.BlankLine()
		if len(found) == 1 {
			p.Paragraph(plain("Name the runtime to do it."))
		} else {
			p.Paragraph(plain("Name one of %s to do it.", words.List(mapped(found, text), "or")))
		}
		p.typeNext(verb, string(found[0]))
		return
	}
	if !connection.DryRun {
		p.left(slices.Compact(connection.ManualSteps))
		p.typeNext("setup")
	}
}

func (p *page) edited(e api.Edits) {
	switch count := words.Count(len(e.Edits), "file"); {
	case len(e.Edits) == 0:
		p.Paragraph(bold("There is nothing to change."))
	case e.DryRun:
		p.Paragraph(bold("This would change %s.", count), plain("Nothing was written."))
	default:
		p.Paragraph(bold("%s changed.", count))
	}
	p.changes(e)
}
