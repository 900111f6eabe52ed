package authority

import (
	"strings"

	"ambit/core/grant"
	"ambit/core/permission"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file matches the rules for hosts on the web.

// fetchPart returns the part for an address that a runtime's own web tool fetches.
func fetchPart(url string) part {
	host := permission.HostOf(url)
	return part{
		text:    "fetch " + url,
		hosts:   []string{host},
		uses:    []grant.Use{fetchPage},
		targets: []string{url, host},
	}
}

// isFetch reports whether the part is a web tool's fetch, and not a command or a server that fetches.
func (p part) isFetch() bool { return p.command == nil && p.server == nil && p.hosts != nil }

func hostsOf(urls []string) []string {
	var hosts []string
	for _, url := range urls {
		hosts = append(hosts, permission.HostOf(url))
	}
	return hosts
}

// matchHosts matches a pattern against the hosts of a part. "*.example.com" does not match "example.com".
func matchHosts(pattern string, hosts []string) certainty {
	pattern = strings.ToLower(pattern)
	best := noMatch
	for _, host := range hosts {
		switch {
		case words.MatchWildcard(pattern, host):
			return sureMatch
		case !shell.IsKnown(host) && couldMatch(pattern, host):
			best = possibleMatch
		}
	}
	return best
}
