package cli

import (
	"github.com/spf13/cobra"

	"ambit/native/gate"
	"ambit/native/term"
)

func (a *app) gateCommand() *cobra.Command {
	return a.newHookCommand("gate", "The pre-tool hook: deny, ask or stay silent", gate.Hooks.Gate)
}

func (a *app) hookCommand() *cobra.Command {
	const short = "The hook after a tool call: feeds the taint check and the ledger"
	var noLedger bool
	command := a.newHookCommand("hook", short, func(hooks gate.Hooks) { hooks.Record(!noLedger) })
	command.Flags().BoolVar(&noLedger, "no-ledger", false, "feed only the taint check")
	return command
}

// newHookCommand returns a command that a runtime calls as a hook. It exits 0 even after wrong usage,
// because a runtime takes the usual exit code of 2 as a refusal, and would block every tool call.
func (a *app) newHookCommand(name, short string, serve func(gate.Hooks)) *cobra.Command {
	run := func() error {
		if term.IsTerminal(a.stdin) {
			return a.print(func(p *page) { p.aboutHook(name) })
		}
		serve(a.hooks(name))
		return nil
	}
	command := &cobra.Command{
		Use:         name,
		Short:       short,
		Annotations: map[string]string{ownFlagsOnlyKey: "yes"},
		// This takes the place of the root's check of the common flags, which could fail.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE:             func(*cobra.Command, []string) error { return run() },
	}
	command.Flags().StringVar((*string)(&a.runtime), "runtime", "",
		"the `ID` of the runtime that calls: "+gate.HookRuntimes("or"))
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		a.warn("ambit " + name + ": " + suggestFlag(command, err).Error())
		return run()
	})
	return command
}

// hooks returns the hooks on this program's streams. Their warnings start with the command's name.
func (a *app) hooks(commandName string) gate.Hooks {
	return gate.Hooks{
		Loader:  a.loader,
		Machine: a.machine,
		Runtime: a.runtime,
		In:      a.stdin,
		Out:     a.stdout,
		Warn:    func(line string) { a.warn("ambit " + commandName + ": " + line) },
	}
}

// aboutHook is for a person who types a hook's command in a terminal.
func (p *page) aboutHook(name string) {
	p.Paragraph(
		bold("ambit %s is a hook,", name),
		plain("which an agent's runtime calls with a tool call as JSON on stdin."),
	)
	p.Paragraph(plain("The gate refuses the call, asks you, or says nothing. It never approves one. It supports %s.",
		gate.HookRuntimes("and")))
	p.BlankLine()
	p.Table(
		commandRow("ambit connect claude-code --gate", "installs it"),
		commandRow("ambit permissions", "lists the rules that it applies"),
	)
	p.suggestCommand("permissions", "test", "git push --force")
}
