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
func tryHTTPServer(ctx context.Context, attempt *probe.Way) probe.Sighting {
	const otherTransportTimeout = 3 * time.Second
	if helper := runHeadersHelper(ctx, attempt); helper.Cause != "" {
		return helper
	}
	server := attempt.Server
	ctx, cancel := context.WithTimeout(ctx, server.Wait)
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
	second.Speaks = other
	return second
}

// runHeadersHelper runs the program that prints a server's headers, if the
// server has one, and adds those headers and their secrets to the attempt.
// The observation that it returns has a cause only if the helper failed.
func runHeadersHelper(ctx context.Context, attempt *probe.Way) probe.Sighting {
	server := attempt.Server
	if server.Argv == nil {
		return probe.Sighting{}
	}
	observed, stdout := runCommand(ctx, server.Program, server.Wait)
	if observed.Cause != "" {
		return probe.Sighting{Cause: observed.Cause, Error: observed.Error + ", in its headersHelper,"}
	}
	var headers map[string]string
	if err := json.Unmarshal([]byte(stdout), &headers); err != nil {
		return probe.Sighting{Cause: health.Protocol, Error: "its headersHelper printed no JSON object of headers"}
	}
	attempt.Secrets = server.Learn(headers)
	return probe.Sighting{}
}

// newHTTPConnection prepares a connection to a server, and sends nothing yet. roundTripper may be nil.
func newHTTPConnection(
	server *probe.Server, kind setup.Transport, roundTripper http.RoundTripper,
) (transport.Interface, error) {
	silent := slog.New(slog.DiscardHandler)
	if kind == setup.SSE {
		return transport.NewSSE(server.URL,
			transport.WithHTTPClient(HTTPClient(roundTripper)),
			transport.WithHeaders(server.Headers),
			transport.WithSSELogger(silent),
			transport.WithEndpointTimeout(server.Wait),
			transport.WithResponseTimeout(server.Wait))
	}
	return transport.NewStreamableHTTP(server.URL,
		transport.WithHTTPBasicClient(HTTPClient(roundTripper)),
		transport.WithHTTPHeaders(server.Headers),
		transport.WithHTTPLogger(silent))
}

func tryTransport(ctx context.Context, server *probe.Server, kind setup.Transport) probe.Sighting {
	start := time.Now()
	recorder := &statusRecorder{}
	connection, err := newHTTPConnection(server, kind, recorder)
	if err != nil {
		return probe.Sighting{Cause: health.Unreachable, Error: errMalformedURL.Error()}
	}
	defer connection.Close()

	var observed probe.Sighting
	_, err = connectAndListTools(ctx, connection, &observed)
	status, networkErr := recorder.last()
	observed.Took = time.Since(start)
	observed.Status = status
	switch {
	case err == nil:
		return observed
	case ctx.Err() != nil:
		observed.Cause = health.Timeout
	case networkErr != nil:
		observed.Cause = health.Unreachable
		observed.Error = Plainly(networkErr)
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
		observed.Error = Plainly(err)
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
