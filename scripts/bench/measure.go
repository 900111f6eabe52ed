//go:build unix

package main

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// process is a command to measure. It runs in home, with no variable of the caller's but PATH.
type process struct {
	home string
	// dir, if set, is the working directory in place of home.
	dir   string
	argv  []string
	stdin string
	// before, if set, runs ahead of each start, and is not timed.
	before func()
	// shows, if set, has the process run on a terminal, and timed until it shows this text.
	shows string
}

// time runs the process, and returns how long it took and how it ended.
func (p process) time() (time.Duration, *os.ProcessState) {
	command := p.prepare()
	start := time.Now()
	if p.shows == "" {
		check(command.Run())
		return time.Since(start), command.ProcessState
	}
	command.Env = append(command.Env, "TERM=xterm-256color")
	terminal := must(pty.StartWithSize(command, &pty.Winsize{Cols: 120, Rows: 40}))
	defer terminal.Close()
	var shown []byte
	buffer := make([]byte, 4096)
	for !bytes.Contains(shown, []byte(p.shows)) {
		count := must(terminal.Read(buffer))
		shown = append(shown, buffer[:count]...)
	}
	elapsed := time.Since(start)
	check(command.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, terminal) // reading fails once the process has ended
	_ = command.Wait()                   // a signal has ended it
	return elapsed, command.ProcessState
}

func (p process) prepare() *exec.Cmd {
	if p.before != nil {
		p.before()
	}
	command := exec.Command(p.argv[0], p.argv[1:]...)
	command.Dir = cmp.Or(p.dir, p.home)
	command.Env = []string{"HOME=" + p.home, "AMBIT_CEILING=" + filepath.Dir(p.home), "PATH=" + os.Getenv("PATH")}
	if p.stdin != "" {
		command.Stdin = strings.NewReader(p.stdin)
	}
	return command
}

func (p process) output() []byte {
	out, err := p.prepare().Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", p.argv, err, out)
	}
	return out
}

// expect makes sure that what is timed does the work.
func (p process) expect(text string) {
	if out := p.output(); !strings.Contains(string(out), text) {
		log.Fatalf("%s did not print %q:\n%s", p.argv, text, out)
	}
}

type measurement struct {
	median  time.Duration
	peakMiB float64
}

func (m measurement) String() string { return m.median.Round(100 * time.Microsecond).String() }

// trial is a process to time, and where its measurement goes.
type trial struct {
	process process
	result  *measurement
}

// measure runs the processes in turn, for some rounds after one to warm up.
func measure(rounds int, trials ...trial) {
	times := make([][]time.Duration, len(trials))
	for round := range rounds + 1 {
		for i, t := range trials {
			elapsed, state := t.process.time()
			if round > 0 {
				times[i] = append(times[i], elapsed)
			}
			t.result.peakMiB = max(t.result.peakMiB, peakMiBOf(state))
		}
	}
	for i, t := range trials {
		slices.Sort(times[i])
		t.result.median = times[i][rounds/2]
	}
}

// peakMiBOf allows for macOS, which counts in bytes where Linux counts in KiB.
func peakMiBOf(state *os.ProcessState) float64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / (1 << 20)
	}
	return float64(usage.Maxrss) / (1 << 10)
}
