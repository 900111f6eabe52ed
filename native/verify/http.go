package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/core/setup"
)

var errMalformedURL = errors.New("its URL is malformed")

// tryHTTPServer tries a server at a URL. If the server does not speak the
// transport that its entry names, it is tried with the other one.
func tryHTTPServer(ctx context.Context, attempt *probe.Attempt) probe.Observation {
	const otherTransportTimeout = 3 * time.Second
	if helper := runHeadersHelper(ctx, attempt); helper.Cause != "" {
		return helper
	}
	server := attempt.Server
	ctx, cancel := context.WithTimeout(ctx, server.Timeout)
	defer cancel()
	first := tryTransport(ctx, server, server.Transport)
	if first.Cause != health.Protocol {
		return first
	}

	other := setup.SSE
	if server.Transport == setup.SSE {
		other = setup.HTTP
	}
	ctx, cancelOther := context.WithTimeout(ctx, otherTransportTimeout)
	defer cancelOther()
	second := tryTransport(ctx, server, other)
	if second.Cause != "" && second.Cause != health.CredentialRejected {
		return first
	}
	second.WorkingTransport = other
	return second
}

// runHeadersHelper runs the program that prints a server's headers, if the
// server has one, and adds those headers and their secrets to the attempt.
// The observation that it returns has a cause only if the helper failed.
func runHeadersHelper(ctx context.Context, attempt *probe.Attempt) probe.Observation {
	server := attempt.Server
	if server.Argv == nil {
		return probe.Observation{}
	}
	observed, stdout := runCommand(ctx, server.Program, server.Timeout)
	if observed.Cause != "" {
		return probe.Observation{Cause: observed.Cause, Error: observed.Error + ", in its headersHelper,"}
	}
	var headers map[string]string
	if err := json.Unmarshal([]byte(stdout), &headers); err != nil {
		return probe.Observation{Cause: health.Protocol, Error: "its headersHelper printed no JSON object of headers"}
	}
	attempt.Secrets = server.AddHeaders(headers)
	return probe.Observation{}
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
	recorder := &statusRecorder{}
	connection, err := newHTTPConnection(server, kind, recorder)
	if err != nil {
		return probe.Observation{Cause: health.Unreachable, Error: errMalformedURL.Error()}
	}
	defer connection.Close()

	var observed probe.Observation
	_, err = connectAndListTools(ctx, connection, &observed)
	status, networkErr := recorder.last()
	observed.Duration = time.Since(start)
	observed.HTTPStatus = status
	switch {
	case err == nil:
		return observed
	case ctx.Err() != nil:
		observed.Cause = health.Timeout
	case networkErr != nil:
		observed.Cause = health.Unreachable
		observed.Error = DescribeNetworkError(networkErr)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		observed.Cause = health.CredentialRejected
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

// statusRecorder is an http.RoundTripper that remembers how the last request
// ended, which not all of mcp-go's errors tell.
type statusRecorder struct {
	mutex  sync.Mutex
	status int
	err    error
}

func (r *statusRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = err
	r.status = 0
	if err == nil {
		r.status = response.StatusCode
	}
	return response, err
}

// last returns the status code of the last request, or the error that kept it from getting one.
func (r *statusRecorder) last() (status int, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.status, r.err
}
