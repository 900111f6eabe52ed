package cli

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/live"
	"ambit/readers/configedit"
	"ambit/readers/runtimes"
)

// program is this binary's path. Where PATH leads to it, that way outlasts an upgrade.
func program() string {
	self, _ := os.Executable()
	if found, err := exec.LookPath("ambit"); err == nil && filepath.IsAbs(found) {
		a, _ := os.Stat(found)
		if b, err := os.Stat(self); err == nil && os.SameFile(a, b) {
			self = found
		}
	}
	return filepath.ToSlash(self)
}

func (a *app) connect() *cobra.Command {
	var c configedit.Connection
	command := a.connection("connect", "Register Ambit in a runtime; with none named, list what that would do", ledger.Connected, func(e *configedit.Editor) error {
		if c.Program = program(); strings.Contains(c.Program, "/go-build") {
			e.Left = append(e.Left, `This binary is one that "go run" will remove. Run "go install ./native/ambit", and connect again.`)
		}
		if err := e.Connect(c); err != nil {
			return errors.Join(err, errors.New(e.ManualCommand(new(c.Server()))))
		}
		return nil
	})
	command.Example = "ambit connect\nambit connect claude-code --gate --ledger --statusline"
	command.Flags().BoolVar(&c.Gate, "gate", false, "put the gate in front of every tool call")
	command.Flags().BoolVar(&c.Ledger, "ledger", false, "record tool runs and waits, and brief the agent at each start")
	command.Flags().BoolVar(&c.Statusline, "statusline", false, "add the status line, unless you have one")
	return command
}

func (a *app) disconnect() *cobra.Command {
	return a.connection("disconnect", "Take Ambit out of a runtime; with none named, list what that would do", ledger.Disconnected,
		func(e *configedit.Editor) error { return e.Disconnect(configedit.Connection{Program: program()}) })
}

func (a *app) connection(verb, short string, action ledger.Action, change func(*configedit.Editor) error) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: verb + " [runtime]", Short: short, Args: cobra.MaximumNArgs(1), ValidArgs: runtimes.IDs(),
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		named := cmp.Or(setup.RuntimeID(strings.Join(args, "")), a.runtime)
		if err := errors.Join(runtimes.Check(named), a.ownSetupOnly()); err != nil {
			return err
		}
		ids := []setup.RuntimeID{named}
		if m := a.load(); named == "" {
			ids = nil
			for _, runtime := range m.Setup().Runtimes {
				ids = append(ids, runtime.ID)
			}
		}
		var editors []*configedit.Editor
		for _, id := range ids {
			editor := configedit.New(a.machine, id)
			if err := change(editor); err == nil {
				editors = append(editors, editor)
			} else if named != "" {
				return failure{err}
			} else {
				a.warnOf(err)
			}
		}
		edit := live.NewEdit(dryRun || named == "", editors...)
		if err := edit.Make(); err != nil {
			return failure{err}
		}
		if !edit.DryRun && len(edit.Edits.Edits) > 0 {
			a.warnOf(a.live.Note(a.person(), action, string(named.Node()), ""))
		}
		return show(a, edit.Edits, func(p *page, e api.Edits) { p.connection(verb, named, ids, e) })
	}
	dryRunFlag(command, &dryRun)
	return command
}

func (p *page) edited(e api.Edits) {
	switch count := words.Count(len(e.Edits), "file"); {
	case len(e.Edits) == 0:
		p.Say(bold("There is nothing to change."))
	case e.DryRun:
		p.Say(bold("This would change %s.", count), plain("Nothing was written."))
	default:
		p.Say(bold("%s changed.", count))
	}
	p.changes(e)
}

func (p *page) connection(verb string, named setup.RuntimeID, found []setup.RuntimeID, e api.Edits) {
	if len(found) == 0 {
		p.Say(bold("No runtime was found."), plain("Name one of %s.", words.List(runtimes.IDs(), "or")))
		return
	}
	p.edited(e)
	switch {
	case named == "":
		if p.Gap(); len(found) == 1 {
			p.Say(plain("Name the runtime to do it."))
		} else {
			p.Say(plain("Name one of %s to do it.", words.List(mapped(found, text), "or")))
		}
		p.typeNext(verb, string(found[0]))
	case !e.DryRun:
		p.left(slices.Compact(e.Left))
		p.typeNext("setup")
	}
}

func (a *app) initRules() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "init-rules [file]", Short: "Write the ask-first habit into CLAUDE.md, AGENTS.md or .cursorrules, once", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.ownSetupOnly(); err != nil {
				return err
			}
			editor := configedit.New(a.machine, "")
			if err := editor.AddAgentRule(strings.Join(args, ""), api.Habit); err != nil {
				return failure{err}
			}
			edit := live.NewEdit(dryRun, editor)
			if err := edit.Make(); err != nil {
				return failure{err}
			}
			return show(a, edit.Edits, (*page).edited)
		},
	}
	dryRunFlag(command, &dryRun)
	return command
}
