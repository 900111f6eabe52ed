package probe

import (
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/secret"
)

// urlParts are the parts of a URL, as they are written.
type urlParts struct {
	scheme   string
	userInfo string
	// host includes the port.
	host string
	// path is empty or starts with a slash.
	path  string
	query string
}

// splitURL also takes a malformed URL, which a check must be able to name.
func splitURL(address string) urlParts {
	scheme, rest, _ := strings.Cut(address, "://")
	hostStart := secret.UserInfoEnd(rest) + 1
	parts := urlParts{scheme: scheme, userInfo: strings.TrimSuffix(rest[:hostStart], "@")}
	rest, _, _ = strings.Cut(rest[hostStart:], "#")
	rest, parts.query, _ = strings.Cut(rest, "?")
	parts.host, _, _ = strings.Cut(rest, "/")
	parts.path = rest[len(parts.host):]
	return parts
}

// hostAndPort returns the part of a URL that is safe to show. The rest may hold a key.
func hostAndPort(address string) string {
	host := identity.Host(secret.Hide(address))
	written := splitURL(address).host
	// A colon that comes before a "]" belongs to an IPv6 address.
	separator := strings.LastIndexAny(written, ":]")
	if separator < 0 || written[separator] != ':' {
		return host
	}
	port := written[separator+1:]
	if strings.Trim(port, "0123456789") != "" {
		return host
	}
	return host + ":" + port
}

// maskedAddress returns a URL without its user and its query, and with any key in the rest masked.
func maskedAddress(address string, known []secret.Text) string {
	parts := splitURL(address)
	shown := parts.scheme + "://" + parts.host + parts.path
	finder := secret.Finder{Found: slices.Clone(known)}
	finder.AddFromURL(shown)
	return secret.Mask(shown, finder.Found...)
}
