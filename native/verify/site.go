package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"ambit/core/health"
	"ambit/core/probe"
)

// trySite checks that a device or a service is up.
func trySite(ctx context.Context, site *probe.Site) probe.Observation {
	ctx, cancel := context.WithTimeout(ctx, site.Timeout)
	defer cancel()
	if err := ping(ctx, site.URL); err != nil {
		return probe.Observation{Cause: health.Unreachable, Error: DescribeNetworkError(err)}
	}
	return probe.Observation{}
}

// ping sends a GET to a web address, and only connects to any other. A refusal
// such as HTTP 401 or 404 is no error, since it still shows that something is up.
func ping(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("its url is malformed")
	}
	if request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return pingTCP(ctx, request.URL)
	}
	response, err := NewHTTPClient(nil).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return fmt.Errorf("it answers HTTP %d", response.StatusCode)
	}
	return nil
}

func pingTCP(ctx context.Context, address *url.URL) error {
	// The dialer takes the name of a service, such as "ssh", in place of a port.
	port := cmp.Or(address.Port(), address.Scheme)
	var dialer net.Dialer
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
	if err != nil {
		return err
	}
	return connection.Close()
}
