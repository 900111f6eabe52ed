// Package cli is the ambit command. Each command has a file, and does three
// things: parse flags, call one operation, render the answer.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ambit/core/words"
	"ambit/native/discover"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Version is set by the linker for a release.
var Version = "0.1.0-dev"

// Exit codes, beside 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// failure is an error in doing what was asked. Any other is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func asFailure(err error) error {
	if err != nil {
		return failure{err}
	}
	return nil
}

// exit ends a command that has already said all, with this code.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

const errReported = exit(exitFailed)

// Main runs the command line and returns the exit code.
func Main() int {
	// A command lives for milliseconds, so collecting garbage early only slows it.
	debug.SetGCPercent(400)
	a := &app{
		machine: discover.Machine(),
		loader:  load.New(),
		stdin:   os.Stdin,
		stdout:  os.Stdout,
		stderr:  os.Stderr,
	}
	command, err := a.root().ExecuteC()
	var code exit
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case errors.As(err, &failure{}):
		a.warnOf(errors.Unwrap(err))
		return exitFailed
	}
	a.warn(err.Error(), "Usage: "+strings.TrimSuffix(command.UseLine(), " [flags]")+`; "ambit help" says more.`)
	return exitUsage
}

// Commands returns the tree of commands for the manual to describe. It is not fit to run.
func Commands() *cobra.Command { return new(app).root() }

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := a.readout()
	root.Version, root.SilenceErrors, root.SilenceUsage = Version, true, true
	root.SetVersionTemplate("ambit {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the answer as one JSON value")
	flags.StringArrayVar(&a.configs, "config", nil, "read this `FILE` (- for stdin) instead of discovering, and store nothing; may be repeated")
	flags.StringVar((*string)(&a.runtime), "runtime", "", "the runtime `ID` that --config is read as and snippets are written for")
	flags.BoolVar(&a.demo, "demo", false, "answer for the built-in sample setup")
	_ = root.RegisterFlagCompletionFunc("runtime", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return runtimes.IDs(), cobra.ShellCompDirectiveNoFileComp
	})
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return a.checkFlags() }
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(a.status(), a.setup(), a.next(), a.goal(), a.impact(), a.graph(), a.credentials(), a.history(), a.web(), a.share(), a.where(),
		a.verify(), a.weigh(), a.incidents(), a.trust(),
		a.authority(), a.can(), a.permissions(), a.record(), a.gate(), a.hook(),
		a.mcp(), a.briefing(), a.statusline(), a.connect(), a.disconnect(), a.initRules(), a.propose(), a.proposals(),
		a.approve(), a.reject(), a.apply(), a.rollback(), a.notify(),
		a.usage(), a.work(), a.attention(), a.opportunities(), a.roi(), a.audit(), a.budget(), a.exec(), a.run(), a.pageData())
	root.SetHelpCommand(a.help())
	root.SetHelpFunc(func(command *cobra.Command, _ []string) { _ = a.print(func(p *page) { p.help(command) }) })
	return root
}

func (a *app) checkFlags() error {
	if a.demo && len(a.configs) > 0 {
		return errors.New("--demo and --config each say what to read; give one of them")
	}
	return runtimes.Check(a.runtime)
}

func suggestFlag(command *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	typed := "--" + unknown.GetSpecifiedName()
	if short := unknown.GetSpecifiedShortnames(); short != "" {
		return fmt.Errorf("no flag -%s%s", short, words.DidYouMean("--"+short, names))
	}
	return fmt.Errorf("no flag %s%s", typed, words.DidYouMean(typed, names))
}

// onlySubcommands refuses any argument, which is then a mistyped command.
func onlySubcommands(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !command.HasSubCommands() {
		return fmt.Errorf("%s takes no argument, and was given %q", command.Name(), args[0])
	}
	return fmt.Errorf("no command %q%s", args[0], words.DidYouMean(args[0], commandNames(command)))
}

func commandNames(parent *cobra.Command) []string {
	var names []string
	for _, command := range parent.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return names
}

// needs refuses a command line without an argument, and says what it should be.
func needs(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if strings.TrimSpace(strings.Join(args, "")) == "" {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return nil
	}
}
