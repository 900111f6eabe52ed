// Package trace records the loop of Ambit's own agent, in a file and at an OpenTelemetry
// collector. It takes only whole events, whose texts the agent has masked.
package trace

import (
	"fmt"

	"ambit/native/agent"
	"ambit/native/files"
)

// File appends each event to a private file, as a line of JSON.
type File struct {
	name string
}

// OpenFile makes sure that the file can be written.
func OpenFile(name string) (File, error) {
	if err := files.Append(name, nil); err != nil {
		return File{}, fmt.Errorf("the trace cannot be written: %w", err)
	}
	return File{name: name}, nil
}

// Record writes an event.
func (f File) Record(event agent.Event) error {
	if err := files.AppendJSON(f.name, event); err != nil {
		return fmt.Errorf("the trace is incomplete: %w", err)
	}
	return nil
}
