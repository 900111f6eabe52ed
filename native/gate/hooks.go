package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"ambit/core/authority"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/hook"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Hooks serves one payload of a runtime. No hook has an error to return, because
// an exit code would decide the call, and differently in each runtime.
type Hooks struct {
	Loader  *load.Loader
	Machine host.Machine
	// Runtime is the one that calls. If it is empty, the payload tells.
	Runtime setup.RuntimeID
	In      io.Reader
	Out     io.Writer
	Warn    func(line string)
	// Deadline, if set, replaces the time that Gate gives itself.
	Deadline time.Duration
}

// HookRuntimes names the runtimes that have hooks, as a list in a sentence.
func HookRuntimes(conjunction string) string {
	var ids []string
	for _, id := range runtimes.All(&host.Machine{}).Dialects().Runtimes() {
		ids = append(ids, string(id))
	}
	return words.List(ids, conjunction)
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB", doc.MaxSize>>20)

// Read returns the payload, and a gate for the folder that it names. Both can be used even after an error.
func (h Hooks) Read() (hook.Event, *Gate, error) {
	m := h.Machine
	return h.readFor(&m, runtimes.All(&m))
}

// readFor is Read for a caller that has built the runtimes of m. It moves m to the payload's folder.
func (h Hooks) readFor(m *host.Machine, all runtimes.Runtimes) (hook.Event, *Gate, error) {
	dialects := all.Dialects()
	if h.Runtime != "" && dialects.Find(h.Runtime) == nil {
		h.Warn(fmt.Sprintf("there are no hooks for the runtime %q, so it is guessed from the payload; write %s",
			h.Runtime, HookRuntimes("or")))
	}
	data, _ := io.ReadAll(io.LimitReader(h.In, doc.MaxSize+1)) // what is cut short does not parse
	event, err := dialects.Read(data, h.Runtime)
	if len(data) > doc.MaxSize {
		err = errTooLarge
	}
	if filepath.IsAbs(event.Dir) {
		m.Dir = cleanPath(event.Dir)
	}
	g := newGate(h.Loader, *m, event.Dialect.Runtime, all)
	// A runtime may set another's variable too, so each of them counts.
	roots := event.Roots
	for _, dialect := range dialects {
		roots = append(roots, m.Env[dialect.ProjectVariable])
	}
	if event.Dialect.StartsInProject && h.Machine.Dir != m.Dir {
		roots = append(roots, h.Machine.ProjectRoot())
	}
	for _, root := range roots {
		if filepath.IsAbs(root) {
			g.Roots = append(g.Roots, cleanPath(root))
		}
	}
	return event, g, err
}

func cleanPath(file string) string { return filepath.ToSlash(filepath.Clean(file)) }

// Gate is the hook before a tool call. It refuses the call, asks about it, or gives no opinion.
// At its deadline it asks and returns, and the caller's exit ends the work that is left.
func (h Hooks) Gate() {
	// The database takes longest, so it starts to open before all else.
	db := openDatabase(h.Machine)
	answer := &reply{out: h.Out, runtime: h.Runtime}
	m := h.Machine
	all := runtimes.All(&m)
	deadline := cmp.Or(h.Deadline, deadlineFor(all.Find(h.Runtime)))
	done := make(chan struct{})
	go func() {
		defer close(done)
		h.judge(&m, all, answer, db, deadline)
	}()
	select {
	case <-done:
	case <-time.After(deadline):
		answer.sendUnjudged(h.Machine, outOfTime(deadline))
	}
}

func (h Hooks) judge(m *host.Machine, all runtimes.Runtimes, answer *reply, db *database, deadline time.Duration) {
	defer db.close()
	defer func() {
		if fault := recover(); fault != nil {
			h.Warn(fmt.Sprint(fault))
			answer.sendUnjudged(h.Machine, unjudged("", "the gate had an internal error"))
		}
	}()
	event, g, err := h.readFor(m, all)
	answer.setEvent(event)
	if errors.Is(err, errTooLarge) {
		cause := fmt.Sprintf("the gate reads no more than %d MiB", doc.MaxSize>>20)
		answer.sendUnjudged(h.Machine, unjudged("too-large", cause))
		return
	}
	if err != nil {
		h.Warn("the payload was not judged, because " + err.Error())
		answer.send(authority.Verdict{})
		return
	}
	call := event.Call
	if event.Kind != hook.Before || call.IsEmpty() {
		answer.send(authority.Verdict{})
		return
	}
	if call.Tool != "" {
		g.preloadServers()
	}
	g.database = db
	policy := g.policyWithoutGrants("", event.Session)
	policy.PendingGrants = db.readGrants
	if call.Tool == "" {
		// Only a call to a server is sure to need the database again. Any other opens it anew.
		g.database = nil
		go db.close()
	}
	policy.Git = g.gitWithin(deadline)
	verdict := policy.Decide(call)
	if verdict.CanBeApprovedOnce() && !event.CanAsk() {
		verdict = h.withApproval(g, event, verdict)
	}
	if !answer.send(verdict) {
		return
	}
	// The verdict stands without its records.
	_ = noteRun(g.Machine, event.Dialect.Runtime)
	_ = g.recordVerdict(event, verdict)
}

// withApproval returns no opinion on a call that a person has approved, and otherwise names the approval that it needs.
func (h Hooks) withApproval(g *Gate, event hook.Event, verdict authority.Verdict) authority.Verdict {
	isApproved, id, err := g.settleByApproval(event, verdict)
	if isApproved {
		return authority.Verdict{}
	}
	if err != nil {
		h.Warn("the call cannot be approved once: " + err.Error())
	}
	verdict.Proposal = id
	return verdict
}

// Record is the hook for every event after a call. It feeds the taint check, and the ledger too if withLedger is set.
func (h Hooks) Record(withLedger bool) {
	defer func() {
		if fault := recover(); fault != nil {
			h.Warn(fmt.Sprint(fault))
		}
	}()
	event, g, err := h.Read()
	switch {
	case err != nil:
	case event.Foreign:
		err = g.RecordResult(event.Session, event.Call, event.Result())
	case event.Kind == hook.After:
		// A failed call does not count, since some runtimes report a refused one as failed.
		err = g.RecordRun(event.Session, event.Call)
	}
	if kind := ledgerKindOf(event); withLedger && kind != "" {
		err = errors.Join(err, g.record(event, kind))
	}
	if err != nil {
		h.Warn("nothing was recorded: " + err.Error())
	}
}
