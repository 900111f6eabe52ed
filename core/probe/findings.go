package probe

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"ambit/core/health"
	"ambit/core/setup"
)

// behaviourFindings returns what a server that passed did that may break a less patient client.
func (s *Server) behaviourFindings(observed Observation) []health.Finding {
	var findings []health.Finding
	if observed.Noise != "" {
		findings = append(findings, health.Finding{
			Kind: health.StdoutNoise,
			Detail: "it writes text that is not MCP to stdout, which makes strict clients disconnect: " +
				summarizeOutput(observed.Noise, s.secrets.Found),
			Fix: "have the server log to stderr, or turn its logging off",
		})
	}
	if s.exceedsRuntimeTimeout(observed.FirstDuration) {
		detail := fmt.Sprintf("slow first start: it took %s, and %s waits %s; the second took %s",
			formatDuration(observed.FirstDuration), s.runtime.Name,
			formatDuration(s.RuntimeTimeout), formatDuration(observed.Duration))
		findings = append(findings, health.Finding{Kind: health.SlowStart, Detail: detail, Fix: s.slowStartAdvice()})
	}
	if observed.StuckCursor {
		findings = append(findings, health.Finding{
			Kind:   health.StuckCursor,
			Detail: "the cursor of its tool list does not advance, so a client that follows it never finishes",
			Fix:    "update the server, or report this to its maintainers",
		})
	}
	return findings
}

// versionManagerFindings returns a finding if the server needs a program that
// only a version manager puts on PATH. The manager does that in a shell's
// start-up files, which a desktop runtime never reads.
func (s *Server) versionManagerFindings(observed Observation) []health.Finding {
	_, entrySetsPath := s.entryEnv["PATH"]
	mayLackShellPath := s.runtime.Desktop || s.runtime.ID == setup.UnknownRuntime
	if entrySetsPath || !mayLackShellPath || len(s.Argv) == 0 {
		return nil
	}
	command := s.Argv[0]
	commandFile := command
	if files := observed.FoundOnPath[command]; len(files) > 0 {
		commandFile = files[0]
	}
	// The command comes first, so that it is the one named if its interpreter has the same problem.
	programs := append([]string{path.Base(command)}, slices.Sorted(maps.Keys(observed.FoundOnPath))...)
	for _, program := range programs {
		files := observed.FoundOnPath[program]
		if len(files) == 0 || slices.ContainsFunc(files, isUnmanaged) {
			continue
		}
		detail := fmt.Sprintf("%s is found only through the PATH that %s gives your shell, which %s may not get",
			program, versionManagerOf(files[0]), s.runtime.Name)
		searchPath := path.Dir(files[0]) + ":/usr/local/bin:/usr/bin:/bin"
		fix := fmt.Sprintf(`at %s, write "command": %q and, under "env", "PATH": %q`,
			s.location(), commandFile, searchPath)
		return []health.Finding{{Kind: health.VersionManager, Detail: detail, Fix: fix}}
	}
	return nil
}

var versionManagers = []string{"nvm", "fnm", "volta", "asdf", "mise", "nodenv", "pyenv", "rbenv", "proto", "nvs"}

// versionManagerOf returns the version manager in whose folder a file lies, or "".
func versionManagerOf(file string) string {
	for _, manager := range versionManagers {
		if containsAny(file, "/."+manager+"/", "/"+manager+"/", "/"+manager+"_multishells/") {
			return manager
		}
	}
	return ""
}

func isUnmanaged(file string) bool { return versionManagerOf(file) == "" }
