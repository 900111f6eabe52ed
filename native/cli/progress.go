package cli

import (
	"fmt"
	"time"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// progress reports on stderr how far a slow operation has got. In a terminal it rewrites
// one line. Elsewhere it prints a new line now and then.
type progress struct {
	app *app
	// line is nil unless a line of progress is on the terminal.
	line *term.Page
	// nextUpdate is the earliest time at which reportLogs prints again.
	nextUpdate time.Time
}

func (p *progress) inTerminal() bool { return term.IsTerminal(p.app.stderr) }

func (p *progress) overwrite(text term.Text) {
	if p.line == nil {
		p.line = p.app.stderrPage()
	}
	p.line.ShowProgress(text)
}

func (p *progress) clear() {
	if p.line != nil {
		p.line.ShowProgress(nil)
		p.line = nil
	}
}

// reportLogs shows how many bytes of the logs have been read. It prints nothing for a read that ends quickly.
func (p *progress) reportLogs(done, total int64) {
	const (
		firstDelay      = 500 * time.Millisecond
		terminalPause   = 100 * time.Millisecond
		plainPause      = 2 * time.Second
		bytesInMegabyte = 1e6
	)
	if p.nextUpdate.IsZero() {
		p.nextUpdate = time.Now().Add(firstDelay)
	}
	if time.Now().Before(p.nextUpdate) {
		return
	}
	line := fmt.Sprintf("Reading logs: %.0f of %.0f MB", float64(done)/bytesInMegabyte, float64(total)/bytesInMegabyte)
	if p.inTerminal() {
		p.nextUpdate = time.Now().Add(terminalPause)
		p.overwrite(term.Dim.Of(line))
		return
	}
	p.nextUpdate = time.Now().Add(plainPause)
	p.app.warn(line)
}

// reportChecks shows the checks that are still running, or outside a terminal the one that has just ended.
func (p *progress) reportChecks(ended *health.SubjectResult, waiting []node.ID) {
	const maxNamed = 3
	if p.inTerminal() {
		names := words.ShortList(mapStrings(waiting, shortID), maxNamed)
		p.overwrite(dim("%s to go: %s", words.Count(len(waiting), "check"), names))
		return
	}
	if ended != nil && ended.Outcome != health.Skipped {
		p.app.warn(fmt.Sprintf("%s %s; %d to go", ended.ID, ended.Outcome, len(waiting)))
	}
}
