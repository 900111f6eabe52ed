package permission

import "time"

// LoggedCall is a call that an agent's log tells of. It holds a command's text, so it is never stored.
type LoggedCall struct {
	// Call has no Server for an MCP tool whose log gives only one name for the server and the tool.
	Call
	Runtime string
	// Dir is the folder in which the session started.
	Dir string
	At  time.Time
	// IsRefused is set if the person said no to it.
	IsRefused bool
}
