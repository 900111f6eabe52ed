package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const maxResponseBytes = 32 << 20

// exchange sends one request, and passes the reply to onDelta as it arrives.
func (c *Client) exchange(ctx context.Context, body object, onDelta func(Delta)) (Reply, error) {
	response, err := c.call(ctx, c.endpoint(c.api.path), body)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()

	c.isLlamaServer = response.Header.Get("Server") == "llama.cpp"
	limitedBody := io.LimitReader(response.Body, maxResponseBytes)
	isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	if response.StatusCode == http.StatusOK && isStream {
		return readEvents(limitedBody, c.api.newDecoder(), onDelta)
	}
	data, err := io.ReadAll(limitedBody)
	if err != nil {
		return Reply{}, err
	}
	if response.StatusCode == http.StatusOK && json.Valid(data) {
		decoder := c.api.newDecoder()
		decoder.readBody(gjson.ParseBytes(data))
		if reply, ok := decoder.finish(); ok {
			onDelta(Delta{Text: reply.Text})
			return reply, nil
		}
	}
	refusal := parseError(response.StatusCode, data)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		refusal.RetryAfter = new(time.Duration(seconds) * time.Second)
	}
	return Reply{}, refusal
}

// callForJSON is call for an answer that is one JSON document. Any status but 200 is an *Error.
func (c *Client) callForJSON(ctx context.Context, address string, body object) (gjson.Result, error) {
	response, err := c.call(ctx, address, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err != nil {
		return gjson.Result{}, err
	}
	if response.StatusCode != http.StatusOK {
		return gjson.Result{}, parseError(response.StatusCode, data)
	}
	return gjson.ParseBytes(data), nil
}

// call posts body to an address with the client's key. With a nil body it makes a GET request.
func (c *Client) call(ctx context.Context, address string, body object) (*http.Response, error) {
	method := http.MethodGet
	var payload io.Reader
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method = http.MethodPost
		payload = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, payload)
	if err != nil {
		// The original error quotes the URL, which may hold a key.
		return nil, &url.Error{Err: errors.New("its base URL is not a URL")}
	}
	request.Header.Set("Content-Type", "application/json")
	switch {
	case c.api == messagesAPI:
		request.Header.Set("Anthropic-Version", "2023-06-01")
		request.Header.Set("X-Api-Key", c.key)
	case c.key != "":
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	if hasOption(body, "fallbacks") {
		request.Header.Set("Anthropic-Beta", fallbackBeta)
	}
	return c.http.Do(request)
}

// endpoint returns the base URL with a path inserted before any query. A path with a
// leading slash starts above the "/v1" that the base may end in.
func (c *Client) endpoint(path string) string {
	base, query, _ := strings.Cut(c.baseURL, "?")
	if strings.HasPrefix(path, "/") {
		base = strings.TrimSuffix(base, "/v1")
	} else {
		base += "/"
	}
	if query == "" {
		return base + path
	}
	return base + path + "?" + query
}

// readEvents reads a streamed reply. A stream that breaks off counts as a failure of the server.
// With an error, the reply has only the tokens that the server had reported by then.
func readEvents(body io.Reader, decoder decoder, onDelta func(Delta)) (Reply, error) {
	scanner := bufio.NewScanner(body)
	scanner.Buffer(nil, maxResponseBytes)
	for scanner.Scan() {
		data, isData := bytes.CutPrefix(scanner.Bytes(), []byte("data:"))
		if !isData || !json.Valid(data) {
			continue
		}
		event := gjson.ParseBytes(data)
		if isErrorEvent(event) {
			// Responses wraps the error in a "response" object.
			errorBody := cmp.Or(event.Get("response").Raw, event.Raw)
			partial, _ := decoder.finish()
			return Reply{Tokens: partial.Tokens}, parseStreamError([]byte(errorBody))
		}
		onDelta(decoder.readEvent(event))
	}
	reply, ok := decoder.finish()
	if !ok {
		brokeOff := &Error{Status: http.StatusBadGateway, Message: "its reply is incomplete", BrokeOff: true}
		return Reply{Tokens: reply.Tokens}, brokeOff
	}
	return reply, nil
}

func isErrorEvent(event gjson.Result) bool {
	return event.Get("type").Str == "error" || event.Get("error").IsObject() || event.Get("response.error").IsObject()
}
