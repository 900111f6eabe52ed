package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"ambit/core/health"
)

// Error is a server's refusal of a request. Secrets in its message are not masked.
type Error struct {
	Status  int
	Message string
	// RetryAfter is how long the server asks a client to wait, or nil if it does not say.
	RetryAfter *time.Duration

	// code is OpenAI's name for the error, and param the key of the request that it is about.
	code, param string
}

// parseError reads the body of a refusal. Servers use one of two shapes, and the other stays empty.
func parseError(status int, body []byte) *Error {
	var nested struct {
		Error struct {
			Message, Param string
			Code           any
		}
	}
	var flat struct{ Error, Message, Detail string }
	_ = json.Unmarshal(body, &nested)
	_ = json.Unmarshal(body, &flat)

	refusal := &Error{
		Status:  status,
		Message: cmp.Or(nested.Error.Message, flat.Error, flat.Message, flat.Detail, "with no reply in it"),
		param:   nested.Error.Param,
	}
	switch code := nested.Error.Code.(type) {
	case string:
		refusal.code = code
	case float64:
		// OpenRouter may send a refusal with HTTP 200, and put the real status here.
		if status == http.StatusOK {
			refusal.Status = int(code)
		}
	}
	return refusal
}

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

// blames reports whether the refusal is about a key of the request, or about something under that key.
func (e *Error) blames(option string) bool {
	if e.param == "" {
		return e.mentions(option)
	}
	return e.param == option || strings.HasPrefix(e.param, option+".")
}

// mentions reports whether the message holds any of the phrases, which must be in lower case.
func (e *Error) mentions(phrases ...string) bool {
	message := strings.ToLower(e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}
