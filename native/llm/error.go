package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ambit/core/health"
)

// Error is a server's refusal of a request. Secrets in its message are not masked.
type Error struct {
	Status  int
	Message string
	// RetryAfter is how long the server asks a client to wait, or nil if it does not say.
	RetryAfter *time.Duration

	// BrokeOff is set where the server refused nothing, and the reply ended early. Status then only stands for that.
	BrokeOff bool
	// Window is the size of the model's context window, if the error gives it.
	Window int

	// code and kind are the server's names for the error, and param the key of the request that it is about.
	code, kind, param string
}

// parseError reads the body of a refusal. Its fields are under "error", or else at the top.
func parseError(status int, body []byte) *Error {
	top := gjson.ParseBytes(body)
	fields := top.Get("error")
	if !fields.IsObject() {
		fields = top
	}
	message := cmp.Or(fields.Get("message").Str, top.Get("error").Str, top.Get("message").Str, top.Get("detail").Str)
	refusal := &Error{
		Status:  status,
		Message: cmp.Or(message, "with no reply in it"),
		Window:  int(fields.Get("n_ctx").Int()),
		code:    fields.Get("code").Str,
		kind:    fields.Get("type").Str,
		param:   fields.Get("param").Str,
	}
	// OpenRouter and llama-server may send a refusal with HTTP 200, and put the real status here.
	if code := fields.Get("code"); status == http.StatusOK && code.Type == gjson.Number {
		refusal.Status = int(code.Int())
	}
	return refusal
}

// parseStreamError reads an error in the middle of a stream, and gives it the status that it would have had alone.
func parseStreamError(body []byte) *Error {
	refusal := parseError(http.StatusOK, body)
	if refusal.Status >= http.StatusBadRequest {
		return refusal
	}
	refusal.Status = cmp.Or(statusOfErrorName(refusal.code), statusOfErrorName(refusal.kind))
	switch {
	case refusal.Status != 0:
	case refusal.code != "" || refusal.IsOverflow():
		refusal.Status = http.StatusBadRequest
	default:
		refusal.Status = http.StatusServiceUnavailable
	}
	return refusal
}

// statusOfErrorName returns the status for one of Anthropic's error types or OpenAI's codes, or 0.
func statusOfErrorName(name string) int {
	switch name {
	case "invalid_request_error":
		return http.StatusBadRequest
	case "authentication_error":
		return http.StatusUnauthorized
	case "billing_error", "insufficient_quota":
		return http.StatusPaymentRequired
	case "permission_error":
		return http.StatusForbidden
	case "not_found_error":
		return http.StatusNotFound
	case "rate_limit_error", "rate_limit_exceeded":
		return http.StatusTooManyRequests
	case "api_error", "server_error":
		return http.StatusInternalServerError
	case "overloaded_error", "server_is_overloaded", "slow_down":
		return http.StatusServiceUnavailable
	case "timeout_error":
		return http.StatusGatewayTimeout
	}
	return 0
}

// IsOverflow reports whether the request is too long for the model's context window.
func (e *Error) IsOverflow() bool {
	isNamedSo := e.code == "context_length_exceeded" || e.kind == "exceed_context_size_error"
	return isNamedSo || e.Status == http.StatusRequestEntityTooLarge ||
		e.mentions("prompt is too long", "context length", "context window", "context size", "context limit")
}

// IsPassing reports whether the same request may succeed a little later.
func (e *Error) IsPassing() bool {
	if e.IsOverflow() || e.code == "insufficient_quota" {
		return false
	}
	return e.Status == http.StatusTooManyRequests || e.Status >= http.StatusInternalServerError
}

func (e *Error) isAboutImages() bool { return e.mentions("image", "multimodal", "vision") }

func (e *Error) Error() string { return fmt.Sprintf("HTTP %d, %s", e.Status, e.Message) }

// Cause classifies the refusal as the cause of a failed check.
func (e *Error) Cause() health.Cause {
	switch {
	case e.Status == http.StatusTooManyRequests, e.Status == http.StatusPaymentRequired:
		return health.RateLimited
	case e.Status == http.StatusUnauthorized:
		return health.CredentialRejected
	case e.isAboutUnknownModel():
		return health.UnknownModel
	case e.Status == http.StatusForbidden:
		return health.CredentialRejected
	case e.Status >= http.StatusInternalServerError:
		return health.Unreachable
	}
	return health.Protocol
}

func (e *Error) isAboutUnknownModel() bool {
	if e.code == "model_not_found" {
		return true
	}
	if e.Status >= http.StatusInternalServerError || !e.mentions("model") {
		return false
	}
	return e.Status == http.StatusNotFound ||
		e.mentions("not found", "does not exist", "not a valid model", "unknown model", "invalid model")
}

// isMissingEndpoint reports whether the server does not have the API that was called.
func (e *Error) isMissingEndpoint() bool {
	if e.Status == http.StatusNotFound {
		return e.Cause() != health.UnknownModel
	}
	return e.Status == http.StatusMethodNotAllowed || e.Status == http.StatusNotImplemented
}

// blames reports whether the refusal is about one of an API's droppableOptions, or about something under it.
func (e *Error) blames(option string) bool {
	lastKey := option[strings.LastIndexByte(option, '.')+1:]
	switch {
	case option == "fallbacks" && e.mentions("anthropic-beta"):
		return true
	case e.param == "":
		return e.mentions(lastKey)
	}
	return e.param == option || e.param == lastKey || strings.HasPrefix(e.param, option+".")
}

// mentions reports whether the message holds any of the phrases, which must be in lower case.
func (e *Error) mentions(phrases ...string) bool {
	message := strings.ToLower(e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}
