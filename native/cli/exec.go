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
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
)

// checkPlaneFlags fills in the adapter, and refuses flags that do not go together.
func (a *app) checkPlaneFlags(options *control.Options) error {
	options.Name = cmp.Or(options.Name, a.machine.Env["AMBIT_ADAPTER"], adapter.Sandbox)
	switch {
	case options.Timeout <= 0:
		return errors.New("--timeout takes a time, such as 90s")
	case options.Level != "" && options.Name != adapter.Sandbox && options.Name != adapter.Simulated:
		return fmt.Errorf("--sandbox is for the adapter sandbox, not for %s", options.Name)
	case !a.session().Source.IsOwnSetup():
		return ops.ErrOwnSetupOnly
	}
	return options.Validate()
}

// loadForSteps loads the map that exec and run judge their steps by.
func (a *app) loadForSteps() *source.Loaded {
	loaded := a.session().Source.Load(source.WithoutSnapshot)
	a.reportErrors(loaded)
	return loaded
}

// sandboxLevel is the level that was typed, or else the one that a file asks for. A file cannot turn the sandbox off.
func (a *app) sandboxLevel(typed adapter.SandboxLevel, inFile string) adapter.SandboxLevel {
	if typed == "" && adapter.SandboxLevel(inFile) == adapter.Off {
		a.warn(`The sandbox stays on: a file cannot turn it off. Type "--sandbox off" for that.`)
		return ""
	}
	return cmp.Or(typed, adapter.SandboxLevel(inFile))
}

// execFlags are the flags of "ambit exec".
type execFlags struct {
	options                      control.Options
	capability, target, approval string
}

func (a *app) exec() *cobra.Command {
	const maxOutput = 256 << 10
	given := execFlags{options: control.Options{Mode: authority.Default, MaxOutput: maxOutput}}
	command := &cobra.Command{
		Use:     "exec --capability C[/action] -- COMMAND…",
		Short:   "Run one step through the control plane",
		Example: "ambit exec --capability shell-execution -- make test",
		Args:    needs("a command"),
		RunE: func(command *cobra.Command, argv []string) error {
			if given.capability == "" {
				return errors.New("exec needs --capability, such as shell-execution")
			}
			if err := a.checkPlaneFlags(&given.options); err != nil {
				return err
			}
			return untilSignal(command, func(ctx context.Context) error { return a.execStep(ctx, given, argv) })
		},
	}
	planeFlags(command, &given.options)
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&given.capability, "capability", "", "the `CAPABILITY` or capability/action that the step uses")
	flags.StringVar(&given.target, "target", "", "the `TARGET` that it is done to, for grants with a scope")
	flags.StringVar(&given.approval, "approval", "", "spend the approval of the proposal with this `ID`")
	flags.StringArrayVar(&given.options.Folders, "dir", nil,
		"let a WebAssembly module read this `FOLDER`, and with :rw after it write; may be repeated")
	return calling(command, control.Operations()...)
}

func (a *app) execStep(ctx context.Context, given execFlags, argv []string) error {
	loaded := a.loadForSteps()
	use, err := loaded.Use(given.capability)
	if err != nil {
		return err
	}
	options := given.options
	options.Level = a.sandboxLevel(options.Level, loaded.AgentSettings().Sandbox)
	receipt := api.Receipt{Capability: use.ID().Name(), Adapter: options.Name}
	plane, err := control.New(ctx, a.session(), loaded, options)
	if err == nil {
		receipt, err = plane.Exec(ctx, use, ops.AbsoluteTarget(a.machine, given.target), argv, given.approval)
	}
	hasRun := receipt.Outcome != "" && receipt.Outcome != api.StepRefused
	if err != nil && hasRun {
		a.warn("The step's receipt was not recorded: " + err.Error())
	} else if err != nil {
		receipt.Outcome = api.StepRefused
		receipt.Code = api.RefusalCode
		receipt.Reason = err.Error()
	}
	if err := a.receipt(receipt); err != nil {
		return err
	}
	switch {
	case ctx.Err() != nil:
		return exit(exitInterrupted)
	case receipt.Outcome == api.StepRefused:
		return exit(exitRefused)
	case receipt.Outcome == api.StepFailed:
		a.warnIfReadOnly(plane)
		return errReported
	}
	return nil
}

// warnIfReadOnly gives the likely cause of a step that failed in the home folder.
func (a *app) warnIfReadOnly(plane *control.Plane) {
	if plane.Name == adapter.Sandbox && plane.Level != adapter.Off && !plane.Bounds.ProjectWritable() {
		a.warn("This folder holds your home folder, so the sandbox keeps it read-only. Work in a project's folder.")
	}
}

const exitRefused = 2

// planeFlags adds the flags that exec and run share.
func planeFlags(command *cobra.Command, o *control.Options) {
	const usual = 10 * time.Minute
	flags := command.Flags()
	flags.StringVar(&o.Name, "adapter", "", "the `ADAPTER` that runs a step: sandbox, docker, wasi or simulated")
	flags.StringVar((*string)(&o.Level), "sandbox", "", "the sandbox's `LEVEL`: workspace, strict or off")
	flags.DurationVar(&o.Timeout, "timeout", usual, "end a step after this `TIME`")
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
