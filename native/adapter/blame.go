package adapter

import (
	"slices"
	"strings"
)

// Blame returns what the sandbox withheld from a step that failed, going by the step's output.
// It returns "" if the adapter is no sandbox, or if the output gives no sign that the sandbox is the cause.
func Blame(adapter Adapter, output string) string {
	confined, isSandbox := adapter.(sandbox)
	if !isSandbox || confined.level == Off {
		return ""
	}
	output = strings.ToLower(output)
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
	}
	// Seatbelt refuses with EPERM, and bubblewrap's mounts with EROFS, or with EBUSY for a rename.
	wasKeptFromWriting := mentions("read-only file system", "erofs", "device or resource busy") ||
		confined.goos == "darwin" && mentions("operation not permitted")
	lackedNetwork := mentions("network is unreachable", "could not resolve", "temporary failure in name resolution",
		"eai_again", "enetunreach", "enotfound", "no such host")
	lackedCredentials := mentions("permission denied (publickey", "host key verification failed",
		"could not read username", "gh auth login", "unable to locate credentials")
	switch {
	case wasKeptFromWriting && mentions(".git/", "fetch_head"):
		return "the sandbox keeps .git read-only"
	case wasKeptFromWriting:
		return "the sandbox keeps that file read-only"
	case lackedNetwork && confined.level == Strict:
		return "the strict sandbox has no network"
	case lackedCredentials:
		return "the sandbox hides your credentials"
	}
	return ""
}
