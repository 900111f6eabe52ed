// Command ambit-hook has the three commands of ambit that a runtime calls all
// the time: gate, hook and statusline. It starts much faster than ambit, because
// it links no MCP, HTTP or sandbox code.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"ambit/core/api"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/gate"
	"ambit/native/source"
	"ambit/readers/load"
)

const usage = `usage: ambit-hook gate [--runtime ID]
       ambit-hook hook [--runtime ID] [--no-ledger]
       ambit-hook statusline [--json]
An agent's runtime calls these, with JSON on stdin. "ambit connect" installs them.`

const exitFailed, exitUsage = 1, 2

func main() {
	// The process lives for milliseconds, so collecting garbage would only slow it.
	debug.SetGCPercent(-1)
	// A huge payload or config still gets collected.
	debug.SetMemoryLimit(256 << 20)
	os.Exit(run(os.Args[1:]))
}

func run(args []string) (exitCode int) {
	if len(args) == 0 {
		fmt.Fprintln(os.Stderr, usage)
		return exitUsage
	}
	switch command := args[0]; command {
	case "gate", "hook":
		serveHook(command, args[1:])
		return 0
	case "statusline":
		return printStatusline(args[1:])
	case "help", "--help", "-h":
		fmt.Println(usage)
		return 0
	default:
		fmt.Fprintf(os.Stderr, "no command %q; every other command is ambit's\n%s\n", command, usage)
		return exitUsage
	}
}

func newFlags(command string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(command, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// serveHook has no exit code, because any but 0 would block the call in some runtimes. A wrong flag is only warned of.
func serveHook(command string, args []string) {
	hooks := gate.Hooks{
		Loader:  load.New(),
		Machine: discover.Machine(),
		In:      os.Stdin,
		Out:     os.Stdout,
		Warn:    func(line string) { fmt.Fprintf(os.Stderr, "ambit-hook %s: %s\n", command, words.Printable(line)) },
	}
	flags := newFlags(command)
	flags.StringVar((*string)(&hooks.Runtime), "runtime", "", "")
	noLedger := flags.Bool("no-ledger", false, "")
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) || term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Println(usage)
		return
	}
	if err != nil {
		hooks.Warn(err.Error())
	}
	if command == "gate" {
		hooks.Gate()
	} else {
		hooks.Record(!*noLedger)
	}
}

func printStatusline(args []string) (exitCode int) {
	flags := newFlags("statusline")
	asJSON := flags.Bool("json", false, "")
	// As for ambit, the runtime changes nothing in this answer.
	flags.String("runtime", "", "")
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 {
		fmt.Fprintln(os.Stderr, usage)
		return exitUsage
	}
	own := &source.Source{Loader: load.New(), Machine: discover.Machine()}
	own.Loader.Preload()
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		own.Machine.Dir = cmp.Or(gate.StatuslineDir(os.Stdin), own.Machine.Dir)
	}
	if err := writeStatusline(own.Load(source.WithoutLedger).Statusline(), *asJSON); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitFailed
	}
	return 0
}

func writeStatusline(statusline api.Statusline, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Println(statusline.Text)
		return err
	}
	data, err := api.Encode(statusline)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(data)
	return err
}
