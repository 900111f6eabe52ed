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
	options  control.Options
	settings setup.AgentSettings
	baseURL  string
	worker   agent.Agent
}

func (a *app) run() *cobra.Command {
	const maxOutput = 32 << 10
	given := &runFlags{options: control.Options{MaxOutput: maxOutput}}
	command := &cobra.Command{
		Use:     `run "task"`,
		Short:   "A small coding agent whose every step goes through the control plane",
		Example: `ambit run --provider anthropic --mode acceptEdits "make the tests pass"`,
		Args:    needs("a task"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkRunFlags(given); err != nil {
				return err
			}
			return untilSignal(command, func(ctx context.Context) error { return a.runTask(ctx, given, joined(args)) })
		},
	}
	planeFlags(command, &given.options)
	modeFlag(command, &given.options.Mode, "the `MODE` that decides what no rule does")
	settings := &given.settings
	flags := command.Flags()
	flags.StringVar(&settings.Provider, "provider", "", "the `PROVIDER`: anthropic, openai, openrouter, ollama or custom")
	flags.StringVar(&settings.Model, "model", "", "the `MODEL`, if not the provider's default")
	flags.StringVar(&settings.Fallback, "fallback-model", "", "the `MODEL` to go on with when the first stays overloaded")
	flags.StringVar(&given.baseURL, "base-url", "", "the provider's `URL`")
	flags.StringVar(&settings.API, "api", "", "the `API` to speak: messages, chat or responses")
	flags.StringVar(&settings.Effort, "effort", "", "the `EFFORT` of its reasoning, such as low or high")
	flags.IntVar(&settings.MaxTokens, "max-tokens", 0, "stop once the run has used `N` tokens")
	flags.StringArrayVar(&given.worker.Servers, "mcp", nil,
		"offer the tools of this verified `SERVER`, or of all; may be repeated")
	flags.BoolVar(&given.worker.Yes, "yes", false, "answer yes to every question but the floor's")
	return calling(command, control.Operations()...)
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
	loaded := a.loadForSteps()
	otherRuntimes, rules, err := load.AgentDefaults(a.machine)
	if err != nil {
		return failure{err}
	}
	given.settings.BaseURL = secret.Hide(given.baseURL)
	given.settings.Mode = string(given.options.Mode)
	settings := given.settings.WithDefaults(loaded.AgentSettings().WithDefaults(otherRuntimes))

	worker := &given.worker
	worker.MaxTokens = int64(settings.MaxTokens)
	worker.Model, err = agent.NewModel(settings, a.machine.Env)
	if err != nil {
		return err
	}
	options := given.options
	options.Mode = cmp.Or(authority.Mode(settings.Mode), authority.Default)
	if err := ops.CheckMode(options.Mode); err != nil {
		return err
	}
	options.Level = a.sandboxLevel(options.Level, settings.Sandbox)
	options.Rules = rules
	options.Secrets = worker.Model.Secrets

	session := &ops.Session{Source: a.session().Source, Actor: string(setup.AmbitRuntime)}
	worker.Plane, err = control.New(ctx, session, loaded, options)
	if err != nil {
		return failure{err}
	}
	return a.follow(ctx, worker, task)
}

// follow runs the agent, with its reply on stdout and all else on stderr.
func (a *app) follow(ctx context.Context, worker *agent.Agent, task string) error {
	var midLine bool
	tell := func(render func(*term.Page)) {
		if midLine {
			fmt.Fprintln(a.stdout)
		}
		p := term.NewPage(a.stderr, a.machine.Env, a.machine.Home)
		render(p)
		midLine, _ = false, p.Flush()
	}
	worker.Say = func(text string) {
		if !a.json && text != "" {
			fmt.Fprint(a.stdout, forStream(a.stdout, text))
			midLine = !strings.HasSuffix(text, "\n")
		}
	}
	worker.Note = func(text string) { tell(func(p *term.Page) { p.Paragraph(term.Yellow.Of(text)) }) }
	worker.Did = func(r api.Receipt) { tell(func(p *term.Page) { stepLine(p, r) }) }
	if term.IsTerminal(a.stdin) {
		worker.Ask = func(ctx context.Context, shown, why string) bool {
			term.DiscardPendingInput(a.stdin)
			tell(func(p *term.Page) {
				p.CodeBlock(2, strings.ReplaceAll(shown, "\t", "    "), term.Cyan)
				p.Paragraph(plain("%s.", why))
			})
			answer := make(chan bool, 1)
			go func() { answer <- a.confirm("Allow it, once?") }()
			select {
			case yes := <-answer:
				return yes
			case <-ctx.Done():
				return false
			}
		}
	}
	result, err := worker.Run(ctx, task)
	switch {
	case ctx.Err() != nil:
		worker.Note("Interrupted.")
		return exit(exitInterrupted)
	case err != nil:
		return failure{err}
	case a.json:
		err = show(a, result, nil)
	default:
		tell(func(p *term.Page) {
			p.Paragraph(dim("%s, %s, %s.", result.Model, words.Count(len(result.Steps), "step"), words.Count(int(result.Total()), "token")))
		})
	}
	if err == nil && !result.Done {
		return failure{fmt.Errorf("the run stopped: %s", result.Reason)}
	}
	return err
}

func stepLine(p *term.Page, r api.Receipt) {
	style := map[api.Outcome]term.Style{api.StepRan: term.Green, api.StepFailed: term.Yellow, api.StepRefused: term.Red, api.StepSimulated: term.Dim}[r.Outcome]
	first, _, _ := strings.Cut(r.Command, "\n")
	const indent = 10
	p.ListItem(style.Of(fmt.Sprintf("%*s", indent-1, r.Outcome)), term.Plain.Of(p.AbbreviateHome(first)))
	if r.Outcome == api.StepRefused || r.Outcome == api.StepFailed {
		p.Indented(indent, term.Dim.Of(p.AbbreviateHome(r.Reason)))
	}
	if r.Lift != "" {
		p.Indented(indent, dim("To change that: %s", p.AbbreviateHome(r.Lift)))
	}
}
