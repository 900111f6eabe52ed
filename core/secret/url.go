package secret

import "strings"

// findInURL finds a URL's password, and the parts of its host, path and query that look like keys.
func findInURL(url string) []span {
	scheme, rest, isURL := strings.Cut(url, "://")
	if !isURL {
		return nil
	}
	var spans []span
	offset := len(scheme) + len("://")
	if atSign := UserInfoEnd(rest); atSign >= 0 {
		spans = shifted(findInUserInfo(rest[:atSign]), offset)
		offset += atSign + 1
	}
	// A commit's id in a repository's address says which code will run.
	isRepository := strings.Contains(url[:offset+partLength(url[offset:])], "git")
	isHost := true
	for offset < len(url) {
		part := url[offset : offset+partLength(url[offset:])]
		if isRepository {
			part, _, _ = strings.Cut(part, "@")
		}
		if isHost {
			spans = append(spans, shifted(findInHost(part), offset)...)
		} else if !isRepository || !isHex(part) {
			spans = append(spans, shifted(findInURLPart(part), offset)...)
		}
		isHost = false
		offset += len(part) + 1
	}
	return spans
}

// partLength returns the length of the host, the path segment or the parameter at the start of text.
func partLength(text string) int {
	if end := strings.IndexAny(text, "/?&#"); end >= 0 {
		return end
	}
	return len(text)
}

// UserInfoEnd returns the index of the "@" after a URL's user and password, or -1. People leave
// a slash or a "#" in a password unescaped, so the "@" may lie in what looks like the path.
func UserInfoEnd(afterScheme string) int {
	lastAtSign := strings.LastIndexByte(afterScheme, '@')
	authorityEnd := strings.IndexAny(afterScheme, `/?#\ `)
	if authorityEnd < 0 || lastAtSign < authorityEnd {
		return lastAtSign
	}
	authority := afterScheme[:authorityEnd]
	_, port, hasColon := strings.Cut(authority, ":")
	isHostAndPort := isNumber(port) || startsWithVariable(port) || strings.HasPrefix(authority, "$")
	// An "@" already ends the password, and "[" starts an IPv6 address.
	mayEndInPassword := hasColon && !isHostAndPort && !strings.ContainsAny(authority, "@[")
	// In "/@team", the "@" starts a segment of the path.
	if mayEndInPassword && afterScheme[lastAtSign-1] != '/' {
		return lastAtSign
	}
	return strings.LastIndexByte(authority, '@')
}

// findInUserInfo finds the password in the "user:password" of a URL, or a token that stands there alone.
func findInUserInfo(userInfo string) []span {
	user, password, hasPassword := strings.Cut(userInfo, ":")
	switch {
	case hasPassword && password != "" && !isShellExpansion(password):
		return []span{{start: len(user) + 1, end: len(userInfo), kind: passwordKind}}
	case looksLikeToken(user) && !isShellExpansion(user):
		return []span{{end: len(user), kind: secretKind}}
	}
	return nil
}

// findInHost finds the subdomains that are keys. The last two labels say whose host it is, and are always shown.
func findInHost(host string) []span {
	var spans []span
	labels := strings.Split(host, ".")
	offset := 0
	for _, label := range labels[:max(0, len(labels)-2)] {
		if IsKeyInHost(label) {
			spans = append(spans, span{start: offset, end: offset + len(label), kind: secretKind})
		}
		offset += len(label) + 1
	}
	return spans
}

// findInURLPart finds a key that is a segment of a URL's path, or the value of a parameter.
func findInURLPart(part string) []span {
	name, value, isParameter := strings.Cut(part, "=")
	isSecretValue := IsSecretName(name) || IsDistinctive(value) || looksLikeToken(value)
	if isParameter && isSecretValue && !holdsNoSecret(value) {
		return []span{{start: len(name) + 1, end: len(part), kind: secretKind}}
	}
	isFileName := strings.Contains(part, ".") && !LooksLikeKey(part)
	if !isParameter && IsDistinctive(part) && !isJoinedNames(part) && !isFileName && !isShellExpansion(part) {
		return []span{{end: len(part), kind: secretKind}}
	}
	return nil
}
