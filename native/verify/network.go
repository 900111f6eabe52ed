package verify

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
)

// NewHTTPClient returns a client that follows a redirect only within one origin,
// so that no header is sent elsewhere. A nil transport means the default one.
func NewHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: allowSameOrigin}
}

func allowSameOrigin(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	if !isSameOrigin(next.URL, via[0].URL) || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func isSameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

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
