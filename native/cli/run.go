package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/adapter"
	"ambit/native/agent"
	"ambit/native/control"
	"ambit/native/ops"
	"ambit/native/term"
	"ambit/readers/load"
)

// runFlags are the flags of "ambit run".
type runFlags struct {
	options   control.Options
	settings  setup.AgentSettings
	baseURL   string
	servers   []string
	assumeYes bool
}

func (a *app) runCommand() *cobra.Command {
	const maxOutput = 32 << 10
	given := &runFlags{options: control.Options{MaxOutput: maxOutput}}
	command := &cobra.Command{
		Use:     `run "task"`,
		Short:   "A small coding agent whose every step goes through the control plane",
		Example: `ambit run --provider anthropic --mode acceptEdits "make the tests pass"`,
		Args:    requireArgument("a task"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkRunFlags(given); err != nil {
				return err
			}
			task := joinArgs(args)
			return untilSignal(command, func(ctx context.Context) error { return a.runTask(ctx, given, task) })
		},
	}
	addPlaneFlags(command, &given.options)
	addModeFlag(command, &given.options.Mode, "the `MODE` that decides what no rule does")
	settings := &given.settings
	flags := command.Flags()
	flags.StringVar(&settings.Provider, "provider", "",
		"the `PROVIDER`: anthropic, openai, openrouter, ollama or custom")
	flags.StringVar(&settings.Model, "model", "", "the `MODEL`, if not the provider's default")
	flags.StringVar(&settings.Fallback, "fallback-model", "",
		"the `MODEL` to go on with when the first stays overloaded")
	flags.StringVar(&given.baseURL, "base-url", "", "the provider's `URL`")
	flags.StringVar(&settings.API, "api", "", "the `API` to speak: messages, chat or responses")
	flags.StringVar(&settings.Effort, "effort", "", "the `EFFORT` of its reasoning, such as low or high")
	flags.IntVar(&settings.MaxTokens, "max-tokens", 0, "stop once the run has used `N` tokens")
	flags.StringArrayVar(&given.servers, "mcp", nil,
		"offer the tools of this verified `SERVER`, or of all; may be repeated")
	flags.BoolVar(&given.assumeYes, "yes", false, "answer yes to every question but the floor's")
	return declareOperations(command, control.Operations()...)
}

func (a *app) checkRunFlags(given *runFlags) error {
	if err := a.checkPlaneFlags(&given.options); err != nil {
		return err
	}
	if given.options.Name == adapter.WASI {
		return errors.New("the adapter wasi has no shell for an agent; choose another")
	}
	if given.settings.MaxTokens < 0 {
		return errors.New("--max-tokens takes a number of tokens")
	}
	return ops.CheckMode(given.options.Mode)
}

func (a *app) runTask(ctx context.Context, given *runFlags, task string) error {
	runner, err := a.newAgent(ctx, given)
	if err != nil {
		return err
	}
	console := &runConsole{app: a}
	runner.OnText = console.printReply
	runner.OnNotice = console.printNotice
	runner.OnStep = console.printStep
	if term.IsTerminal(a.stdin) {
		runner.AskPerson = console.ask
	}

	result, err := runner.Run(ctx, task)
	if ctx.Err() != nil {
		console.printNotice("Interrupted.")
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

// newAgent takes each setting from the flags, or else from ambit.toml, or else from another runtime's config.
func (a *app) newAgent(ctx context.Context, given *runFlags) (*agent.Agent, error) {
	loaded := a.loadForSteps()
	fromOtherRuntimes, rules, err := load.AgentDefaults(a.machine)
	if err != nil {
		return nil, failure{err}
	}
	fromFiles := loaded.AgentSettings().WithDefaults(fromOtherRuntimes)
	fromFlags := given.settings
	fromFlags.BaseURL = secret.Hide(given.baseURL)
	fromFlags.Mode = string(given.options.Mode)
	settings := fromFlags.WithDefaults(fromFiles)

	model, err := agent.NewModel(settings, a.machine.Env)
	if err != nil {
		return nil, err
	}
	options := given.options
	options.Mode = cmp.Or(authority.Mode(settings.Mode), authority.Default)
	if err := ops.CheckMode(options.Mode); err != nil {
		return nil, err
	}
	options.Level = a.sandboxLevel(options.Level, settings.Sandbox)
	options.Rules = rules
	options.Secrets = model.Secrets

	session := &ops.Session{Source: a.session().Source, Actor: string(setup.AmbitRuntime)}
	plane, err := control.New(ctx, session, loaded, options)
	if err != nil {
		return nil, failure{err}
	}
	return &agent.Agent{
		Plane:     plane,
		Model:     model,
		MaxTokens: int64(settings.MaxTokens),
		Servers:   given.servers,
		AssumeYes: given.assumeYes,
	}, nil
}

// runConsole shows a run as it goes. The model's reply is on stdout, and everything else is on stderr.
type runConsole struct {
	app *app
	// midLine is set while the last line of the reply has no newline yet.
	midLine bool
}

func (c *runConsole) printReply(text string) {
	if c.app.json || text == "" {
		return
	}
	fmt.Fprint(c.app.stdout, sanitizeFor(c.app.stdout, text))
	c.midLine = !strings.HasSuffix(text, "\n")
}

// printToStderr first ends the reply's line, because both streams may go to one terminal.
func (c *runConsole) printToStderr(render func(*term.Page)) {
	if c.midLine {
		fmt.Fprintln(c.app.stdout)
		c.midLine = false
	}
	p := c.app.stderrPage()
	render(p)
	_ = p.Flush() // a failure to write to stderr cannot be reported
}

func (c *runConsole) printNotice(text string) {
	c.printToStderr(func(p *term.Page) { p.Paragraph(term.Yellow.Of(text)) })
}

func (c *runConsole) printStep(receipt api.Receipt) {
	const indent = 10
	outcome := outcomeStyle(receipt.Outcome).Of(fmt.Sprintf("%*s", indent-1, receipt.Outcome))
	firstLine, _, _ := strings.Cut(receipt.Command, "\n")
	c.printToStderr(func(p *term.Page) {
		p.ListItem(outcome, term.Plain.Of(p.AbbreviateHome(firstLine)))
		if receipt.Outcome == api.StepRefused || receipt.Outcome == api.StepFailed {
			p.Indented(indent, term.Dim.Of(p.AbbreviateHome(receipt.Reason)))
		}
		if receipt.Remedy != "" {
			p.Indented(indent, dim("To change that: %s", p.AbbreviateHome(receipt.Remedy)))
		}
	})
}

func outcomeStyle(outcome api.Outcome) term.Style {
	switch outcome {
	case api.StepRan:
		return term.Green
	case api.StepFailed:
		return term.Yellow
	case api.StepRefused:
		return term.Red
	}
	return term.Dim
}

// ask reports whether the person allows a step. An interrupt counts as no.
func (c *runConsole) ask(ctx context.Context, step, reason string) bool {
	// What was typed before the question appeared must not answer it.
	term.DiscardPendingInput(c.app.stdin)
	c.printToStderr(func(p *term.Page) {
		p.CodeBlock(2, expandTabs(step), term.Cyan)
		p.Paragraph(plain("%s.", reason))
	})
	answer := make(chan bool, 1)
	go func() { answer <- c.app.confirm("Allow it, once?") }()
	select {
	case allowed := <-answer:
		return allowed
	case <-ctx.Done():
		return false
	}
}

func (c *runConsole) printResult(result api.RunResult) error {
	if c.app.json {
		return c.app.printJSON(result)
	}
	steps := words.Count(len(result.Steps), "step")
	tokens := words.Count(int(result.Total()), "token")
	c.printToStderr(func(p *term.Page) { p.Paragraph(dim("%s, %s, %s.", result.Model, steps, tokens)) })
	return nil
}
