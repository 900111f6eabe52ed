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
		Use:     `run "task" | -`,
		Short:   "Have the agent of chat do one task, which - reads from stdin",
		Example: `ambit run --provider anthropic --mode acceptEdits "make the tests pass"`,
		Args:    requireArgument("a task"),
	}
	given := addAgentFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := a.checkAgentFlags(given); err != nil {
			return err
		}
		task, err := a.readTask(joinArgs(args))
		if err != nil {
			return err
		}
		return untilSignal(command, func(ctx context.Context) error { return a.runTask(ctx, given, task) })
	}
	return declareOperations(command, control.Operations()...)
}

// readTask lets no task from stdin attach a file. It is often text that somebody else wrote.
func (a *app) readTask(argument string) (agent.Prompt, error) {
	if argument != "-" {
		return agent.TypedPrompt(argument), nil
	}
	text, _, err := a.readFileArgument("-")
	if err != nil {
		return agent.Prompt{}, err
	}
	task := strings.TrimSpace(string(doc.Decode([]byte(text))))
	if task == "" {
		return agent.Prompt{}, errors.New("run needs a task, and stdin is empty")
	}
	return agent.Prompt{Text: task}, nil
}

func (a *app) runTask(ctx context.Context, given *agentFlags, task agent.Prompt) error {
	plan, err := a.planAgent(given)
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
	}
	runner, err := plan.newAgent(ctx, models, options)
	if err != nil {
		return failure{err}
	}
	if untrusted := runner.DescribeUntrusted(); untrusted != "" {
		console.printNotice(term.Yellow, untrusted+` Run "ambit trust", or add --trust-project.`)
	}

	result, err := doTask(ctx, runner, given, task)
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

func doTask(ctx context.Context, runner *agent.Agent, given *agentFlags, task agent.Prompt) (api.RunResult, error) {
	if err := runner.CheckAdapter(ctx); err != nil {
		return api.RunResult{}, err
	}
	expanded, isCommand, err := runner.ExpandCommand(task.Typed)
	if err != nil {
		return api.RunResult{}, err
	}
	if isCommand {
		task = expanded
	}
	if given.continues {
		if err := runner.ResumeLatest(ctx); err != nil {
			return api.RunResult{}, err
		}
	}
	if err := runner.AttachServers(ctx, given.servers); err != nil {
		return api.RunResult{}, err
	}
	return runner.Send(ctx, task)
}
