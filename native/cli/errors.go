package cli

import (
	"fmt"
)

// The exit codes other than 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
	// exitRefused is that of "ambit exec" for a step that was not allowed to run.
	exitRefused = 2
)

// failure wraps an error that arose while a command did its work. Main takes an
// error that is not wrapped for wrong usage, and prints the usage line after it.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// asFailure wraps err as a failure, unless it is nil.
func asFailure(err error) error {
	if err != nil {
		return failure{err}
	}
	return nil
}

// exitCode is the error of a command that has printed all that it has to say. Main exits with it.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// errReported is a failure that the command has already explained.
const errReported = exitCode(exitFailed)
