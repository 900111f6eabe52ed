package runtimes

import "ambit/readers/engine"

// excludedListSwitch is the Switch of the runtimes that list the servers which are off in "mcp.excluded".
func excludedListSwitch() engine.Switch {
	return engine.Switch{List: []string{"mcp", "excluded"}, Hint: `list it in "mcp.excluded"`}
}
