package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/agent"
	"ambit/native/control"
	"ambit/native/term"
	"ambit/readers/doc"
)

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     `run ["task"] [-]`,
		Short:   "Have the agent of chat do one task; - adds stdin to the task",
		Example: `ambit run --provider anthropic --mode acceptEdits "make the tests pass"`,
		Args:    requireArgument("a task"),
	}
	chosen := addAgentFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := a.checkAgentFlags(chosen); err != nil {
			return err
		}
		task, err := a.readTask(args)
		if err != nil {
			return err
		}
		return untilSignal(command, func(ctx context.Context) error { return a.runTask(ctx, chosen, task) })
	}
	return declareOperations(command, control.Operations()...)
}

// readTask adds stdin to the task if the last argument is "-". That text is often
// somebody else's, so it can neither attach a file nor name a command.
func (a *app) readTask(args []string) (agent.Prompt, error) {
	last := len(args) - 1
	if args[last] != "-" {
		return agent.Prompt{Text: joinArgs(args), Typed: joinArgs(args)}, nil
	}
	text, _, err := a.readFileArgument("-")
	if err != nil {
		return agent.Prompt{}, err
	}
	piped := strings.TrimSpace(string(doc.Decode([]byte(text))))
	if piped == "" {
		return agent.Prompt{}, errors.New("run was told to read stdin, and stdin is empty")
	}
	typed := joinArgs(args[:last])
	return agent.Prompt{Text: strings.TrimSpace(typed + "\n\n" + piped), Typed: typed}, nil
}

func (a *app) runTask(ctx context.Context, chosen *agentFlags, task agent.Prompt) error {
	plan, err := a.planAgent(chosen)
	if err != nil {
		return err
	}
	defer plan.recorders.stop()
	models, err := agent.NewModels(plan.settings, a.machine)
	if err != nil {
		return err
	}
	if link := plan.recorders.liveLink; link != "" {
		a.warn("The live view is at " + link)
	}
	console := &runConsole{app: a}
	options := agent.Options{Observe: console.showEvent}
	if term.IsTerminal(a.stdin) {
		options.AskPerson = console.ask
		options.MayLeaveSandbox = term.IsTerminal(a.stderr)
	}
	runner, err := plan.newAgent(ctx, models, options)
	if err != nil {
		return failure{err}
	}
	if untrusted := runner.DescribeUntrusted(); untrusted != "" {
		console.printNotice(term.Yellow, untrusted+` Run "ambit trust", or add --trust-project.`)
	}

	result, err := a.doTask(ctx, runner, chosen, task)
	err = errors.Join(err, runner.Close(ctx))
	if ctx.Err() != nil {
		console.printNotice(term.Yellow, "Interrupted.")
		return exitCode(exitInterrupted)
	}
	if err != nil {
		return failure{err}
	}
	if err := console.printResult(result); err != nil {
		return err
	}
	if !result.Done {
		return failure{fmt.Errorf("the run stopped: %s", result.Reason)}
	}
	return nil
}

// expandTask returns the prompt of the person's own command, if the task names one.
func (a *app) expandTask(runner *agent.Agent, task agent.Prompt) (agent.Prompt, error) {
	name, _ := agent.SplitCommand(task.Typed)
	if name == "" {
		return task, nil
	}
	expanded, isCommand, err := runner.ExpandCommand(task)
	if isCommand {
		return expanded, err
	}
	a.warn("/" + name + " is none of your own commands, so the model gets it as text.")
	return task, nil
}

func (a *app) doTask(
	ctx context.Context, runner *agent.Agent, chosen *agentFlags, task agent.Prompt,
) (api.RunResult, error) {
	if err := runner.CheckAdapter(ctx); err != nil {
		return api.RunResult{}, err
	}
	task, err := a.expandTask(runner, task)
	if err != nil {
		return api.RunResult{}, err
	}
	if chosen.continues {
		if err := runner.ResumeLatest(ctx); err != nil {
			return api.RunResult{}, err
		}
	}
	if err := runner.AttachServers(ctx, chosen.servers); err != nil {
		return api.RunResult{}, err
	}
	return runner.Send(ctx, task)
}
