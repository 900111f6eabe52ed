package verify

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"
	"time"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/native/process"
)

// startProgram starts a program. It also returns the files on PATH for each
// name that it looked up: the command, and the interpreter of a script.
func startProgram(program probe.Program) (*process.Process, map[string][]string, error) {
	foundOnPath := map[string][]string{}
	find := func(name string) (string, error) {
		files, err := process.FindExecutables(name, program.Env, program.Dir)
		if err != nil {
			return "", err
		}
		if filepath.Base(name) == name {
			foundOnPath[name] = files
		}
		return files[0], nil
	}
	file, err := find(program.Argv[0])
	if err != nil {
		return nil, nil, err
	}
	if interpreter := process.Interpreter(file); interpreter != "" {
		if _, err := find(interpreter); err != nil {
			return nil, nil, err
		}
	}
	child, err := process.Start(file, program.Argv, program.Env, program.Dir)
	return child, foundOnPath, err
}

// failedStart describes an error of startProgram.
func failedStart(err error) probe.Observation {
	_, missingDir := errors.AsType[process.MissingDirError](err)
	return probe.Observation{Cause: health.CommandNotFound, Error: err.Error(), MissingDir: missingDir}
}

// runCommand runs a program until it ends or times out. It also returns the end of the program's stdout.
func runCommand(ctx context.Context, program probe.Program, timeout time.Duration) (probe.Observation, string) {
	child, foundOnPath, err := startProgram(program)
	if err != nil {
		return failedStart(err), ""
	}
	_ = child.Stdin.Close()
	waitForStdout := captureTail(child.Stdout)
	waitForStderr := captureTail(child.Stderr)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	observed := probe.Observation{FoundOnPath: foundOnPath}
	select {
	case <-child.Done:
		if status, ok := child.ExitStatus(); !ok {
			observed.Cause = health.Exited
			observed.Error = status
		}
	case <-ctx.Done():
		observed.Cause = health.Timeout
	}
	child.Stop()
	stdout := waitForStdout()
	observed.Output = stdout + "\n" + waitForStderr()
	return observed, stdout
}

// captureTail reads a stream in the background. The function that it returns
// waits for the stream to end, and returns the last part of it.
func captureTail(stream io.Reader) (wait func() string) {
	tail := make(chan string, 1)
	go func() { tail <- readTail(stream) }()
	return sync.OnceValue(func() string { return <-tail })
}

// readTail reads a stream to its end, and keeps at most the last 64 KiB.
func readTail(stream io.Reader) string {
	const chunkSize = 32 << 10
	chunk := make([]byte, chunkSize)
	var tail []byte
	truncated := false
	for {
		count, err := stream.Read(chunk)
		tail = append(tail, chunk[:count]...)
		if len(tail) > 2*chunkSize {
			copy(tail, tail[len(tail)-chunkSize:])
			tail = tail[:chunkSize]
			truncated = true
		}
		if err != nil {
			break
		}
	}
	if truncated {
		// The first word may be the second half of a key, which masking would not recognize.
		tail = tail[bytes.IndexAny(tail, " \n")+1:]
	}
	return string(tail)
}
