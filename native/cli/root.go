// Package cli is the ambit command. A command parses its flags, calls an operation of package
// ops, and renders the answer. Its file has the command first and its renderers after.
// answer.go has the way from a command to its operation. The other files are named for
// what several commands share.
package cli

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"ambit/native/discover"
	"ambit/readers/load"
)

// Version is set by the linker for a release.
var Version = "0.1.0-dev"

// Main runs the command line and returns the exit code.
func Main() int {
	// A command lives for milliseconds, so collecting garbage early only slows it.
	debug.SetGCPercent(400)
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	a := &app{
		machine: discover.Machine(),
		loader:  load.New(),
		stdin:   os.Stdin,
		stdout:  watchForBrokenPipe(os.Stdout, cancel),
		stderr:  watchForBrokenPipe(os.Stderr, cancel),
	}
	command, err := a.rootCommand().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if errors.Is(err, syscall.EPIPE) && ctx.Err() != nil {
		return exitBrokenPipe
	}
	if _, ok := errors.AsType[failure](err); ok {
		a.warnError(errors.Unwrap(err))
		return exitFailed
	}
	a.warn(err.Error(), "Usage: "+usageLine(command)+`; "ambit help" says more.`)
	return exitUsage
}

// Commands returns the tree of commands, for the manual to describe. They cannot be run.
func Commands() *cobra.Command { return new(app).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := a.readoutCommand()
	root.Version = Version
	root.SetVersionTemplate("ambit {{.Version}}\n")
	// Main prints errors and the usage line itself.
	root.SilenceErrors = true
	root.SilenceUsage = true
	a.addCommonFlags(root)
	root.SetFlagErrorFunc(suggestFlag)
	for _, group := range a.commandGroups() {
		root.AddGroup(&cobra.Group{ID: group.purpose, Title: group.purpose})
		for _, command := range group.commands {
			command.GroupID = group.purpose
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.pageDataCommand())
	root.SetHelpCommand(a.helpCommand())
	root.SetHelpFunc(func(command *cobra.Command, _ []string) {
		_ = a.print(func(p *page) { p.help(command) }) // cobra takes no error from a help function
	})
	return root
}

// commandGroup is the commands for one thing that a person is trying to do.
type commandGroup struct {
	purpose  string
	commands []*cobra.Command
}

// commandGroups returns the commands in the order in which the help lists them.
func (a *app) commandGroups() []commandGroup {
	group := func(purpose string, commands ...*cobra.Command) commandGroup { return commandGroup{purpose, commands} }
	return []commandGroup{
		group("Find and fix what is wrong",
			a.doctorCommand(), a.verifyCommand(), a.incidentsCommand(), a.trustCommand(),
		),
		group("Change your agents",
			a.addCommand(), a.removeCommand(), a.disableCommand(), a.enableCommand(),
			a.connectCommand(), a.disconnectCommand(), a.initRulesCommand(),
		),
		group("See what you have",
			a.statusCommand(), a.setupCommand(), a.compareCommand(), a.graphCommand(),
			a.impactCommand(), a.credentialsCommand(), a.historyCommand(), a.webCommand(),
			a.shareCommand(), a.whereCommand(),
		),
		group("Decide what to add",
			a.nextCommand(), a.goalCommand(), a.proposeCommand(),
		),
		group("Approve and undo changes",
			a.proposalsCommand(), a.approveCommand(), a.rejectCommand(), a.applyCommand(),
			a.rollbackCommand(), a.notifyCommand(),
		),
		group("Set up another machine",
			a.exportCommand(), a.diffCommand(), a.importCommand(),
		),
		group("Control what agents may do",
			a.permissionsCommand(), a.authorityCommand(), a.canCommand(), a.budgetCommand(),
			a.auditCommand(),
		),
		group("See where time and money go",
			a.usageCommand(), a.weighCommand(), a.pricesCommand(), a.workCommand(),
			a.attentionCommand(), a.opportunitiesCommand(), a.roiCommand(),
		),
		group("Run a command or an agent",
			a.chatCommand(), a.runCommand(), a.execCommand(),
		),
		group("For agents and their hooks",
			a.mcpCommand(), a.gateCommand(), a.hookCommand(), a.briefingCommand(),
			a.statuslineCommand(), a.recordCommand(),
		),
	}
}
