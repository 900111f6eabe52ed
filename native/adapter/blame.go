package adapter

import (
	"slices"
	"strings"
)

// Ending is how a command ended.
type Ending struct {
	Output string
	Failed bool
	// ChangesRepository is set if the command has a git command that does more than read.
	ChangesRepository bool
}

// Blame returns what the sandbox withheld from a command, going by how that ended. It returns ""
// if the adapter is no sandbox, or if there is no sign that the sandbox made the command fail.
func Blame(adapter Adapter, ending Ending) string {
	confined, isSandbox := adapter.(sandbox)
	if !isSandbox || confined.level == Off {
		return ""
	}
	output := strings.ToLower(strings.TrimSpace(ending.Output))
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	// Seatbelt refuses with EPERM, and bubblewrap's mounts with EROFS, or with EBUSY for a rename.
	wasKeptFromWriting := mentions("read-only file system", "device or resource busy") ||
		confined.goos == "darwin" && mentions("operation not permitted")
	lackedNetwork := mentions("network is unreachable", "could not resolve", "temporary failure in name resolution",
		"getaddrinfo e", "connect enetunreach", "no such host")
	lackedCredentials := mentions("permission denied (publickey", "host key verification failed",
		"could not read username", "gh auth login", "unable to locate credentials")
	switch {
	// A pipe can hide git's status, and "git stash" fails without a word.
	case ending.ChangesRepository && (wasKeptFromWriting || ending.Failed && output == ""):
		return "the sandbox keeps .git read-only"
	case !ending.Failed:
		return ""
	case wasKeptFromWriting:
		return "the sandbox keeps that file read-only"
	case lackedNetwork && confined.level == Strict:
		return "the strict sandbox has no network"
	case lackedCredentials:
		return "the sandbox hides your credentials"
	}
	return ""
}
