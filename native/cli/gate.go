package cli

import (
	"github.com/spf13/cobra"

	"ambit/native/gate"
	"ambit/native/term"
)

func (a *app) gate() *cobra.Command {
	return a.hookCommand("gate", "The pre-tool hook: deny, ask or stay silent", gate.Hooks.Gate)
}

func (a *app) hook() *cobra.Command {
	var noLedger bool
	command := a.hookCommand("hook", "The hook after a tool call: feeds the taint check and the ledger", func(h gate.Hooks) { h.Record(!noLedger) })
	command.Flags().BoolVar(&noLedger, "no-ledger", false, "feed only the taint check")
	return command
}

// hookCommand always exits 0. Wrong usage would exit 2, and block every call.
func (a *app) hookCommand(name, short string, serve func(gate.Hooks)) *cobra.Command {
	run := func(*cobra.Command, []string) error {
		if term.IsTerminal(a.stdin) {
			return a.print(func(p *page) { p.aboutHook(name) })
		}
		serve(a.hooks(name))
		return nil
	}
	command := &cobra.Command{Use: name, Short: short, RunE: run, PersistentPreRun: func(*cobra.Command, []string) {}}
	command.Flags().StringVar((*string)(&a.runtime), "runtime", "", "the `ID` of the runtime that calls: "+gate.HookRuntimes("or"))
	command.Annotations = map[string]string{ownFlagsOnly: "yes"}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		a.warn("ambit " + name + ": " + suggestFlag(command, err).Error())
		return run(command, nil)
	})
	return command
}

func (a *app) hooks(name string) gate.Hooks {
	return gate.Hooks{Loader: a.loader, Machine: a.machine, Runtime: a.runtime, In: a.stdin, Out: a.stdout, Warn: func(line string) { a.warn("ambit " + name + ": " + line) }}
}

func text[T ~string](value T) string { return string(value) }

func (p *page) aboutHook(name string) {
	p.Paragraph(bold("ambit %s is a hook,", name), plain("which an agent's runtime calls with a tool call as JSON on stdin."))
	p.Paragraph(plain("The gate refuses the call, asks you, or says nothing. It never approves one. It speaks to %s.", gate.HookRuntimes("and")))
	p.BlankLine()
	p.Table(
		term.Row{term.Cyan.Of("ambit connect claude-code --gate"), plain("installs it")},
		term.Row{term.Cyan.Of("ambit permissions"), plain("lists the rules that it goes by")},
	)
	p.typeNext("permissions", "test", "git push --force")
}
