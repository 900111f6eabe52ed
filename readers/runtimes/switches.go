package runtimes

import "ambit/readers/engine"

// excludedListSwitch is the Switch of the runtimes that list the servers which are off in "mcp.excluded".
func excludedListSwitch(projectSettings string) engine.Switch {
	return engine.Switch{
		List:            []string{"mcp", "excluded"},
		ProjectListFile: projectSettings,
		Hint:            `list it in "mcp.excluded"`,
	}
}

// readExcludedLists turns off the servers that "mcp.excluded" names in any file.
func readExcludedLists(r *engine.Reading) {
	key := r.Servers.Switch.List
	for src := range r.Each(key...) {
		r.SwitchOff(src, key, `listed in "mcp.excluded" in `+src.Path)
	}
}
