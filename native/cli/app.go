package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
	"ambit/readers/host"
	"ambit/readers/load"
)

// app is one run of the command.
type app struct {
	machine        host.Machine
	loader         *load.Loader
	stdin          io.Reader
	stdout, stderr io.Writer

	// These hold the flags that every command has.
	json, demo bool
	configs    []string
	runtime    setup.RuntimeID

	// bare output is for another program, and so does not say that it is the sample.
	bare     bool
	progress progress
	// openSession is nil until session is first called.
	openSession *ops.Session
}

// session is the person's, on the setup that the flags ask for. Call it only once they have been parsed.
func (a *app) session() *ops.Session {
	if a.openSession != nil {
		return a.openSession
	}
	a.progress = progress{app: a}
	a.openSession = &ops.Session{
		Source: &source.Source{
			Loader:  a.loader,
			Machine: a.machine,
			Demo:    a.demo,
			Files:   a.configs,
			Stdin:   a.stdin,
			Runtime: a.runtime,
		},
		Actor: discover.Person(a.machine),
		Warn: func(err error) {
			a.progress.clear()
			a.warnOf(err)
		},
		LogProgress:   a.progress.ofLogs,
		CheckProgress: a.progress.ofChecks,
	}
	return a.openSession
}

func (a *app) print(render func(*page)) error {
	p := &page{term.NewPage(a.stdout, a.machine.Env, a.machine.Home), a}
	render(p)
	return asFailure(p.Flush())
}

func (a *app) printJSON(result any) error {
	data, err := api.Encode(result)
	if err != nil {
		return failure{err}
	}
	_, err = a.stdout.Write(data)
	return asFailure(err)
}

func (a *app) stderrPage() *term.Page { return term.NewPage(a.stderr, a.machine.Env, a.machine.Home) }

// warn writes lines to stderr. None is wrapped, so that it can be searched for.
func (a *app) warn(lines ...string) {
	p := a.stderrPage()
	for _, line := range lines {
		p.CodeBlock(0, words.Printable(p.AbbreviateHome(line)), term.Plain)
	}
	_ = p.Flush() // there is nowhere left to say so
}

// warnOf gives each of several joined errors a line of its own.
func (a *app) warnOf(err error) {
	if err == nil {
		return
	}
	several, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined || !strings.Contains(err.Error(), "\n") {
		a.warn(err.Error())
		return
	}
	for _, one := range several.Unwrap() {
		a.warnOf(one)
	}
}

// completeIDs offers the ids on the map whose kind is wanted.
func (a *app) completeIDs(isWanted func(node.Kind) bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 || slices.Contains(a.configs, "-") {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var ids []string
		for _, n := range a.session().Source.Load(source.WithoutSnapshot).Graph().Nodes {
			id := string(n.ID)
			if n.Kind == node.Capability && !strings.Contains(typed, ":") {
				id = n.ID.Name()
			}
			if isWanted(n.Kind) && strings.HasPrefix(id, typed) {
				ids = append(ids, id)
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func isCapability(kind node.Kind) bool { return kind == node.Capability }

func isNotAction(kind node.Kind) bool { return kind != node.Action }

// untilSignal gives a command a context that Ctrl-C ends, so that run can end its own processes first.
func untilSignal(command *cobra.Command, run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	command.SetContext(ctx)
	return run(ctx)
}

// interruptibly is untilSignal for a command that a signal cuts short.
func (a *app) interruptibly(command *cobra.Command, run func() error) error {
	return untilSignal(command, func(ctx context.Context) error {
		err := run()
		if ctx.Err() == nil {
			return err
		}
		a.warn("Interrupted. What was not done left no record.")
		return exit(exitInterrupted)
	})
}
