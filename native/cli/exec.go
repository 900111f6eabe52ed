package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/words"
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/term"
)

const exitRefused = 2

// planeFlags adds the flags that exec and run share.
func planeFlags(command *cobra.Command, o *control.Options) {
	const usual = 10 * time.Minute
	flags := command.Flags()
	flags.StringVar(&o.Name, "adapter", "", "the `ADAPTER` that runs a step: sandbox, docker, wasi or simulated")
	flags.StringVar((*string)(&o.Level), "sandbox", "", "the sandbox's `LEVEL`: workspace, strict or off")
	flags.DurationVar(&o.Timeout, "timeout", usual, "end a step after this `TIME`")
}

func (a *app) checkPlane(o *control.Options) error {
	o.Name, o.Actor = cmp.Or(o.Name, a.machine.Env["AMBIT_ADAPTER"], adapter.Sandbox), a.person()
	switch {
	case o.Timeout <= 0:
		return errors.New("--timeout takes a time, such as 90s")
	case o.Level != "" && o.Name != adapter.Sandbox && o.Name != adapter.Simulated:
		return fmt.Errorf("--sandbox is for the adapter sandbox, not for %s", o.Name)
	}
	return cmp.Or(a.ownSetupOnly(), o.Check())
}

// plane opens the control plane over the loaded setup. level is the sandbox that a file asks for.
func (a *app) plane(ctx context.Context, o control.Options, level string) (*control.Plane, error) {
	if o.Level == "" && adapter.Level(level) == adapter.Off {
		a.warn(`The sandbox stays on: a file cannot turn it off. Type "--sandbox off" for that.`)
	} else if o.Level == "" {
		o.Level = adapter.Level(level)
	}
	if err := o.Check(); err != nil {
		return nil, err
	}
	return control.New(ctx, a.live, a.machine, o)
}

func (a *app) exec() *cobra.Command {
	const mostOutput = 256 << 10
	options := control.Options{Mode: authority.Default, MostOutput: mostOutput}
	var capability, target, approval string
	command := &cobra.Command{
		Use: "exec --capability C[/action] -- COMMAND…", Short: "Run one step through the control plane", Args: needs("a command"),
		Example: "ambit exec --capability shell-execution -- make test",
		RunE: func(command *cobra.Command, argv []string) error {
			if capability == "" {
				return errors.New("exec needs --capability, such as shell-execution")
			}
			if err := a.checkPlane(&options); err != nil {
				return err
			}
			a.reportErrors(a.load())
			use, err := a.live.Use(capability)
			if err != nil {
				return err
			}
			return a.untilSignal(command, func(ctx context.Context) error {
				r := api.Receipt{Capability: use.ID().Name(), Adapter: options.Name}
				plane, err := a.plane(ctx, options, a.live.Agent().Sandbox)
				if err == nil {
					r, err = plane.Exec(ctx, use, a.place(target), argv, approval)
				}
				if err != nil && (r.Outcome == "" || r.Outcome == api.StepRefused) {
					r.Outcome, r.Code, r.Reason = api.StepRefused, api.Blocked, err.Error()
				} else if err != nil {
					a.warn("The step's receipt was not recorded: " + err.Error())
				}
				if err := a.receipt(r); err != nil || ctx.Err() != nil {
					return cmp.Or(err, error(exit(exitInterrupted)))
				}
				if plane != nil && r.Outcome == api.StepFailed && options.Name == adapter.Sandbox && options.Level != adapter.Off && !plane.Bounds.Writable() {
					a.warn("This folder holds your home folder, so the sandbox keeps it read-only. Work in a project's folder.")
				}
				return map[api.Outcome]error{api.StepRefused: exit(exitRefused), api.StepFailed: errReported}[r.Outcome]
			})
		},
	}
	planeFlags(command, &options)
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&capability, "capability", "", "the `CAPABILITY` or capability/action that the step uses")
	flags.StringVar(&target, "target", "", "the `TARGET` that it is done to, for grants with a scope")
	flags.StringVar(&approval, "approval", "", "spend the approval of the proposal with this `ID`")
	flags.StringArrayVar(&options.Folders, "dir", nil, "let a WebAssembly module read this `FOLDER`, and with :rw after it write; may be repeated")
	return command
}

// receipt passes on the step's own output, and keeps Ambit's words to stderr.
func (a *app) receipt(r api.Receipt) error {
	if a.json {
		return show(a, r, nil)
	}
	if _, err := io.WriteString(a.stdout, forStream(a.stdout, r.Stdout)); err != nil {
		return failure{err}
	}
	fmt.Fprint(a.stderr, forStream(a.stderr, r.Stderr))
	switch r.Outcome {
	case api.StepSimulated:
		a.warn("Simulated: " + r.Reason + ".")
	case api.StepFailed:
		a.warn("The step was allowed, and failed: " + r.Reason + ".")
	case api.StepRefused:
		a.warn(r.Code + ": " + strings.TrimSuffix(r.Reason, ".") + ".")
		if r.Proposal != "" && r.Lift != "" {
			a.warn("Nothing ran. To allow this, once:", "  "+r.Command, "  with the adapter "+r.Adapter,
				"a person types:", "  "+r.Lift, "Then run the same step with --approval "+r.Proposal+".")
		} else if r.Lift != "" {
			a.warn("Nothing ran. To change that: " + r.Lift)
		}
	}
	return nil
}

// forStream keeps a program's or a model's text from steering a terminal.
func forStream(stream io.Writer, text string) string {
	if !term.IsTerminal(stream) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == '\r' {
			return -1
		} else if r != '\n' && r != '\t' && words.IsControl(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}
