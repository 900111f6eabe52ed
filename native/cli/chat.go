package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ambit/native/chat"
	"ambit/native/control"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/native/tui"
)

func (a *app) chatCommand() *cobra.Command {
	var forcesSetup bool
	command := &cobra.Command{
		Use:     `chat ["first message"]`,
		Short:   "Talk to a coding agent that keeps to your rules, servers and budget",
		Example: "ambit chat --continue",
	}
	chosen := addAgentFlags(command)
	command.Flags().BoolVar(&forcesSetup, "setup", false, "choose the provider, its key and the model again")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := cmp.Or(a.checkAgentFlags(chosen), a.checkChatTerminal()); err != nil {
			return err
		}
		launch := chat.Launch{ForcesSetup: forcesSetup, FirstMessage: strings.TrimSpace(joinArgs(args))}
		return untilSignal(command, func(ctx context.Context) error { return a.holdChat(ctx, chosen, launch) })
	}
	declareOperations(command, ops.SetRule, ops.SetBudget, ops.ClearBudget, ops.SaveModels)
	return declareOperations(command, control.Operations()...)
}

func (a *app) checkChatTerminal() error {
	switch layout := a.machine.Env["AMBIT_UI"]; {
	case a.json:
		return errors.New(`a chat has no JSON; "ambit run --json" has`)
	case !term.IsTerminal(a.stdin) || !term.IsTerminal(a.stdout) || a.machine.Env["TERM"] == "dumb":
		return errors.New(`chat needs a terminal; "ambit run" takes a task without one, and "ambit run -" from a pipe`)
	case layout != "" && layout != "inline" && layout != "full":
		return fmt.Errorf("AMBIT_UI is inline or full, not %q", layout)
	}
	return nil
}

func (a *app) holdChat(ctx context.Context, chosen *agentFlags, launch chat.Launch) error {
	plan, err := a.planAgent(chosen)
	if err != nil {
		return err
	}
	defer plan.recorders.stop()
	launch.Person = &ops.Session{Source: a.session().Source, Actor: a.session().Actor, AtTerminal: true}
	launch.Loaded = plan.loaded
	launch.Settings = plan.settings
	launch.NewAgent = plan.newAgent
	launch.Servers = chosen.servers
	launch.Continues = chosen.continues
	launch.LiveLink = plan.recorders.liveLink
	terminal := tui.Terminal{
		In:           a.stdin,
		Out:          a.stdout,
		Env:          a.machine.Env,
		Home:         a.machine.Home,
		IsFullScreen: a.machine.Env["AMBIT_UI"] == "full",
	}
	err = chat.Run(ctx, terminal, launch)
	if ctx.Err() != nil || errors.Is(err, chat.ErrBackedOut) {
		return exitCode(exitInterrupted)
	}
	return asFailure(err)
}
