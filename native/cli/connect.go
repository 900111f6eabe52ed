package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/readers/runtimes"
)

func (a *app) connectCommand() *cobra.Command {
	var in ops.ConnectInput
	command := &cobra.Command{
		Use:       "connect [runtime]",
		Short:     "Register Ambit in a runtime; with none named, list what that would do",
		Example:   "ambit connect\nambit connect claude-code --gate --ledger --statusline",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: runtimes.IDs(),
	}
	addDryRunFlag(command, &in.DryRun)
	flags := command.Flags()
	flags.BoolVar(&in.Gate, "gate", false, "put the gate in front of every tool call")
	flags.BoolVar(&in.Ledger, "ledger", false, "record tool runs and waits, and brief the agent at each start")
	flags.BoolVar(&in.Statusline, "statusline", false, "add the status line, unless you have one")
	input := func(args []string) ops.ConnectInput {
		in.Runtime = cmp.Or(setup.RuntimeID(joinArgs(args)), a.runtime)
		return in
	}
	render := func(p *page, connection ops.Connection) { p.connection("connect", in.Runtime, connection) }
	return bind(a, command, ops.Connect, input, render)
}

func (a *app) disconnectCommand() *cobra.Command {
	var in ops.DisconnectInput
	command := &cobra.Command{
		Use:       "disconnect [runtime]",
		Short:     "Remove Ambit from a runtime; with none named, list what that would do",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: runtimes.IDs(),
	}
	addDryRunFlag(command, &in.DryRun)
	input := func(args []string) ops.DisconnectInput {
		in.Runtime = cmp.Or(setup.RuntimeID(joinArgs(args)), a.runtime)
		return in
	}
	render := func(p *page, connection ops.Connection) { p.connection("disconnect", in.Runtime, connection) }
	return bind(a, command, ops.Disconnect, input, render)
}

// connection shows the result of connect or disconnect, whichever commandName is.
// If no runtime was named, the command has only listed what it would do.
func (p *page) connection(commandName string, named setup.RuntimeID, connection ops.Connection) {
	if len(connection.Runtimes) == 0 {
		p.Paragraph(bold("No runtime was found."), plain("Name one of %s.", words.List(runtimes.IDs(), "or")))
		return
	}
	p.editResult(connection.Edits)
	if named == "" {
		p.askForRuntime(commandName, connection.Runtimes)
		return
	}
	if !connection.DryRun {
		p.manualSteps(slices.Compact(connection.ManualSteps))
		p.suggestCommand("setup")
	}
}

func (p *page) askForRuntime(commandName string, found []setup.RuntimeID) {
	ids := mapStrings(found, func(id setup.RuntimeID) string { return string(id) })
	p.BlankLine()
	if len(ids) == 1 {
		p.Paragraph(plain("Name the runtime to do it."))
	} else {
		p.Paragraph(plain("Name one of %s to do it.", words.List(ids, "or")))
	}
	p.suggestCommand(commandName, ids[0])
}
