package ledger

import "strings"

// Class is the kind of a tool's failure. The class is stored, and the error message is not.
type Class string

// The classes.
const (
	NotThere   Class = "missing"
	Credential Class = "credential"
	Refused    Class = "refused"
	Limited    Class = "rate-limit"
	Slow       Class = "timeout"
	Network    Class = "network"
	Unclassed  Class = "other"
)

// classPhrases lists the phrases that mark each class, in lower case. The first class with a match wins.
var classPhrases = []struct {
	class   Class
	phrases []string
}{
	{NotThere, []string{
		"command not found", "no such tool", "unknown tool", "tool not found", "not installed",
		"is not recognized", "executable doesn't exist", "not available", "enoent",
	}},
	{Limited, []string{"rate limit", "too many requests", "quota", "429"}},
	{Credential, []string{
		"unauthorized", "unauthenticated", "authentication", "api key", "invalid token", "credential", "sign in", "401",
	}},
	{Refused, []string{"permission denied", "forbidden", "not permitted", "eacces", "403"}},
	{Slow, []string{"timed out", "timeout", "deadline"}},
	{Network, []string{
		"econnrefused", "connection refused", "enotfound", "unreachable", "could not resolve", "connection closed",
	}},
}

// Classify returns the class of a failure, going by the start of its error message.
func Classify(message string) Class {
	const maxBytesRead = 2000
	start := strings.ToLower(message[:min(len(message), maxBytesRead)])
	for _, candidate := range classPhrases {
		for _, phrase := range candidate.phrases {
			if strings.Contains(start, phrase) {
				return candidate.class
			}
		}
	}
	return Unclassed
}
