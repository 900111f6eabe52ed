package probe

import (
	"slices"
	"strings"

	"ambit/core/health"
	"ambit/core/secret"
	"ambit/core/vars"
)

// wantsSignIn reports whether the attempt failed only for lack of a sign-in, which the runtime may well have.
func (s *Server) wantsSignIn(observed Observation) bool {
	if observed.Cause == health.Timeout {
		return containsAny(strings.ToLower(observed.Output), "please authorize", "waiting for authorization")
	}
	if observed.Cause != health.CredentialRejected || s.sendsCredential() {
		return false
	}
	// A random word in a path may be a key or the id of a tenant. Only the server's answer tells which.
	return observed.OffersSignIn || !hasRandomPath(s.URL)
}

// sendsCredential reports whether the entry has what is certainly a credential, in a header or in its URL.
// A parameter counts by its name, since the id of a project looks as random as a key.
func (s *Server) sendsCredential() bool {
	address := splitURL(s.URL)
	if address.userInfo != "" || secret.MaskKeys(s.URL) != s.URL {
		return true
	}
	var names []string
	for name := range s.Headers {
		names = append(names, name)
	}
	for parameter := range strings.SplitSeq(address.query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		names = append(names, name)
	}
	for _, reference := range vars.Find(s.declaration.Launch.URL.Reveal()) {
		names = append(names, reference.Name)
	}
	return slices.ContainsFunc(names, secret.IsSecretName)
}

func hasRandomPath(address string) bool {
	segments := strings.Split(splitURL(address).path, "/")
	return slices.ContainsFunc(segments, secret.LooksLikeKey)
}
