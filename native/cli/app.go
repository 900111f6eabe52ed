package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/live"
	"ambit/native/store"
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

	json, demo bool
	// bare output is for another program, and so carries no label.
	bare bool
	// needsNoConfig is set by a command that has an answer without one.
	needsNoConfig bool
	// ledgerParts is set by a command that needs less than the whole ledger.
	ledgerParts store.Parts
	configs     []string
	runtime     setup.RuntimeID

	// live is set unless the map is the sample.
	live *live.Setup
	// missing is set where a file named by --config could not be opened.
	missing bool
	piped   map[string]load.Given
}

// load builds the map that the flags ask for. It stores nothing.
func (a *app) load() *api.Map {
	// Parsing the catalog takes as long as reading the files, so the two overlap.
	go a.loader.Catalog()
	var m *api.Map
	switch {
	case a.demo:
		m = a.loader.Sample(a.runtime)
	case len(a.configs) > 0:
		a.live = live.Read(a.loader, a.machine, a.given())
		a.live.WriteFor(a.runtime)
		m = a.live.Map
	default:
		a.live = live.Discover(a.loader, a.machine)
		a.live.WriteFor(a.runtime)
		m = a.live.Map
	}
	return m
}

// given reads the files that --config names. A pipe gives its text only once,
// so that is kept for a command that reads again.
func (a *app) given() []load.Given {
	var configs []load.Given
	for i, name := range a.configs {
		if slices.Contains(a.configs[:i], name) {
			continue
		}
		config, kept := a.piped[name]
		if !kept {
			config = discover.Config(name, a.stdin)
		}
		if info, err := os.Stat(name); name == "-" || err == nil && !info.Mode().IsRegular() {
			a.piped[name] = config
		}
		config.Runtime, a.missing = a.runtime, a.missing || errors.As(config.Err, new(*fs.PathError))
		configs = append(configs, config)
	}
	return configs
}

// open is load, and for this machine a snapshot too. A database that fails
// costs the snapshot and the check results, and nothing else.
func (a *app) open() *api.Map {
	m := a.load()
	a.warnUnrecorded(a.snapshot())
	return m
}

func (a *app) snapshot() error {
	if a.live == nil {
		return nil
	}
	return a.live.Record(time.Now())
}

func (a *app) warnUnrecorded(err error) {
	if err != nil {
		a.warn(err.Error(), "The map is whole, but has no check results, and this run is not in the history.")
	}
}

// answer is the whole of most commands: open the map, ask, and show the answer.
func answer[T any](a *app, ask func(*api.Map) (T, error), render func(*page, T)) error {
	m := a.load()
	unrecorded := a.snapshot()
	a.reportErrors(m)
	if a.live != nil && a.live.Empty() && !a.needsNoConfig && !a.live.HasProposals() {
		a.warn(`No agent config was found. "ambit where" lists the places, and --demo shows a sample.`)
	}
	if len(a.configs) > 0 && m.Unread() && !a.json {
		return errReported
	}
	result, err := ask(m)
	// Where the database cost the answer too, its fault is said once.
	if err == nil || unrecorded == nil || err.Error() != unrecorded.Error() {
		a.warnUnrecorded(unrecorded)
	}
	if err != nil {
		return failure{err}
	}
	if err := show(a, result, render); err != nil {
		return err
	}
	return a.verdict(m)
}

// always adapts a question that cannot fail.
func always[T any](ask func(*api.Map) T) func(*api.Map) (T, error) {
	return func(m *api.Map) (T, error) { return ask(m), nil }
}

// verdict fails a command that was given files and could read none.
func (a *app) verdict(m *api.Map) error {
	if a.missing || len(a.configs) > 0 && m.Unread() {
		return errReported
	}
	return nil
}

// show prints as JSON the very struct that render is given.
func show[T any](a *app, result T, render func(*page, T)) error {
	if !a.json {
		return a.print(func(p *page) {
			if a.demo && !a.bare {
				p.Say(term.Yellow.Of("Sample setup."), term.Dim.Of("None of this is yours, and nothing is stored."))
				p.Gap()
			}
			render(p, result)
		})
	}
	data, err := api.Encode(result)
	if err == nil {
		_, err = a.stdout.Write(data)
	}
	return asFailure(err)
}

func asFailure(err error) error {
	if err != nil {
		return failure{err}
	}
	return nil
}

func (a *app) print(render func(*page)) error {
	p := &page{term.NewPage(a.stdout, a.machine.Env, a.machine.Home), a}
	render(p)
	return asFailure(p.Flush())
}

// warn writes lines to stderr, each whole so that it can be searched for.
func (a *app) warn(lines ...string) {
	p := term.NewPage(a.stderr, a.machine.Env, a.machine.Home)
	for _, line := range lines {
		p.Code(0, words.Printable(p.Short(line)), term.Plain)
	}
	_ = p.Flush() // there is nowhere left to say so
}

// reportErrors names what could not be read, since the answer lacks it.
func (a *app) reportErrors(m *api.Map) {
	const most = 5
	problems := m.Errors()
	var lines []string
	for _, problem := range problems[:min(len(problems), most)] {
		lines = append(lines, position(problem)+": "+problem.Message)
	}
	if len(problems) > most {
		lines = append(lines, fmt.Sprintf(`and %d more, which "ambit setup" lists`, len(problems)-most))
	}
	if len(lines) > 0 && !m.Unread() {
		lines = append(lines, "Everything else was read.")
	}
	a.warn(lines...)
}

func position(problem setup.Problem) string {
	if problem.Line == 0 {
		return problem.File
	}
	if problem.Column > 0 {
		return fmt.Sprintf("%s:%d:%d", problem.File, problem.Line, problem.Column)
	}
	return fmt.Sprintf("%s:%d", problem.File, problem.Line)
}

// completeIDs offers the ids on the map that are of a kind that wanted takes.
func (a *app) completeIDs(wanted func(node.Kind) bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var ids []string
		if len(args) == 0 && !slices.Contains(a.configs, "-") {
			for _, n := range a.load().Graph().Nodes {
				id := string(n.ID)
				if n.Kind == node.Capability && !strings.Contains(typed, ":") {
					id = n.ID.Name()
				}
				if wanted(n.Kind) && strings.HasPrefix(id, typed) {
					ids = append(ids, id)
				}
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// ownSetupOnly refuses the flags under which nothing is stored.
func (a *app) ownSetupOnly() error {
	if a.demo || len(a.configs) > 0 {
		return errors.New("this is for your own setup; leave out --demo and --config")
	}
	return nil
}

// warnOf gives each of several errors a line of its own.
func (a *app) warnOf(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
		for _, one := range joined.Unwrap() {
			a.warnOf(one)
		}
	} else if err != nil {
		a.warn(err.Error())
	}
}

func (a *app) person() string { return discover.Person(a.machine) }

func (a *app) personOr(name string) string {
	return words.Printable(cmp.Or(strings.TrimSpace(name), a.person()))
}
