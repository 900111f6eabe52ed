package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/setup"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/spool"
	"ambit/native/term"
)

// operationsKey is the annotation in which a command names the operations that it calls.
// The tests hold the gate's floor against their effects.
const operationsKey = "operations"

// calling notes on a command the operations that it calls, and returns it.
func calling(command *cobra.Command, operations ...ops.Any) *cobra.Command {
	if command.Annotations == nil {
		command.Annotations = map[string]string{}
	}
	for _, op := range operations {
		command.Annotations[operationsKey] += " " + op.Describe().Name
	}
	return command
}

// bind makes a command call one operation and show its answer. input makes the
// operation's input of the arguments, once the flags have been parsed.
func bind[In, Out any](
	a *app, command *cobra.Command, op *ops.Operation[In, Out], input func(args []string) In, render func(*page, Out),
) *cobra.Command {
	command.RunE = func(_ *cobra.Command, args []string) error {
		_, err := answer(a, command, op, input(args), render)
		return err
	}
	return calling(command, op)
}

// bindPlain is bind for a command with no arguments and no flags of its own.
func bindPlain[Out any](
	a *app, use, short string, op *ops.Operation[ops.NoInput, Out], render func(*page, Out),
) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: onlySubcommands}
	return bind(a, command, op, func([]string) ops.NoInput { return ops.NoInput{} }, render)
}

// answer is the whole of most commands. It loads the map, says what could not be
// read, calls the operation and shows its answer.
func answer[In, Out any](
	a *app, command *cobra.Command, op *ops.Operation[In, Out], in In, render func(*page, Out),
) (out Out, err error) {
	needs, err := op.NeedsOf(a.session(), in)
	if err != nil {
		return out, err
	}
	loaded := a.session().Source.Load(needs.Level)
	// An answer that is about the whole map lacks what could not be read.
	if needs.Level == source.WithSnapshot {
		a.reportErrors(loaded)
		a.warnIfNoConfig(loaded, op.Info)
		if a.readNothing(loaded) && !a.json {
			return out, errReported
		}
	}
	if needs.Ledger != nil || needs.Spending && len(loaded.Budgets().Budgets) > 0 {
		a.warnIfLedgerOff()
	}
	out, err = call(a, command, op, loaded, in)
	if err != nil {
		return out, err
	}
	if err := show(a, out, render); err != nil {
		return out, err
	}
	if needs.Level == source.WithSnapshot {
		return out, a.failIfUnread(loaded)
	}
	return out, nil
}

// call runs an operation on a map that is loaded already.
func call[In, Out any](
	a *app, command *cobra.Command, op *ops.Operation[In, Out], loaded *source.Loaded, in In,
) (out Out, err error) {
	if !slices.Contains(strings.Fields(command.Annotations[operationsKey]), op.Name) {
		return out, failure{fmt.Errorf("%s does not declare that it calls %s", command.CommandPath(), op.Name)}
	}
	out, err = op.CallOn(command.Context(), a.session(), loaded, in)
	a.progress.clear()
	// Where the database cost the answer too, its fault is said once.
	if snapshotErr := loaded.SnapshotErr; snapshotErr != nil && (err == nil || err.Error() != snapshotErr.Error()) {
		a.warn(snapshotErr.Error(), "The map is whole, but has no check results, and this run is not in the history.")
	}
	if _, isUsage := errors.AsType[ops.InputError](err); isUsage {
		return out, err
	}
	return out, asFailure(err)
}

func (a *app) warnIfNoConfig(loaded *source.Loaded, op ops.Info) {
	if loaded.IsEmpty() && !op.NeedsNoConfig && !loaded.HasProposals() {
		a.warn(`No agent config was found. "ambit where" lists the places, and --demo shows a sample.`)
	}
}

func (a *app) warnIfLedgerOff() {
	if !a.demo && spool.Off(a.machine) {
		a.warn("AMBIT_NO_LEDGER is set, so this has only what was recorded before.")
	}
}

// readNothing reports whether files were given, and none of them could be read.
func (a *app) readNothing(loaded *source.Loaded) bool {
	return len(a.configs) > 0 && loaded.NothingReadable()
}

// failIfUnread fails a command that was given a file which is not there, or only files that cannot be read.
func (a *app) failIfUnread(loaded *source.Loaded) error {
	if loaded.HasMissingFile || a.readNothing(loaded) {
		return errReported
	}
	return nil
}

// reportErrors names the first few files that could not be read.
func (a *app) reportErrors(loaded *source.Loaded) {
	const maxShown = 5
	problems := loaded.Errors()
	var lines []string
	for _, problem := range problems[:min(len(problems), maxShown)] {
		lines = append(lines, position(problem)+": "+problem.Message)
	}
	if len(problems) > maxShown {
		lines = append(lines, fmt.Sprintf(`and %d more, which "ambit setup" lists`, len(problems)-maxShown))
	}
	if len(lines) > 0 && !loaded.NothingReadable() {
		lines = append(lines, "Everything else was read.")
	}
	a.warn(lines...)
}

func position(problem setup.Problem) string {
	switch {
	case problem.Line == 0:
		return problem.File
	case problem.Column > 0:
		return fmt.Sprintf("%s:%d:%d", problem.File, problem.Line, problem.Column)
	}
	return fmt.Sprintf("%s:%d", problem.File, problem.Line)
}

// show prints an answer. With --json, that is the very struct that render would be given.
func show[T any](a *app, result T, render func(*page, T)) error {
	if a.json {
		return a.printJSON(result)
	}
	return a.print(func(p *page) {
		if a.demo && !a.bare {
			p.Paragraph(term.Yellow.Of("Sample setup."), term.Dim.Of("None of this is yours, and nothing is stored."))
			p.BlankLine()
		}
		render(p, result)
	})
}

// joined is the arguments as one text, for a name or a sentence that was typed without quotes.
func joined(args []string) string { return strings.Join(args, " ") }
