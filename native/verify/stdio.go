package verify

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/native/process"
)

// Limits on what a server may write to stdout over one connection.
const (
	maxOutputBytes = 64 << 20
	maxLineBytes   = maxOutputBytes / 4
	// maxNoiseLines counts the lines that are not protocol messages.
	maxNoiseLines = 100_000
)

var errFlood = errors.New("it sends more output than Ambit will read")

// tryStdioServer starts a server, lists its tools and ends it.
func tryStdioServer(ctx context.Context, server *probe.Server) probe.Observation {
	// exitTimeout is how long a server whose connection broke has to exit, for that to count as the cause.
	const exitTimeout = 500 * time.Millisecond
	start := time.Now()
	child, foundOnPath, err := startProgram(server.Program)
	if err != nil {
		return failedStart(err)
	}
	ctx, cancel := context.WithTimeout(ctx, server.Timeout)
	defer cancel()
	// Ending the server on a timeout also unblocks a write to a server that does not read.
	context.AfterFunc(ctx, child.Stop)
	go endChildrenAfterCrash(child)
	waitForStderr := captureTail(child.Stderr)
	stdout := filterStdout(child.Stdout)

	observed := probe.Observation{FoundOnPath: foundOnPath}
	_, err = connectAndListTools(ctx, transport.NewIO(stdout.messages, child.Stdin, nil), &observed)
	observed.Duration = time.Since(start)
	timedOut := ctx.Err() != nil
	exited := !timedOut && isTransportError(err) && child.WaitForExit(exitTimeout)

	stdout.close()
	child.Stop()
	noise, floodErr := stdout.wait()
	observed.Noise = noise
	observed.Output = waitForStderr()
	switch {
	case err == nil:
		return observed
	case floodErr != nil:
		observed.Cause = health.Protocol
		observed.Error = floodErr.Error()
	case timedOut:
		observed.Cause = health.Timeout
	case exited:
		observed.Cause = health.Exited
		observed.Error, _ = child.ExitStatus()
	default:
		observed.Cause = health.Protocol
		observed.Error = err.Error()
	}
	return observed
}

// endChildrenAfterCrash waits for a server to exit. If it failed, its children
// are ended, since they could keep its pipes open until the check times out.
func endChildrenAfterCrash(server *process.Process) {
	<-server.Done
	if _, ok := server.ExitStatus(); !ok {
		server.Stop()
	}
}

// stdoutFilter separates the protocol messages on a server's stdout from the noise around them.
type stdoutFilter struct {
	// messages is what the MCP client reads.
	messages *io.PipeReader
	toClient *io.PipeWriter
	// done is closed once noise and err are set.
	done  chan struct{}
	noise string
	err   error
}

// filterStdout starts to read stdout in the background. The stream of messages
// ends when stdout does, or when the server floods it.
func filterStdout(stdout io.Reader) *stdoutFilter {
	filter := &stdoutFilter{done: make(chan struct{})}
	filter.messages, filter.toClient = io.Pipe()
	go func() {
		filter.noise, filter.err = copyMessages(filter.toClient, stdout)
		close(filter.done)
		filter.close()
	}()
	return filter
}

// close ends the stream of messages with io.EOF. mcp-go would log any other ending.
func (f *stdoutFilter) close() { _ = f.toClient.Close() }

// wait blocks until the filter has stopped. It returns the first line of noise, and errFlood if a limit was reached.
func (f *stdoutFilter) wait() (noise string, err error) {
	<-f.done
	return f.noise, f.err
}

// copyMessages copies the lines of stdout that are protocol messages, and returns the first line that is not.
func copyMessages(toClient io.Writer, stdout io.Reader) (firstNoise string, err error) {
	limited := &io.LimitedReader{R: stdout, N: maxOutputBytes}
	scanner := bufio.NewScanner(limited)
	scanner.Buffer(nil, maxLineBytes)
	noiseLines := 0
	for noiseLines < maxNoiseLines && scanner.Scan() {
		line := bytes.TrimSpace(scanner.Bytes())
		if isProtocolMessage(line) {
			// Clipping makes append copy the line, and so leave the scanner's buffer alone.
			if _, err := toClient.Write(append(slices.Clip(line), '\n')); err != nil {
				return firstNoise, nil //nolint:nilerr // the pipe is closed once the client has all that it wants
			}
			continue
		}
		noiseLines++
		if firstNoise == "" {
			firstNoise = shortenNoise(line)
		}
	}
	if noiseLines == maxNoiseLines || limited.N == 0 || errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return firstNoise, errFlood
	}
	return firstNoise, nil
}

func isProtocolMessage(line []byte) bool {
	if len(line) == 0 || line[0] != '{' {
		return false
	}
	var message struct{ JSONRPC string }
	err := json.Unmarshal(line, &message)
	return err == nil && message.JSONRPC != ""
}

// shortenNoise cuts a long line between two words, since masking would not recognize half a key.
func shortenNoise(line []byte) string {
	const maxBytes = 4 << 10
	if len(line) <= maxBytes {
		return string(line)
	}
	end := bytes.LastIndexAny(line[:maxBytes], ` ",`) + 1
	return string(line[:end]) + "…"
}
