//go:build unix

// Command bench measures whole processes against Ambit's targets. Each time is
// a ratio to something measured in the same run, taking turns with it, so that a
// busy machine slows both sides alike. Arguments name the parts to run.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
)

type bench struct {
	// ambit is the program's path, and scratch the folder for made-up homes.
	ambit   string
	scratch string
	missed  bool
}

func main() {
	log.SetFlags(0)
	b := &bench{ambit: must(filepath.Abs("bin/ambit")), scratch: must(os.MkdirTemp("", "ambit-bench"))}
	parts := []struct {
		name string
		run  func()
	}{
		{"status", b.status},
		{"scaling", b.scaling},
		{"page", b.page},
		{"verify", b.verify},
		{"usage", b.usage},
		{"guard", b.guard},
		// The gate comes last, since its large files raise this process's peak memory, which Linux counts in a child's.
		{"gate", b.gate},
	}
	wanted := os.Args[1:]
	for _, part := range parts {
		if len(wanted) == 0 || slices.Contains(wanted, part.name) {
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

// report prints a figure beside the most that it may be. A figure that is not a number misses.
func (b *bench) report(what string, figure, limit float64, unit, detail string) {
	verdict := "ok"
	if figure > limit || math.IsNaN(figure) {
		verdict = "MISSED"
		b.missed = true
	}
	fmt.Printf("%-6s  %-50s %8.3f%s (at most %g)  %s\n", verdict, what, figure, unit, limit, detail)
}

// compare reports Ambit's time as a share of the baseline's.
func (b *bench) compare(what string, limit float64, ambit, baseline measurement) {
	ratio := float64(ambit.median) / float64(baseline.median)
	b.report(what, ratio, limit, "x", fmt.Sprintf("%s and %s", ambit, baseline))
}

// command is a run of ambit in a home.
func (b *bench) command(home string, args ...string) process {
	return process{home: home, argv: append([]string{b.ambit}, args...)}
}

// installed is the path of a program from one of the package.json files under scripts.
func installed(group, program string) string {
	return must(filepath.Abs(filepath.Join("scripts", group, "node_modules/.bin", program)))
}
