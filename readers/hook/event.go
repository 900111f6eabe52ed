package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// Kind is the moment that an Event tells of.
type Kind uint8

// The kinds.
const (
	Other Kind = iota
	// Before, After and Failed are about a tool call.
	Before
	After
	Failed
	// Asked and Answered are the two ends of a wait for a person.
	Asked
	Answered
	// Started and Ended are about a session.
	Started
	Ended
)

// Event is one payload, read.
type Event struct {
	// Dialect is the one to answer in. It is never nil.
	Dialect *Dialect
	Kind    Kind
	// Name is the runtime's word for the kind.
	Name    string
	Session string
	// Dir is the working directory, and Roots are the projects that the runtime has open.
	Dir   string
	Roots []string
	// Tool is as the runtime names it, and ID is the call's, where it has one.
	Tool string
	ID   string
	Call authority.Call
	// ServerInput is all of an MCP call's input. Call has only the texts in it.
	ServerInput Payload
	// Foreign marks a result that comes from the web or from an MCP server.
	Foreign bool
	Millis  int

	// sender is the runtime that made the call. It differs from Dialect where one runtime runs another's hooks.
	sender *Dialect
	result any
}

// Read parses a payload, to be answered in the dialect of runtime. Without a
// runtime, the payload's own fields tell whose it is.
//
// Some runtimes also run the hooks in another's settings. So the payload is read
// in the dialect that it shows itself to be in, whatever runtime says, and a
// name that this dialect lacks is looked up in the others.
func (all Dialects) Read(data []byte, runtime setup.RuntimeID) (Event, error) {
	stated := all.Find(runtime)
	var payload Payload
	if json.Unmarshal(doc.Decode(data), &payload) != nil || payload == nil {
		dialect := cmp.Or(stated, all[0])
		return Event{Dialect: dialect, sender: dialect}, errors.New("it is not a JSON object")
	}
	guests := all.guests()
	guest := guests.recognize(payload)
	sender := cmp.Or(guest, all.recognize(payload), stated, all[0])
	if sender.Translate != nil {
		sender.Translate(payload)
	}
	dialects := slices.Concat(all, guests).startingWith(sender)
	event := readCommonFields(payload)
	event.Dialect = cmp.Or(guest, stated, sender)
	event.sender = sender
	event.Kind = dialects.kindOf(event.Name)
	if event.Kind == After && (reportsError(payload) || sender.CallFailed != nil && sender.CallFailed(payload)) {
		event.Kind = Failed
	}
	if !event.readCall(payload, dialects) && event.Kind == Before {
		return event, errors.New("it names no tool, or no command for the shell")
	}
	return event, nil
}

func readCommonFields(payload Payload) Event {
	const longestMillis = 1e9
	event := Event{
		Name:    payload.Text("hook_event_name"),
		Session: payload.Text("session_id"),
		Dir:     nativePath(payload.Text("cwd")),
		Tool:    payload.Text("tool_name"),
		ID:      payload.Text("tool_use_id"),
		result:  payload["tool_response"],
	}
	for _, root := range payload.Texts("workspace_roots") {
		event.Roots = append(event.Roots, nativePath(root))
	}
	if millis, ok := payload["duration_ms"].(float64); ok {
		event.Millis = int(min(max(millis, 0), longestMillis))
	}
	if event.Dir == "" && len(event.Roots) > 0 {
		event.Dir = event.Roots[0]
	}
	return event
}

// kindOf takes an event with no name for one before a call, so that the gate judges it.
func (all Dialects) kindOf(event string) Kind {
	if event == "" {
		return Before
	}
	for _, dialect := range all {
		for name, kind := range dialect.Events {
			if strings.EqualFold(name, event) {
				return kind
			}
		}
	}
	return Other
}

// reportsError knows the two ways in which most tools' results tell of a failure.
func reportsError(payload Payload) bool {
	response := payload.Object("tool_response")
	return response.Has("error") || response["isError"] == true
}

// Result returns the texts of the tool's result. Servers often put JSON inside one, so that is opened.
func (e Event) Result() []string {
	const maxDepth = 3
	texts := textsIn(e.result)
	for range maxDepth {
		texts = openJSON(texts)
	}
	return texts
}

// CanAsk reports whether the runtime would put a question about this call to a person.
func (e Event) CanAsk() bool { return e.Dialect.canAsk(e.Name) && e.sender.canAsk(e.Name) }

func (d *Dialect) canAsk(event string) bool { return d.CanAsk != nil && d.CanAsk(event) }

// Answer is what to print for a verdict. The gate only narrows: an "allow" would
// skip the runtime's own prompt, so for that it gives no opinion.
func (e Event) Answer(verdict authority.Verdict) []byte {
	decision := verdict.Decision
	if decision != authority.Deny && decision != authority.Ask {
		return e.noOpinion()
	}
	message := verdict.Message()
	if decision == authority.Ask && !e.CanAsk() {
		decision = authority.Deny
		message += " That needs a person's yes, which this runtime cannot ask for, so it is refused."
		if verdict.Proposal != "" {
			message += " Ask the person to run `ambit approve " + verdict.Proposal + "`," +
				" and then repeat this exact call: it passes once, within the hour."
		}
		message += " A person can lift this: " + cmp.Or(verdict.Remedy, "run it by hand") + "."
	}
	return encode(e.Dialect.Decision(decision, message))
}

func (e Event) noOpinion() []byte {
	if e.sender.NeedsAnswer {
		return encode(Payload{})
	}
	return nil
}

// Context is what to print at a session's start for the model to read text.
func (e Event) Context(text string) []byte { return encode(e.Dialect.Context(text)) }

func encode(answer Payload) []byte {
	data, _ := json.Marshal(answer) // an answer holds only strings
	return append(data, '\n')
}
