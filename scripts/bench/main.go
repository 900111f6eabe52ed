//go:build unix

// Command bench measures whole processes against Ambit's targets. Each time is
// a ratio to something measured in the same run, turn and turn about, so that a
// busy machine slows both sides alike. Arguments name the parts to run.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type bench struct {
	ambit, scratch string
	missed         bool
}

func main() {
	log.SetFlags(0)
	b := bench{ambit: must(filepath.Abs("bin/ambit")), scratch: must(os.MkdirTemp("", "ambit-bench"))}
	for _, part := range []struct {
		name string
		run  func()
	}{{"status", b.status}, {"scaling", b.scaling}, {"page", b.page}, {"verify", b.verify}, {"gate", b.gate}, {"usage", b.usage}} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			part.run()
		}
	}
	check(os.RemoveAll(b.scratch))
	if b.missed {
		os.Exit(1)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// report prints a figure beside the most that it may be.
func (b *bench) report(what string, figure, limit float64, unit, detail string) {
	verdict := "ok"
	if figure > limit {
		verdict, b.missed = "MISSED", true
	}
	fmt.Printf("%-6s  %-46s %7.2f%s (at most %g)  %s\n", verdict, what, figure, unit, limit, detail)
}

// compare reports the first measurement over the second.
func (b *bench) compare(what string, limit float64, m []measurement) {
	b.report(what, m[0].over(m[1]), limit, "x", fmt.Sprintf("%s and %s", m[0], m[1]))
}

// process is a command to measure, run with home as its only variable but PATH.
type process struct {
	home  string
	argv  []string
	stdin string
	// before, if set, runs ahead of each start, and is not timed.
	before func()
}

func (p process) command() *exec.Cmd {
	if p.before != nil {
		p.before()
	}
	command := exec.Command(p.argv[0], p.argv[1:]...)
	command.Dir, command.Env = p.home, []string{"HOME=" + p.home, "AMBIT_CEILING=" + filepath.Dir(p.home), "PATH=" + os.Getenv("PATH")}
	if p.stdin != "" {
		command.Stdin = strings.NewReader(p.stdin)
	}
	return command
}

func (p process) output() []byte {
	out, err := p.command().Output()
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
	median time.Duration
	peak   float64 // MiB
}

func (m measurement) String() string { return m.median.Round(100 * time.Microsecond).String() }

func (m measurement) over(other measurement) float64 {
	return float64(m.median) / float64(other.median)
}

// measure runs each process in turn, runs times after a warm-up.
func measure(runs int, processes ...process) []measurement {
	times, results := make([][]time.Duration, len(processes)), make([]measurement, len(processes))
	for run := range runs + 1 {
		for i, p := range processes {
			command := p.command()
			start := time.Now()
			check(command.Run())
			if run > 0 {
				times[i] = append(times[i], time.Since(start))
			}
			results[i].peak = max(results[i].peak, peakOf(command.ProcessState))
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].median = times[i][runs/2]
	}
	return results
}

func peakOf(state *os.ProcessState) float64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / (1 << 20)
	}
	return float64(usage.Maxrss) / (1 << 10)
}
