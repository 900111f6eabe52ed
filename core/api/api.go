// Package api has one typed answer for each question. The terminal, the page
// and the wasm all print these very structs, so their JSON is a promise: fields
// are added, never renamed, and an empty list is [].
package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/core/words"
)

// Map answers questions about one setup. It never changes, so any number of goroutines may ask it.
type Map struct {
	graph   *graph.Graph
	records Records
	options Options
}

// Options are what a Map needs beside its setup.
type Options struct {
	Runtimes Runtimes
	// For is the runtime that snippets are asked for, if one is.
	For setup.RuntimeID
	// Sample marks the built-in sample setup.
	Sample bool
}

// Runtimes is what the runtimes' tables know. Those are the readers', which the core does not import.
type Runtimes interface {
	// Default is the runtime to write for where none is installed or named.
	Default() setup.RuntimeID
	// Snippet writes a way to a capability, for the first of preferred that can take it.
	Snippet(way tree.Way, preferred []setup.RuntimeID) Snippet
	// CapabilityOfTool returns what a built-in tool of any runtime counts for, or "".
	CapabilityOfTool(name string) node.ID
	// IsBookkeepingTool reports whether a built-in tool only plans the agent's work or talks to the person.
	IsBookkeepingTool(name string) bool
	// WithLogs returns the names of the runtimes whose token logs Ambit reads.
	WithLogs() []string
}

// New returns the Map of a setup, with no records.
func New(s *setup.Setup, options Options) *Map {
	return &Map{graph: graph.Build(s), options: options}
}

// Origin opens every answer.
type Origin struct {
	// Sample is true where the answer is about the built-in sample.
	Sample bool `json:"sample"`
}

func (m *Map) origin() Origin { return Origin{Sample: m.options.Sample} }

// Ref names a capability, entry or credential.
type Ref struct {
	ID   node.ID `json:"id"`
	Name string  `json:"name"`
}

func capabilityRef(c *graph.Capability) Ref { return Ref{c.ID, c.Name} }

func capabilityID(c *graph.Capability) node.ID { return c.ID }

func entryRef(entry *setup.Entry) Ref { return Ref{entry.ID, entry.Name} }

func (m *Map) ref(id node.ID) Ref {
	if c := m.graph.Capability(id); c != nil {
		return capabilityRef(c)
	}
	if entry := m.graph.Entry(id); entry != nil {
		return entryRef(entry)
	}
	return Ref{id, id.Name()}
}

// each maps a list. The result is never nil, so that it is encoded as [].
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func listOf[T any](list []T) []T { return append([]T{}, list...) }

func where[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(listOf(list), func(item T) bool { return !keep(item) })
}

func isReached(c *graph.Capability) bool { return c.State == graph.Reached }

// Encode is the JSON of an answer on every surface. Characters that could drive
// a terminal are escaped, beyond those that JSON requires.
func Encode(answer any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(answer); err != nil {
		return nil, fmt.Errorf("encoding the answer: %w", err)
	}
	var escaped []byte
	rest := buffer.Bytes()
	for {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r >= 0x7f && words.IsControl(r) })
		if i < 0 {
			return append(escaped, rest...), nil
		}
		r, size := utf8.DecodeRune(rest[i:])
		escaped, rest = fmt.Appendf(append(escaped, rest[:i]...), `\u%04x`, r), rest[i+size:]
	}
}
