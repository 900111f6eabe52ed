package gate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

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
}

// HookRuntimes names the runtimes that have hooks, as a list in a sentence.
func HookRuntimes(conjunction string) string {
	var ids []string
	for _, id := range runtimes.All(&host.Machine{}).Dialects().Runtimes() {
		ids = append(ids, string(id))
	}
	return words.List(ids, conjunction)
}

// Read returns the payload, and a gate for the folder that it names. Both can be used even after an error.
func (h Hooks) Read() (hook.Event, *Gate, error) {
	m := h.Machine
	all := runtimes.All(&m)
	dialects := all.Dialects()
	if h.Runtime != "" && dialects.Find(h.Runtime) == nil {
		h.Warn(fmt.Sprintf("there are no hooks for the runtime %q, so it is guessed from the payload; write %s",
			h.Runtime, HookRuntimes("or")))
	}
	data, _ := io.ReadAll(io.LimitReader(h.In, doc.MaxSize)) // what is cut short does not parse
	event, err := dialects.Read(data, h.Runtime)
	if filepath.IsAbs(event.Dir) {
		m.Dir = cleanPath(event.Dir)
	}
	g := newGate(h.Loader, m, event.Dialect.Runtime, all)
	// A runtime may set another's variable too, so each of them counts.
	roots := event.Roots
	for _, dialect := range dialects {
		roots = append(roots, m.Env[dialect.ProjectVariable])
	}
	for _, root := range roots {
		if filepath.IsAbs(root) {
			g.Roots = append(g.Roots, cleanPath(root))
		}
	}
	return event, g, err
}

func cleanPath(file string) string { return filepath.ToSlash(filepath.Clean(file)) }

// Gate is the hook before a tool call. It refuses the call, asks about it, or prints nothing.
func (h Hooks) Gate() {
	db := openDatabase(h.Machine)
	defer db.close()
	// Until the payload is read, a fault is answered as for a payload that no dialect recognizes.
	var event hook.Event
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		h.Warn(fmt.Sprint(fault))
		if event.Dialect == nil {
			event, _ = runtimes.All(&host.Machine{}).Dialects().Read(nil, h.Runtime)
		}
		h.answer(event, authority.Verdict{
			Decision: authority.Ask,
			Layer:    authority.FloorLayer,
			Reason:   "the gate had an internal error, and could not judge this call",
		})
	}()
	event, g, err := h.Read()
	if err != nil {
		h.Warn("the payload was not judged, because " + err.Error())
		h.answer(event, authority.Verdict{})
		return
	}
	call := event.Call
	if event.Kind != hook.Before || call.Command == "" && call.Files == nil && call.Tool == "" {
		h.answer(event, authority.Verdict{})
		return
	}
	if call.Tool != "" {
		g.preloadServers()
	}
	g.database = db
	policy := g.Policy("", event.Session)
	if call.Tool == "" {
		// Only a call to a server needs the database again.
		go db.close()
	}
	verdict := policy.Decide(call)
	_ = g.recordVerdict(event, verdict) // the verdict stands without its record
	h.answer(event, verdict)
}

func (h Hooks) answer(event hook.Event, verdict authority.Verdict) {
	_, _ = h.Out.Write(event.Answer(verdict)) // this fails only if the runtime has gone
}

// Record is the hook for every event after a call. It feeds the taint check, and the ledger too if withLedger is set.
func (h Hooks) Record(withLedger bool) {
	defer func() {
		if fault := recover(); fault != nil {
			h.Warn(fmt.Sprint(fault))
		}
	}()
	event, g, err := h.Read()
	if err == nil && event.Foreign {
		err = g.RecordResult(event.Session, event.Result())
	}
	if kind := ledgerKindOf(event); withLedger && kind != "" {
		err = errors.Join(err, g.record(event, kind, ""))
	}
	if err != nil {
		h.Warn("nothing was recorded: " + err.Error())
	}
}
