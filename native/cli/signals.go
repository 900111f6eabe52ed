package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// untilSignal calls run with a context that a signal ends, and makes that the command's context.
// The signal then does not kill Ambit, so run can end the processes that it started.
func untilSignal(command *cobra.Command, run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	command.SetContext(ctx)
	return run(ctx)
}

// interruptibly is untilSignal for work that is meant to finish. After a signal it says so, and exits 130.
func (a *app) interruptibly(command *cobra.Command, run func() error) error {
	return untilSignal(command, func(ctx context.Context) error {
		err := run()
		if ctx.Err() == nil {
			return err
		}
		a.warn("Interrupted. Unfinished work was not recorded.")
		return exitCode(exitInterrupted)
	})
}
