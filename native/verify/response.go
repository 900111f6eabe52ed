package verify

import (
	"net/http"
	"strings"
	"sync"
)

// responseSummary is how one HTTP request ended.
type responseSummary struct {
	// err is what kept the request from getting a response.
	err    error
	status int
	// offersSignIn is set if the response has a challenge for a bearer token.
	offersSignIn bool
	// redirectURL is where the response redirects to, if that is on another origin.
	redirectURL string
}

// responseRecorder is an http.RoundTripper that remembers how the last request
// ended, which not all of a client library's errors tell.
type responseRecorder struct {
	mutex   sync.Mutex
	summary responseSummary
}

func (r *responseRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err != nil {
		r.summary = responseSummary{err: err}
		return nil, err
	}
	r.summary = summarize(response)
	return response, nil
}

func (r *responseRecorder) last() responseSummary {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.summary
}

func summarize(response *http.Response) responseSummary {
	challenges := strings.Join(response.Header.Values("WWW-Authenticate"), ", ")
	summary := responseSummary{
		status:       response.StatusCode,
		offersSignIn: strings.Contains(strings.ToLower(challenges), "bearer"),
	}
	isRedirect := response.StatusCode >= http.StatusMultipleChoices && response.StatusCode < http.StatusBadRequest
	target, err := response.Location()
	if isRedirect && err == nil && !isSameOrigin(target, response.Request.URL) {
		summary.redirectURL = target.String()
	}
	return summary
}
