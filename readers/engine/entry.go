package engine

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/readers/doc"
)

// EntryFields are the fields of a server's entry, under whichever runtime's names it has them.
type EntryFields struct {
	Type, Command, Args, URL, Env, Headers *doc.Node
}

// FieldsOf finds the fields of a server's entry.
func FieldsOf(entry *doc.Node) EntryFields {
	transport := entry.Get("transport")
	// Some runtimes nest the fields in "transport", and some in "command".
	find := func(names ...string) *doc.Node {
		return cmp.Or(transport.GetFirst(names...), entry.GetFirst(names...), entry.Get("command").GetFirst(names...))
	}
	fields := EntryFields{
		Type:    find("type", "transportType"),
		Command: find("command", "cmd"),
		Args:    find("args"),
		URL:     find("httpUrl", "url", "serverUrl", "uri"),
		Env:     find("env", "envs", "environment"),
		Headers: cmp.Or(find("headers", "http_headers"), entry.Get("requestOptions", "headers")),
	}
	if fields.Type == nil && transport.IsScalar() {
		fields.Type = transport
	}
	if fields.Command.Kind() == doc.Object {
		fields.Command = fields.Command.Get("path")
	}
	return fields
}

// TransportOf reads an entry's "type", as any runtime spells it. "remote" is
// known, and names no transport.
func TransportOf(entryType string) (transport setup.Transport, known bool) {
	plain := strings.ReplaceAll(strings.ReplaceAll(entryType, "-", ""), "_", "")
	switch strings.ToLower(plain) {
	case "stdio", "local":
		return setup.Stdio, true
	case "sse":
		return setup.SSE, true
	case "http", "https", "streamablehttp", "httpstream", "streamable", "ws", "websocket":
		return setup.HTTP, true
	case "remote":
		return "", true
	}
	return "", false
}

// IsEntry reports whether value is a server's entry: it starts a program or
// names a URL, and has no type that makes it a status line or a hook.
func IsEntry(value *doc.Node) bool {
	if entryType := value.Get("type"); entryType != nil {
		if _, known := TransportOf(entryType.Text()); !known {
			return false
		}
	}
	command := value.GetFirst("command", "cmd")
	hasCommand := command.IsScalar() || command.Kind() == doc.List || command.Get("path") != nil
	hasURL := value.GetFirst("url", "serverUrl", "httpUrl", "uri").IsScalar()
	return hasCommand || hasURL || value.Get("transport").Kind() == doc.Object
}

// ValuesOf returns the values of an object, or the items of a list.
func ValuesOf(container *doc.Node) []*doc.Node {
	values := slices.Clone(container.Items())
	for _, member := range container.Members() {
		values = append(values, member.Value)
	}
	return values
}

// AnyValue reports whether matches holds for a value of an object, or for an item of a list.
func AnyValue(container *doc.Node, matches func(*doc.Node) bool) bool {
	return slices.ContainsFunc(ValuesOf(container), matches)
}

// holdsEntries reports whether at least half of the objects in container are servers' entries.
func holdsEntries(container *doc.Node) bool {
	var objects, entries int
	for _, value := range ValuesOf(container) {
		if value.Kind() == doc.Object {
			objects++
		}
		if IsEntry(value) {
			entries++
		}
	}
	return entries > 0 && 2*entries >= objects
}
