package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"ambit/native/term"
)

// untilSignal calls run with a context that a signal ends, and makes that the command's context.
// The signal then does not kill Ambit, so run can end the processes that it started.
func untilSignal(command *cobra.Command, run func(context.Context) error) error {
	ending := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	// nohup ignores SIGHUP, and listening for it would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		ending = append(ending, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(command.Context(), ending...)
	defer stop()

	// With a listener for SIGPIPE, a write to a closed stdout or stderr fails and does not kill Ambit.
	// The signal itself ends nothing, because a write to a server that has exited raises it too.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)

	command.SetContext(ctx)
	return run(ctx)
}

// ignoreBrokenPipe lets a command's work go on when nothing reads its output any more.
func ignoreBrokenPipe(command *cobra.Command) {
	command.SetContext(context.WithoutCancel(command.Context()))
}

// unrecordedWarning is for a signal that ends checks before their results are stored.
const unrecordedWarning = "Interrupted. Unfinished work was not recorded."

// warnIfInterrupted runs work that is meant to finish. If a signal ends it, Ambit prints warning and exits 130.
func (a *app) warnIfInterrupted(command *cobra.Command, warning string, run func() error) error {
	return untilSignal(command, func(ctx context.Context) error {
		err := run()
		cause := context.Cause(ctx)
		switch {
		case cause == nil:
			return err
		case errors.Is(cause, syscall.EPIPE):
			return exitCode(exitBrokenPipe)
		}
		a.warn(warning)
		return exitCode(exitInterrupted)
	})
}

// exitBrokenPipe is what a shell reports of a program that SIGPIPE has killed.
const exitBrokenPipe = 141

// watchForBrokenPipe returns a writer to file that calls cancel once the file's reader has gone.
func watchForBrokenPipe(file *os.File, cancel context.CancelCauseFunc) io.Writer {
	// Colour and width depend on a terminal being seen as one, and a closed terminal sends SIGHUP.
	if term.IsTerminal(file) {
		return file
	}
	return pipeWatcher{file: file, cancel: cancel}
}

type pipeWatcher struct {
	file   *os.File
	cancel context.CancelCauseFunc
}

func (w pipeWatcher) Write(data []byte) (int, error) {
	count, err := w.file.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		w.cancel(err)
	}
	return count, err
}
