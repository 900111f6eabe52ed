package gate

import (
	"fmt"
	"io"
	"sync"
	"time"

	"ambit/core/authority"
	"ambit/core/setup"
	"ambit/native/spool"
	"ambit/readers/hook"
	"ambit/readers/host"
	"ambit/readers/runtimes"
)

const usualDeadline = 5 * time.Second

// deadlineFor returns the time that the gate gives itself. Most runtimes run a
// call if its hook is too slow, so this is less than the runtime is told to wait.
// runtime is nil if the hook was not told which one calls.
func deadlineFor(runtime *runtimes.Runtime) time.Duration {
	const timeToStart = 500 * time.Millisecond
	if runtime == nil || runtime.Hooks == nil || runtime.Hooks.Timeout == 0 {
		return usualDeadline
	}
	return min(usualDeadline, runtime.Hooks.Timeout-timeToStart)
}

// lockTimeout is how long the gate waits for the database. It leaves time to apply the rules in files.
const lockTimeout = time.Second

// reply prints the gate's one answer. The first verdict counts, be it the policy's or the deadline's.
type reply struct {
	out     io.Writer
	runtime setup.RuntimeID

	mutex sync.Mutex
	// event has no Dialect until the payload has been read.
	event  hook.Event
	isSent bool
}

func (r *reply) setEvent(event hook.Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.event = event
}

// send reports whether the verdict is the one that was sent.
func (r *reply) send(verdict authority.Verdict) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isSent {
		return false
	}
	r.isSent = true
	if r.event.Dialect == nil {
		r.event, _ = runtimes.All(&host.Machine{}).Dialects().Read(nil, r.runtime) // no payload still gives a dialect
	}
	_, _ = r.out.Write(r.event.Answer(verdict)) // this fails only if the runtime has gone
	return true
}

// sendUnjudged asks about a call that the gate could not judge, and records that.
func (r *reply) sendUnjudged(m host.Machine, verdict authority.Verdict) {
	if r.send(verdict) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		// The verdict stands without its record.
		_ = spool.Append(m, verdictEntry(r.event, verdict))
	}
}

// unjudged is the verdict on a call that the gate could not judge, for a cause that is the start of a sentence.
func unjudged(rule, cause string) authority.Verdict {
	return authority.Verdict{
		Decision: authority.Ask,
		Layer:    authority.FloorLayer,
		Rule:     rule,
		Reason:   cause + ", and could not judge this call",
		Trail:    authority.Trail{Reason: "was not judged, because " + cause, Remedy: "run it by hand"},
	}
}

func outOfTime(deadline time.Duration) authority.Verdict {
	return unjudged("deadline", fmt.Sprintf("the gate reached its limit of %s", deadline))
}
