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

// post sends one request, and passes the text of the reply to onText as it arrives.
func (c *Client) post(ctx context.Context, body object, onText func(string)) (Reply, error) {
	request, err := c.newRequest(ctx, body)
	if err != nil {
		return Reply{}, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()

	limitedBody := io.LimitReader(response.Body, maxResponseBytes)
	isStream := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	if response.StatusCode == http.StatusOK && isStream {
		return readEvents(limitedBody, c.api.newDecoder(), onText)
	}
	data, err := io.ReadAll(limitedBody)
	if err != nil {
		return Reply{}, err
	}
	if response.StatusCode == http.StatusOK && json.Valid(data) {
		decoder := c.api.newDecoder()
		decoder.readBody(gjson.ParseBytes(data))
		if reply, ok := decoder.finish(); ok {
			onText(reply.Text)
			return reply, nil
		}
	}
	refusal := parseError(response.StatusCode, data)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		refusal.RetryAfter = new(time.Duration(seconds) * time.Second)
	}
	return Reply{}, refusal
}

func (c *Client) newRequest(ctx context.Context, body object) (*http.Request, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint(), bytes.NewReader(data))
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
	return request, nil
}

// endpoint returns the base URL with the API's path inserted before any query.
func (c *Client) endpoint() string {
	base, query, _ := strings.Cut(c.baseURL, "?")
	if c.api == messagesAPI {
		// The path of Messages has its own "/v1".
		base = strings.TrimSuffix(base, "/v1")
	}
	if query == "" {
		return base + c.api.path
	}
	return base + c.api.path + "?" + query
}

// readEvents reads a streamed reply. A stream that breaks off counts as a failure of the server.
func readEvents(body io.Reader, decoder decoder, onText func(string)) (Reply, error) {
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
			return Reply{}, parseError(http.StatusServiceUnavailable, []byte(errorBody))
		}
		onText(decoder.readEvent(event))
	}
	reply, ok := decoder.finish()
	if !ok {
		return Reply{}, &Error{Status: http.StatusBadGateway, Message: "its reply ended before it was complete"}
	}
	return reply, nil
}

func isErrorEvent(event gjson.Result) bool {
	return event.Get("type").Str == "error" || event.Get("error").IsObject() || event.Get("response.error").IsObject()
}
