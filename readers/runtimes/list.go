package runtimes

import "ambit/readers/host"

// All returns every runtime, and reads no file to do so.
//
// The order counts in three places. Of two different servers with one name, the
// earlier runtime's keeps it as its id. A paste that fits several runtimes is
// read as the earliest. And the first runtime is the default, where nothing says
// which is meant. So a new runtime goes last.
func All(m *host.Machine) Runtimes {
	return Runtimes{
		claudeCode(m),
		claudeDesktop(m),
		cursor(m),
		windsurf(m),
		geminiCLI(m),
		codex(m),
		openCode(m),
		cline(m),
		roo(m),
		continueDev(m),
		zed(m),
		vsCode(m),
		copilotCLI(m),
		amp(m),
		goose(m),
		kiro(m),
		amness(m),
		qwenCode(m),
	}
}
