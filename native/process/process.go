// Package process finds and starts programs in such a way that they can be
// ended together with every process that they start.
package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// Process is a running program and whatever it starts.
type Process struct {
	// Stdin, Stdout and Stderr are Ambit's ends of the program's pipes.
	Stdin, Stdout, Stderr *os.File
	// Done is closed when the program itself has exited. Its children may still run.
	Done chan struct{}

	command *exec.Cmd
	tree    processTree
	endOnce sync.Once
}

// Start runs the executable at file with no variables other than those in env.
func Start(file string, argv []string, env map[string]string, dir string) (*Process, error) {
	command := newCommand(file, argv)
	command.Dir = dir
	command.Env = []string{} // a nil Env would inherit Ambit's own environment
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	p := &Process{command: command, Done: make(chan struct{})}
	if err := p.startWithPipes(); err != nil {
		closeAll(p.Stdin, p.Stdout, p.Stderr)
		return nil, explainStartError(argv[0], dir, err)
	}
	go func() {
		_ = command.Wait() // the outcome is kept in command.ProcessState
		close(p.Done)
	}()
	return p, nil
}

// startWithPipes makes its own pipes, because Wait closes those of exec.Cmd
// while a child of the program may still be writing to them.
func (p *Process) startWithPipes() error {
	stdinReader, stdinWriter, stdinErr := os.Pipe()
	stdoutReader, stdoutWriter, stdoutErr := os.Pipe()
	stderrReader, stderrWriter, stderrErr := os.Pipe()
	// Once it has started, the program has its own copies of its ends.
	defer closeAll(stdinReader, stdoutWriter, stderrWriter)
	p.Stdin = stdinWriter
	p.Stdout = stdoutReader
	p.Stderr = stderrReader
	err := errors.Join(stdinErr, stdoutErr, stderrErr)
	if err != nil {
		return err
	}
	p.command.Stdin = stdinReader
	p.command.Stdout = stdoutWriter
	p.command.Stderr = stderrWriter
	p.tree, err = startTree(p.command)
	return err
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// MissingDirError is the error of Start for a working folder that does not exist.
type MissingDirError struct {
	Dir string
}

func (e MissingDirError) Error() string { return "its working folder " + e.Dir + " does not exist" }

// explainStartError names the real cause of a failed start. The system says "no
// such file" of the program when it is the folder or the interpreter that is missing.
func explainStartError(program, dir string, err error) error {
	if _, statErr := os.Stat(dir); dir != "" && statErr != nil {
		return MissingDirError{Dir: dir}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the interpreter that %s names on its first line does not exist", program)
	}
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s cannot be run: %w", program, err)
}

// ExitStatus describes how the program ended, and reports whether it succeeded. Call it after Done is closed.
func (p *Process) ExitStatus() (text string, ok bool) {
	state := p.command.ProcessState
	if state.Exited() {
		return fmt.Sprintf("status %d", state.ExitCode()), state.Success()
	}
	return state.String(), false
}

// ExitCode returns the program's exit status. For a program that a signal killed, it
// is 128 plus the signal's number, as in a shell. Call it after Done is closed.
func (p *Process) ExitCode() int {
	const signalOffset = 128
	state := p.command.ProcessState
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalOffset + int(status.Signal())
	}
	return state.ExitCode()
}

// WaitForExit waits up to timeout for the program to exit, and reports whether it did.
func (p *Process) WaitForExit(timeout time.Duration) bool {
	select {
	case <-p.Done:
		return true
	case <-time.After(timeout):
		return false
	}
}

// Stop stops the program and its children. It first closes the program's input,
// which lets a container's client clean up, then asks it to exit, and then kills
// whatever is left. It may be called more than once.
func (p *Process) Stop() { p.endOnce.Do(p.end) }

func (p *Process) end() {
	const (
		timeToNoticeEOF = 100 * time.Millisecond
		timeToExit      = time.Second
		timeToDrain     = 100 * time.Millisecond
	)
	p.tree.recordDescendants()
	_ = p.Stdin.Close()
	if !p.WaitForExit(timeToNoticeEOF) {
		p.tree.terminate()
		p.WaitForExit(timeToExit)
	}
	p.tree.kill()
	p.WaitForExit(timeToExit)
	// Readers get a moment for what is already in the pipes. Then the pipes are
	// closed, so that a child that escaped cannot keep a reader waiting.
	time.AfterFunc(timeToDrain, func() { closeAll(p.Stdout, p.Stderr) })
}
