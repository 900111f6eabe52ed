package adapter

import (
	"strconv"
	"strings"
)

// seatbeltProfile returns the profile for macOS's sandbox-exec. A later rule overrides an earlier one.
func (s sandbox) seatbeltProfile() string {
	rules := []string{
		"(version 1)",
		"(allow default)",
		"(deny file-write*)",
	}
	if s.level == Workspace {
		rules = append(rules,
			"(deny network-outbound (remote unix-socket))",
			// macOS resolves host names through this socket.
			`(allow network-outbound (literal "/private/var/run/mDNSResponder"))`,
		)
	} else {
		rules = append(rules, "(deny network*)")
	}
	writable := append(s.writableFolders(), "/dev", "/private/tmp", "/private/var/folders")
	rules = append(rules,
		seatbeltRule("allow file-write*", writable),
		seatbeltRule("deny file-write*", s.ReadOnly),
		seatbeltRule("deny file-read* file-write*", s.Hidden),
	)
	return strings.Join(rules, "\n") + "\n"
}

// seatbeltRule returns a rule that applies action to each of files and to everything under it.
func seatbeltRule(action string, files []string) string {
	terms := []string{action}
	for _, file := range files {
		terms = append(terms, "(subpath "+strconv.Quote(file)+")")
	}
	return "(" + strings.Join(terms, " ") + ")"
}
