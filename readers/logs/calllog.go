package logs

import (
	"strings"
	"time"

	"ambit/core/permission"
)

// CallLog collects the calls of one log with their commands and paths, to replay them in memory.
type CallLog struct {
	// Mode is the session's permission mode, as last logged.
	Mode string
	// LeavesSandbox is set while the commands that follow were asked to run outside the sandbox.
	LeavesSandbox bool

	// Calls has each call once, and IDs the hash of its id at the same index.
	Calls []permission.LoggedCall
	IDs   []int64

	indexByID map[int64]int
}

// longestSubject keeps a huge command from costing memory. No rule is ever made of what is cut off.
const longestSubject = 2000

// Replay adds a call, unless one with its id is there. A call with no Kind is left out.
func (r *Reader) Replay(id string, call permission.Call, at time.Time) {
	log := r.CallLog
	key := Key(string(r.Format.Runtime), id)
	if _, isKnown := log.indexByID[key]; isKnown || call.Kind == "" || call.Subject == "" {
		return
	}
	if log.indexByID == nil {
		log.indexByID = map[int64]int{}
	}
	if len(call.Subject) > longestSubject {
		// The open quote keeps the start from passing for a whole command.
		call.Subject = call.Subject[:longestSubject] + ` '"`
	}
	call.Subject = strings.Clone(call.Subject)
	call.Server = strings.Clone(call.Server)
	call.Mode = log.Mode
	call.WasMade = true
	log.indexByID[key] = len(log.Calls)
	log.IDs = append(log.IDs, key)
	logged := permission.LoggedCall{Call: call, Runtime: string(r.Format.Runtime), Dir: r.State.Project, At: at}
	log.Calls = append(log.Calls, logged)
}

// SetRefused notes whether the person said no to a call that Replay has added.
func (r *Reader) SetRefused(id string, isRefused bool) {
	if index, isKnown := r.CallLog.indexByID[Key(string(r.Format.Runtime), id)]; isKnown {
		r.CallLog.Calls[index].IsRefused = isRefused
	}
}

// SetMode notes the permission mode of the calls that follow. An empty name changes nothing.
func (r *Reader) SetMode(name string) { update(&r.CallLog.Mode, name) }
