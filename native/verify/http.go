package verify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/core/setup"
)

var errMalformedURL = errors.New("its URL is malformed")

// otherTransportTimeout is how long a server has to answer in the transport that its entry does not name.
const otherTransportTimeout = 3 * time.Second

func otherTransport(kind setup.Transport) setup.Transport {
	if kind == setup.SSE {
		return setup.HTTP
	}
	return setup.SSE
}

// tryHTTPServer tries a server at a URL. If its headers helper fails, the server is tried without those headers.
func tryHTTPServer(ctx context.Context, attempt *probe.Attempt) probe.Observation {
	failedHelper := runHeadersHelper(ctx, attempt)
	observed := tryBothTransports(ctx, attempt.Server)
	observed.FailedHelper = failedHelper
	return observed
}

// tryBothTransports tries the transport that a server's entry names and, if the server does not speak it, the other.
func tryBothTransports(ctx context.Context, server *probe.Server) probe.Observation {
	ctx, cancel := context.WithTimeout(ctx, server.Timeout)
	defer cancel()
	first := tryTransport(ctx, server, server.Transport)
	if first.Cause != health.Protocol {
		return first
	}

	other := otherTransport(server.Transport)
	ctx, cancelOther := context.WithTimeout(ctx, otherTransportTimeout)
	defer cancelOther()
	second := tryTransport(ctx, server, other)
	if second.Cause != "" && second.Cause != health.CredentialRejected {
		return first
	}
	second.WorkingTransport = other
	return second
}

// newHTTPConnection prepares a connection to a server, and sends nothing yet. roundTripper may be nil.
func newHTTPConnection(
	server *probe.Server, kind setup.Transport, roundTripper http.RoundTripper,
) (transport.Interface, error) {
	silent := slog.New(slog.DiscardHandler)
	if kind == setup.SSE {
		return transport.NewSSE(server.URL,
			transport.WithHTTPClient(NewHTTPClient(roundTripper)),
			transport.WithHeaders(server.Headers),
			transport.WithSSELogger(silent),
			transport.WithEndpointTimeout(server.Timeout),
			transport.WithResponseTimeout(server.Timeout))
	}
	return transport.NewStreamableHTTP(server.URL,
		transport.WithHTTPBasicClient(NewHTTPClient(roundTripper)),
		transport.WithHTTPHeaders(server.Headers),
		transport.WithHTTPLogger(silent))
}

func tryTransport(ctx context.Context, server *probe.Server, kind setup.Transport) probe.Observation {
	start := time.Now()
	recorder := &responseRecorder{}
	connection, err := newHTTPConnection(server, kind, recorder)
	if err != nil {
		return probe.Observation{Cause: health.Unreachable, Error: errMalformedURL.Error()}
	}
	defer connection.Close()

	var observed probe.Observation
	_, err = connectAndListTools(ctx, connection, &observed)
	last := recorder.last()
	status := last.status
	observed.Duration = time.Since(start)
	observed.HTTPStatus = status
	observed.OffersSignIn = last.offersSignIn
	observed.RedirectURL = last.redirectURL
	switch {
	case err == nil:
		return observed
	case ctx.Err() != nil:
		observed.Cause = health.Timeout
	case last.err != nil:
		observed.Cause = health.Unreachable
		observed.Error = DescribeNetworkError(last.err)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		observed.Cause = health.CredentialRejected
	case status == http.StatusTooManyRequests:
		observed.Cause = health.RateLimited
	case last.redirectURL != "":
		observed.Cause = health.Redirected
	case status >= http.StatusBadGateway:
		observed.Cause = health.Unreachable
		observed.Error = fmt.Sprintf("it answers HTTP %d", status)
	case status >= http.StatusMultipleChoices:
		observed.Cause = health.Protocol
		observed.Error = fmt.Sprintf("HTTP %d, %s", status, http.StatusText(status))
	default:
		observed.Cause = health.Protocol
		observed.Error = DescribeNetworkError(err)
	}
	return observed
}
