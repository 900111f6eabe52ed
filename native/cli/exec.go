package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/ops"
)

// execFlags are the flags of "ambit exec".
type execFlags struct {
	options    control.Options
	capability string
	target     string
	approval   string
}

func (a *app) execCommand() *cobra.Command {
	const maxOutput = 256 << 10
	given := execFlags{options: control.Options{Mode: authority.Default, MaxOutput: maxOutput}}
	command := &cobra.Command{
		Use:     "exec --capability C[/action] -- COMMAND…",
		Short:   "Run one step through the control plane",
		Example: "ambit exec --capability shell-execution -- make test",
		Args:    requireArgument("a command"),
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
	addPlaneFlags(command, &given.options)
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&given.capability, "capability", "", "the `CAPABILITY` or capability/action that the step uses")
	flags.StringVar(&given.target, "target", "", "the `TARGET` that it is done to, for grants with a scope")
	flags.StringVar(&given.approval, "approval", "", "spend the approval of the proposal with this `ID`")
	flags.StringArrayVar(&given.options.Folders, "dir", nil,
		"let a WebAssembly module read this `FOLDER`, and with :rw after it write; may be repeated")
	return declareOperations(command, control.Operations()...)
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
	if err != nil {
		a.reportPlaneError(&receipt, err)
	}
	if err := a.showReceipt(receipt); err != nil {
		return err
	}

	switch {
	case ctx.Err() != nil:
		return exitCode(exitInterrupted)
	case receipt.Outcome == api.StepRefused:
		return exitCode(exitRefused)
	case receipt.Outcome == api.StepFailed:
		a.warnIfReadOnly(plane)
		return errReported
	}
	return nil
}

// reportPlaneError makes an error of the control plane the reason for a refusal. If the step
// has already run, its receipt stands, and the error is only a warning.
func (a *app) reportPlaneError(receipt *api.Receipt, err error) {
	hasRun := receipt.Outcome != "" && receipt.Outcome != api.StepRefused
	if hasRun {
		a.warn("The step's receipt was not recorded: " + err.Error())
		return
	}
	receipt.Outcome = api.StepRefused
	receipt.Code = api.RefusalCode
	receipt.Reason = err.Error()
}

// warnIfReadOnly gives the likely cause of a step that failed in the home folder.
func (a *app) warnIfReadOnly(plane *control.Plane) {
	if plane.Name == adapter.Sandbox && plane.Level != adapter.Off && !plane.Bounds.ProjectWritable() {
		a.warn("This folder holds your home folder, so the sandbox keeps it read-only. Work in a project's folder.")
	}
}

// showReceipt passes on the step's stdout and stderr. Ambit's own messages go only to stderr.
func (a *app) showReceipt(receipt api.Receipt) error {
	if a.json {
		return a.printJSON(receipt)
	}
	if _, err := io.WriteString(a.stdout, sanitizeFor(a.stdout, receipt.Stdout)); err != nil {
		return failure{err}
	}
	fmt.Fprint(a.stderr, sanitizeFor(a.stderr, receipt.Stderr))
	switch receipt.Outcome {
	case api.StepSimulated:
		a.warn("Simulated: " + receipt.Reason + ".")
	case api.StepFailed:
		a.warn("The step was allowed, and failed: " + receipt.Reason + ".")
	case api.StepRefused:
		a.explainRefusal(receipt)
	}
	return nil
}

func (a *app) explainRefusal(receipt api.Receipt) {
	a.warn(receipt.Code + ": " + strings.TrimSuffix(receipt.Reason, ".") + ".")
	if receipt.Remedy == "" {
		return
	}
	if receipt.Proposal == "" {
		a.warn("Nothing ran. To change that: " + receipt.Remedy)
		return
	}
	a.warn(
		"Nothing ran. To allow this, once:",
		"  "+receipt.Command,
		"  with the adapter "+receipt.Adapter,
		"a person types:",
		"  "+receipt.Remedy,
		"Then run the same step with --approval "+receipt.Proposal+".",
	)
}
