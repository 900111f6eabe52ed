package verify

import (
	"context"
	"errors"
	"net"
	"net/http"
)

// NewHTTPClient returns a client that follows a redirect only within one origin,
// so that no header is sent elsewhere. A nil transport means the default one.
func NewHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: allowSameOrigin}
}

func allowSameOrigin(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	first := via[0].URL
	sameOrigin := next.URL.Scheme == first.Scheme && next.URL.Host == first.Host
	if !sameOrigin || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// DescribeNetworkError describes a network error without the URL, which may hold a key.
func DescribeNetworkError(err error) string {
	var dnsErr *net.DNSError
	switch {
	case errors.As(err, &dnsErr):
		return "its name does not resolve"
	case errors.Is(err, context.DeadlineExceeded):
		return "it does not answer in time"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
