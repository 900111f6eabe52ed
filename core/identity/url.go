package identity

import (
	"strings"
	"unicode"

	"ambit/core/secret"
	"ambit/core/vars"
)

// FromURL returns the server that answers at url.
func FromURL(url secret.Text) Server {
	server := remoteServer(vars.Canonical(url.Reveal()))
	server.commandLine = []secret.Text{url}
	return server
}

// Host returns the host of url in a form that is safe to print. It is
// "localhost" for this machine's usual addresses, and "unknown" if url has no well-formed host.
func Host(url secret.Text) string {
	return parseURL(vars.Canonical(url.Reveal())).printableHost()
}

// IsLoopback reports whether a host, as this package spells it, is this machine.
func IsLoopback(host string) bool {
	isLoopbackAddress := strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || isLoopbackAddress
}

func remoteServer(url string) Server {
	parts := parseURL(url)
	host := parts.printableHost()

	// One server often answers at both "/mcp" and "/sse", which differ only in their transport.
	path := strings.TrimRight(parts.path, "/")
	path = strings.TrimSuffix(path, "/sse")
	path = strings.TrimSuffix(path, "/mcp")
	switch {
	case host == unknownName:
		// Every unknown host has the same identity, so the whole URL must tell them apart.
		path = url
	case strings.Contains(host, hiddenLabel):
		path = strings.ToLower(parts.host) + path
	}
	return Server{
		ID:       URL.ID(host),
		location: secret.Hide(parts.explicitPort() + path),
		args:     secret.HideAll(strings.Split(parts.query, "&")),
	}
}

// repositoryID returns the identity of the repository in a git URL, or in npm's shorthand for one.
func repositoryID(spec string) (ID, bool) {
	if rest, ok := strings.CutPrefix(spec, "github:"); ok {
		spec = "git+https://github.com/" + rest
	}
	if rest, ok := strings.CutPrefix(spec, "git@"); ok {
		spec = "git+ssh://" + strings.Replace(rest, ":", "/", 1)
	}
	parts := parseURL(spec)
	isGitHubPage := parts.scheme == "https" && parts.host == "github.com"
	if !strings.HasPrefix(parts.scheme, "git") && !isGitHubPage {
		return "", false
	}

	// Only the owner and the name count, and not a folder inside or a version after "@".
	path, _, _ := strings.Cut(parts.path, "@")
	segments := strings.Split(strings.Trim(path, "/"), "/")
	ownerAndName := strings.Join(segments[:min(len(segments), 2)], "/")
	ownerAndName = strings.TrimSuffix(ownerAndName, ".git")
	if !isWellFormed(ownerAndName, "/") {
		return "", false
	}
	return Git.ID(parts.printableHost() + "/" + strings.ToLower(ownerAndName)), true
}

// urlParts is a URL without its user, password and fragment.
type urlParts struct {
	scheme string
	host   string
	port   string
	path   string
	query  string
}

// parseURL accepts any text. It is used instead of net/url, which refuses what
// configs often hold: a variable for a host, a password with a slash, or no scheme.
func parseURL(text string) urlParts {
	var parts urlParts
	rest := strings.TrimSpace(text)
	scheme, afterScheme, hasScheme := strings.Cut(rest, "://")
	if hasScheme && !strings.ContainsAny(scheme, "/?") {
		parts.scheme = strings.ToLower(scheme)
		rest = afterScheme
	}

	hostAndPort, tail := cutHost(rest[secret.UserInfoEnd(rest)+1:])
	parts.host, parts.port = cutPort(hostAndPort)

	tail, _, _ = strings.Cut(tail, "#")
	parts.path, parts.query, _ = strings.Cut(tail, "?")
	return parts
}

// cutHost splits text where the "host:port" at its start ends.
func cutHost(text string) (hostAndPort, tail string) {
	end := strings.IndexAny(text, `/?#\ `)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// cutPort splits "host:port", where the host may be an IPv6 address and either part may be a variable.
func cutPort(hostAndPort string) (host, port string) {
	colon := strings.LastIndexByte(hostAndPort, ':')
	if colon > strings.LastIndexAny(hostAndPort, "]}") {
		return hostAndPort[:colon], hostAndPort[colon+1:]
	}
	if host, variable, ok := strings.Cut(hostAndPort, ":$"); ok {
		return host, "$" + variable
	}
	return hostAndPort, ""
}

// explicitPort returns the port, or "" if it is the default one for the scheme.
func (u urlParts) explicitPort() string {
	isDefault := u.scheme == "https" && u.port == "443" || u.scheme == "http" && u.port == "80"
	if isDefault {
		return ""
	}
	return u.port
}

// printableHost returns the host in a standard spelling. Text that does not
// look like a host may be a key that was pasted in its place, and is not returned.
func (u urlParts) printableHost() string {
	if u.scheme == "unix" || u.scheme == "pipe" {
		return "localhost"
	}
	// An environment variable is allowed, so a letter stands in for it while the characters are checked.
	literal := vars.Replace(u.host, func(ref vars.Ref) string {
		if ref.Syntax == vars.Indirect {
			return ""
		}
		return "x"
	})
	if !isWellFormedHost(literal) {
		return unknownName
	}
	hasVariable := literal != u.host
	host := withoutKeys(strings.TrimSuffix(u.host, "."))
	if hasVariable {
		return host // The case of a variable's name matters.
	}

	host = strings.ToLower(host)
	isBareWord := u.scheme == "" && u.port == "" && !strings.Contains(host, ".")
	if isBareWord && host != "localhost" {
		return unknownName
	}
	if host == "127.0.0.1" || host == "[::1]" || host == "0.0.0.0" {
		return "localhost"
	}
	return host
}

// hiddenLabel stands for a part of a host's name that is a key.
const hiddenLabel = "*"

// withoutKeys hides each label of a host that is a key, as where a service gives each user a secret address.
func withoutKeys(host string) string {
	labels := strings.Split(host, ".")
	for i, label := range labels {
		// The last two labels say whose host it is, so only a sure key is hidden there.
		isSubdomain := i < len(labels)-2
		if secret.LooksLikeKey(label) || isSubdomain && secret.IsKeyInHost(label) {
			labels[i] = hiddenLabel
		}
	}
	return strings.Join(labels, ".")
}

func isWellFormedHost(host string) bool {
	for _, char := range host {
		if !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune(".-_[]:", char) {
			return false
		}
	}
	return strings.Trim(host, ".") != ""
}
