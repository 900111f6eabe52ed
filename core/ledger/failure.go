package ledger

import "strings"

// FailureClass is the kind of a tool's failure. The class is stored, and the error message is not.
type FailureClass string

// The classes.
const (
	FailureMissing    FailureClass = "missing"
	FailureCredential FailureClass = "credential"
	FailureRefused    FailureClass = "refused"
	FailureRateLimit  FailureClass = "rate-limit"
	FailureTimeout    FailureClass = "timeout"
	FailureNetwork    FailureClass = "network"
	FailureOther      FailureClass = "other"
)

// classPhrases lists the phrases that mark each class, in lower case. The first class with a match wins.
var classPhrases = []struct {
	class   FailureClass
	phrases []string
}{
	{FailureMissing, []string{
		"command not found", "no such tool", "unknown tool", "tool not found", "not installed",
		"is not recognized", "executable doesn't exist", "not available", "enoent",
	}},
	{FailureRateLimit, []string{"rate limit", "too many requests", "quota", "429"}},
	{FailureCredential, []string{
		"unauthorized", "unauthenticated", "authentication", "api key", "invalid token", "credential", "sign in", "401",
	}},
	{FailureRefused, []string{"permission denied", "forbidden", "not permitted", "eacces", "403"}},
	{FailureTimeout, []string{"timed out", "timeout", "deadline"}},
	{FailureNetwork, []string{
		"econnrefused", "connection refused", "enotfound", "unreachable", "could not resolve", "connection closed",
	}},
}

// ClassifyFailure returns the class of a failure, going by the start of its error message.
func ClassifyFailure(message string) FailureClass {
	const maxBytesRead = 2000
	start := strings.ToLower(message[:min(len(message), maxBytesRead)])
	for _, candidate := range classPhrases {
		for _, phrase := range candidate.phrases {
			if strings.Contains(start, phrase) {
				return candidate.class
			}
		}
	}
	return FailureOther
}
