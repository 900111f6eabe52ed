package probe

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"

	"ambit/core/health"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
)

// Observation is what happened when a server, command or site was tried. Its texts are not masked.
type Observation struct {
	// Cause is why the attempt failed, and is empty if it worked.
	Cause health.Cause
	// Error describes the failure.
	Error string
	// Duration is how long the attempt took.
	Duration time.Duration
	// FirstDuration is how long the first start took, if that was too slow and this is the second.
	FirstDuration time.Duration

	// FoundOnPath has the files on PATH for each program that had to be looked up: the
	// command, and the interpreter that its first line asks for.
	FoundOnPath map[string][]string
	// Output is the end of stderr. For a command, the end of stdout comes before it.
	Output string
	// Noise is the first line of a server's stdout that was not a protocol message.
	Noise string

	// HTTPStatus is the status code of the last HTTP response.
	HTTPStatus int
	// WorkingTransport is the transport that worked, if the one in the entry did not.
	WorkingTransport setup.Transport

	// Tools are the tools as the server sent them.
	Tools []json.RawMessage
	// StuckCursor is set if following the cursor of the tool list never leads to a last page.
	StuckCursor bool
}

// Judge turns an observation of the server into a result.
func (s *Server) Judge(observed Observation) health.Result {
	switch {
	case observed.Cause == "":
		return s.judgeAnswer(observed)
	case s.wantsSignIn(observed):
		return health.Skip(health.NeedsSignIn, "it is up, but requires a sign-in").
			WithFix("sign in to it from %s", s.runtime.Name)
	}
	return s.judgeFailure(observed)
}

// judgeAnswer judges a server that answered Ambit. It still fails if its runtime would not get that answer.
func (s *Server) judgeAnswer(observed Observation) health.Result {
	runtimeTriesBothTransports := s.declaration.Launch.TransportGuessed
	if observed.WorkingTransport != "" && !runtimeTriesBothTransports {
		const detail = "it uses %s, but its entry tells %s to use %s"
		return health.Fail(health.Protocol, detail, observed.WorkingTransport, s.runtime.Name, s.Transport).
			WithFix("change the entry's type at %s to %s", s.location(), observed.WorkingTransport)
	}
	if s.exceedsRuntimeTimeout(observed.Duration) {
		const detail = "it took %s to start even on a second try, and %s waits %s"
		duration := formatDuration(observed.Duration)
		return health.Fail(health.Timeout, detail, duration, s.runtime.Name, formatDuration(s.RuntimeTimeout)).
			WithFix("%s", s.slowStartAdvice())
	}
	result := health.Pass("%s", words.Count(len(observed.Tools), "tool"))
	result.Tools, result.Findings = s.inspectTools(observed.Tools)
	result.ToolCount = len(result.Tools)
	result.Findings = append(result.Findings, s.behaviourFindings(observed)...)
	result.Findings = append(result.Findings, s.versionManagerFindings(observed)...)
	return result
}

// exceedsRuntimeTimeout reports whether the runtime would give up on a start that takes this long.
func (s *Server) exceedsRuntimeTimeout(duration time.Duration) bool {
	return s.RuntimeTimeout > 0 && duration > s.RuntimeTimeout
}

// wantsSignIn reports whether the attempt failed only for lack of a sign-in, which the runtime may well have.
func (s *Server) wantsSignIn(observed Observation) bool {
	switch observed.Cause {
	case health.Timeout:
		return containsAny(strings.ToLower(observed.Output), "please authorize", "waiting for authorization")
	case health.CredentialRejected:
		return !s.sendsCredential()
	}
	return false
}

// sendsCredential reports whether the entry has a credential in a header or in its URL.
func (s *Server) sendsCredential() bool {
	for name := range s.Headers {
		if secret.IsSecretName(name) {
			return true
		}
	}
	return secret.Mask(s.URL) != s.URL || containsAny(s.URL, secret.RevealAll(s.secrets.Found)...)
}

func (s *Server) judgeFailure(observed Observation) health.Result {
	cause := observed.Cause
	secrets := s.secrets.Found
	switch {
	case cause == health.CredentialRejected:
		const detail = "%s refused the entry's credential with HTTP %d"
		return health.Fail(cause, detail, hostAndPort(s.URL), observed.HTTPStatus).
			WithFix("make a new key, and put it in the entry at %s or the variable that it reads", s.location())
	case cause == health.CommandNotFound && strings.Contains(observed.Error, "working folder"):
		return health.Fail(cause, "%s", observed.Error).
			WithFix(`create the folder, or correct "cwd" at %s`, s.location())
	case cause == health.CommandNotFound:
		return health.Fail(cause, "%s", observed.Error).
			WithFix("%s", installAdvice(s.Argv[0], s.location()))
	case cause == health.Exited:
		output := outputSuffix(observed.Noise+"\n"+observed.Output, secrets)
		return health.Fail(cause, "it ended with %s before it answered%s", observed.Error, output).
			WithFix("%s", s.exitAdvice(observed.Output))
	case cause == health.Unreachable:
		return health.Fail(cause, "%s cannot be reached: %s", hostAndPort(s.URL), observed.Error).
			WithFix("start the server, or correct its URL at %s", s.location())
	case observed.Noise != "":
		noise := summarizeOutput(observed.Noise, secrets)
		return health.Fail(health.Protocol, "it writes text that is not MCP to stdout: %s", noise).
			WithFix("check the command at %s: it may need an argument to serve MCP on stdio", s.location())
	case cause == health.Timeout:
		output := outputSuffix(observed.Output, secrets)
		return health.Fail(cause, "it did not answer in %s%s", formatDuration(s.Timeout), output).
			WithFix("run its command by hand to see what it waits for; if it is only slow, %s", s.slowStartAdvice())
	}
	reason := summarizeOutput(observed.Error, secrets)
	const fix = "check that the entry at %s names the server's MCP endpoint or command, and update the server"
	return health.Fail(health.Protocol, "it does not answer as an MCP server does: %s", reason).
		WithFix(fix, s.location())
}

func (s *Server) slowStartAdvice() string {
	if s.runtime.TimeoutSetting == "" {
		return "install the package ahead of time"
	}
	return "install the package ahead of time, or raise " + s.runtime.TimeoutSetting
}

// installAdvice returns the fix for a program that was not found. location is where the entry names it.
func installAdvice(program, location string) string {
	base := strings.TrimSuffix(path.Base(program), ".cmd")
	switch {
	case strings.HasPrefix(program, "~"):
		return `"~" is not expanded, because the command does not run in a shell; write the full path at ` + location
	case strings.Contains(program, " ") && !strings.ContainsAny(program, `/\`):
		return `keep only the program in the command at ` + location + `, and move the rest to "args"`
	case program != base:
		return "correct the path at " + location
	case base == "npx", base == "node", base == "npm":
		return "install Node.js, or write the program's full path at " + location
	case base == "uvx", base == "uv":
		return "install uv, or write the program's full path at " + location
	}
	return "install it, or write its full path at " + location
}

// exitAdvice returns the fix for a server that exited. If stderr names a variable
// that is set here but that the runtime does not pass on, that is the likely cause.
func (s *Server) exitAdvice(stderr string) string {
	for name := range strings.FieldsFuncSeq(stderr, endsVariableName) {
		_, isSet := s.machine.Env[name]
		_, isPassedOn := s.Env[name]
		if isSet && !isPassedOn && strings.Contains(name, "_") {
			const fix = "%s does not pass %s on from your environment; name it in the entry at %s"
			return fmt.Sprintf(fix, s.runtime.Name, name, s.location())
		}
	}
	return "resolve the error that it printed; its entry is at " + s.location()
}

// endsVariableName reports whether char cannot be part of a name such as API_KEY_2.
func endsVariableName(char rune) bool {
	inName := char == '_' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
	return !inName
}
