package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// app holds the state of one run of the program.
type app struct {
	machine host.Machine
	loader  *load.Loader
	stdin   io.Reader
	stdout  io.Writer
	stderr  io.Writer

	// These hold the flags that every command has.
	json    bool
	demo    bool
	configs []string
	runtime setup.RuntimeID
	in      setup.RuntimeID

	// forProgram is set if another program reads the output, which then has no notice that it is the sample.
	forProgram bool
	progress   progress
	// answers reads stdin for every question, so that none takes the answer to the next.
	answers *bufio.Reader
	// openSession is nil until session is first called.
	openSession *ops.Session
}

// session returns the session in which the person calls operations, on the setup that the
// flags choose. Call it only after the flags have been parsed.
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
			In:      a.in,
		},
		Actor:      discover.LoginName(a.machine),
		AtTerminal: a.isAtTerminal(),
		Warn: func(err error) {
			a.progress.clear()
			a.warnError(err)
		},
		LogProgress:   a.progress.reportLogs,
		CheckProgress: a.progress.reportChecks,
	}
	return a.openSession
}

// isAtTerminal reports whether a person typed the command. Some agents give their commands a terminal too.
func (a *app) isAtTerminal() bool {
	hasTerminal := term.IsTerminal(a.stdin) || term.IsTerminal(a.stdout) || term.IsTerminal(a.stderr)
	return hasTerminal && !runtimes.All(new(a.machine)).IsAgentsShell(a.machine.Env)
}

// print writes to stdout what render puts on a page.
func (a *app) print(render func(*page)) error {
	p := &page{Page: term.NewPage(a.stdout, a.machine.Env, a.machine.Home), app: a}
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

// warn writes lines to stderr. They are not wrapped, so that a search finds a whole message.
func (a *app) warn(lines ...string) {
	p := a.stderrPage()
	for _, line := range lines {
		p.CodeBlock(0, words.Printable(p.AbbreviateHome(line)), term.Plain)
	}
	_ = p.Flush() // a failure to write to stderr cannot be reported
}

// warnError writes an error to stderr. Each of several joined errors gets a line of its own.
func (a *app) warnError(err error) {
	if err == nil {
		return
	}
	joined, isJoined := err.(interface{ Unwrap() []error })
	// fmt.Errorf with several %w also unwraps to a list, but its message is one line.
	if !isJoined || !strings.Contains(err.Error(), "\n") {
		a.warn(err.Error())
		return
	}
	for _, inner := range joined.Unwrap() {
		a.warnError(inner)
	}
}

// confirm asks a question on stderr, and reports whether the next line of stdin says yes.
func (a *app) confirm(question string) bool { return isYes(a.askYesOrNo(question)) }

func isYes(answer string) bool { return answer == "y" || answer == "yes" }

// askYesOrNo is confirm for a caller that also takes other answers. It returns the answer in lower case.
func (a *app) askYesOrNo(question string) string {
	fmt.Fprint(a.stderr, question+" [y/N] ")
	if a.answers == nil {
		a.answers = bufio.NewReader(a.stdin)
	}
	line, _ := a.answers.ReadString('\n') // an answer may end without a newline
	// Only a terminal echoes the newline that ends the question's line.
	if !term.IsTerminal(a.stdin) {
		fmt.Fprintln(a.stderr)
	}
	return strings.ToLower(strings.TrimSpace(line))
}
