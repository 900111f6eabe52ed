package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"ambit/native/process"
)

// statusNotFound is the exit status of a step whose program does not exist, as in a shell.
const statusNotFound = 127

// program is a process to run.
type program struct {
	argv  []string
	env   map[string]string
	dir   string
	input []byte
}

// run returns the program's exit status. It ends every process that the program started.
func (p program) run(ctx context.Context, stdout, stderr io.Writer) (int, error) {
	candidates, err := process.FindExecutables(p.argv[0], p.env, p.dir)
	if err != nil {
		return statusNotFound, err
	}
	child, err := process.Start(candidates[0], p.argv, p.env, p.dir)
	if err != nil {
		return statusNotFound, err
	}
	go func() {
		_, _ = child.Stdin.Write(p.input) // a program need not read its input
		_ = child.Stdin.Close()
	}()
	var copying sync.WaitGroup
	copying.Go(func() { _, _ = io.Copy(stdout, child.Stdout) })
	copying.Go(func() { _, _ = io.Copy(stderr, child.Stderr) })
	select {
	case <-child.Done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	child.Stop()
	copying.Wait()
	if err != nil {
		return 0, err
	}
	return child.ExitCode(), nil
}

// runQuietly discards the program's output. If the program fails, the error is the last line of its stderr.
func (p program) runQuietly(ctx context.Context) error {
	var stderr strings.Builder
	status, err := p.run(ctx, io.Discard, &stderr)
	if err != nil || status == 0 {
		return err
	}
	text := strings.TrimSpace(stderr.String())
	if text == "" {
		return fmt.Errorf("%s ended with status %d", p.argv[0], status)
	}
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return errors.New(lastLine)
}

// findTrustedProgram looks for a program on PATH. It skips the folders that a step can write, where an
// earlier step could have planted a program of that name.
func (b Bounds) findTrustedProgram(name string) (string, error) {
	candidates, err := process.FindExecutables(name, b.Env, b.Dir)
	for _, candidate := range candidates {
		realPath := b.RealPath(candidate)
		inWritableProject := b.ProjectWritable() && Within(realPath, b.Project)
		if !inWritableProject && !Within(realPath, b.Caches...) {
			return candidate, nil
		}
	}
	return "", errors.Join(err, os.ErrNotExist)
}
