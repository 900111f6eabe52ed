package cli

import (
	"fmt"
	"time"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// progress tells on stderr how far a slow operation is. In a terminal it keeps
// to one line, which it rewrites. Elsewhere it prints a line now and then.
type progress struct {
	app *app
	// line is set while a line stands in the terminal.
	line *term.Page
	// nextUpdate is when the reading of logs is next told of.
	nextUpdate time.Time
}

func (p *progress) isInPlace() bool { return term.IsTerminal(p.app.stderr) }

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

// ofLogs says nothing of a read that is over soon.
func (p *progress) ofLogs(done, total int64) {
	const (
		firstUpdate     = 500 * time.Millisecond
		terminalPause   = 100 * time.Millisecond
		otherwisePause  = 2 * time.Second
		bytesInMegabyte = 1e6
	)
	if p.nextUpdate.IsZero() {
		p.nextUpdate = time.Now().Add(firstUpdate)
	}
	if time.Now().Before(p.nextUpdate) {
		return
	}
	line := fmt.Sprintf("Reading logs: %.0f of %.0f MB", float64(done)/bytesInMegabyte, float64(total)/bytesInMegabyte)
	if p.isInPlace() {
		p.nextUpdate = time.Now().Add(terminalPause)
		p.overwrite(term.Dim.Of(line))
		return
	}
	p.nextUpdate = time.Now().Add(otherwisePause)
	p.app.warn(line)
}

func (p *progress) ofChecks(ended *health.SubjectResult, waiting []node.ID) {
	if p.isInPlace() {
		p.overwrite(dim("%s to go: %s", words.Count(len(waiting), "check"), words.ShortList(mapped(waiting, typed), 3)))
		return
	}
	if ended != nil && ended.Outcome != health.Skipped {
		p.app.warn(fmt.Sprintf("%s %s; %d to go", ended.ID, ended.Outcome, len(waiting)))
	}
}
