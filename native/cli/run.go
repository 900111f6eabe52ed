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
	"ambit/native/term"
	"ambit/readers/load"
)

func (a *app) run() *cobra.Command {
	const mostOutput = 32 << 10
	var typed setup.Agent
	var address string
	worker, options := &agent.Agent{}, control.Options{MostOutput: mostOutput}
	command := &cobra.Command{
		Use: `run "task"`, Short: "A small coding agent whose every step goes through the control plane", Args: needs("a task"),
		Example: `ambit run --provider anthropic --mode acceptEdits "make the tests pass"`,
		RunE: func(command *cobra.Command, args []string) error {
			switch err := cmp.Or(a.checkPlane(&options), checkMode(options.Mode)); {
			case err != nil:
				return err
			case options.Name == adapter.WASI:
				return errors.New("the adapter wasi has no shell for an agent; choose another")
			case typed.MaxTokens < 0:
				return errors.New("--max-tokens takes a number of tokens")
			}
			a.reportErrors(a.load())
			amness, rules, err := load.AgentDefaults(a.machine)
			if err != nil {
				return failure{err}
			}
			typed.BaseURL, typed.Mode = secret.Hide(address), string(options.Mode)
			settings := typed.Over(a.live.Agent().Over(amness))
			options.Mode = authority.Mode(cmp.Or(settings.Mode, string(authority.Default)))
			if worker.Model, err = agent.NewModel(settings, a.machine.Env); cmp.Or(err, checkMode(options.Mode)) != nil {
				return cmp.Or(err, checkMode(options.Mode))
			}
			options.Rules, options.Secrets, options.Actor, worker.MaxTokens = rules, worker.Model.Secrets, string(setup.Ambit), int64(settings.MaxTokens)
			return a.untilSignal(command, func(ctx context.Context) error {
				if worker.Plane, err = a.plane(ctx, options, settings.Sandbox); err != nil {
					return failure{err}
				}
				return a.follow(ctx, worker, strings.Join(args, " "))
			})
		},
	}
	planeFlags(command, &options)
	modeFlag(command, &options.Mode, "the `MODE` that decides what no rule does")
	flags := command.Flags()
	flags.StringVar(&typed.Provider, "provider", "", "the `PROVIDER`: anthropic, openai, openrouter, ollama or custom")
	flags.StringVar(&typed.Model, "model", "", "the `MODEL`, if not the provider's default")
	flags.StringVar(&typed.Fallback, "fallback-model", "", "the `MODEL` to go on with when the first stays overloaded")
	flags.StringVar(&address, "base-url", "", "the provider's `URL`")
	flags.StringVar(&typed.API, "api", "", "the `API` to speak: messages, chat or responses")
	flags.StringVar(&typed.Effort, "effort", "", "the `EFFORT` of its reasoning, such as low or high")
	flags.IntVar(&typed.MaxTokens, "max-tokens", 0, "stop once the run has used `N` tokens")
	flags.StringArrayVar(&worker.Servers, "mcp", nil, "offer the tools of this verified `SERVER`, or of all; may be repeated")
	flags.BoolVar(&worker.Yes, "yes", false, "answer yes to every question but the floor's")
	return command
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
	worker.Note = func(text string) { tell(func(p *term.Page) { p.Say(term.Yellow.Of(text)) }) }
	worker.Did = func(r api.Receipt) { tell(func(p *term.Page) { stepLine(p, r) }) }
	if term.IsTerminal(a.stdin) {
		worker.Ask = func(ctx context.Context, shown, why string) bool {
			term.DropTyped(a.stdin)
			tell(func(p *term.Page) {
				p.Code(2, strings.ReplaceAll(shown, "\t", "    "), term.Cyan)
				p.Say(plain("%s.", why))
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
			p.Say(dim("%s, %s, %s.", result.Model, words.Count(len(result.Steps), "step"), words.Count(int(result.Total()), "token")))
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
	p.Item(style.Of(fmt.Sprintf("%*s", indent-1, r.Outcome)), term.Plain.Of(p.Short(first)))
	if r.Outcome == api.StepRefused || r.Outcome == api.StepFailed {
		p.Indented(indent, term.Dim.Of(p.Short(r.Reason)))
	}
	if r.Lift != "" {
		p.Indented(indent, dim("To change that: %s", p.Short(r.Lift)))
	}
}
