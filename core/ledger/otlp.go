package ledger

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// Span places an event of the control plane in its trace. It is stored as JSON.
type Span struct {
	// Trace has 32 hexadecimal digits. ID and Parent have 16 each.
	Trace   string `json:"trace_id"`
	ID      string `json:"span_id"`
	Parent  string `json:"parent_span_id,omitempty"`
	Adapter string `json:"adapter"`
	// Micros is the span's duration in microseconds. It starts at the event's time.
	Micros int64 `json:"micros"`
	Failed bool  `json:"failed"`
	// Attributes are further attributes of a span that is exported at once, and never stored.
	Attributes map[string]string `json:"-"`
}

// Traces is the body of an OTLP/HTTP export request, in its JSON form.
type Traces struct {
	ResourceSpans []any `json:"resourceSpans"`
}

// object is a JSON object.
type object = map[string]any

// Values of OTLP's SpanKind and StatusCode enums.
const (
	spanKindInternal = 1
	statusCodeOK     = 1
	statusCodeError  = 2
)

// EncodeOTLP returns an export request with every event that has a span. version is Ambit's own.
func EncodeOTLP(events []Event, version string) Traces {
	spans := []object{}
	for _, event := range events {
		if event.Span != nil {
			spans = append(spans, encodeSpan(event))
		}
	}
	service := []object{
		stringAttribute("service.name", "ambit"),
		stringAttribute("service.version", version),
	}
	resourceSpans := object{
		"resource":   object{"attributes": service},
		"scopeSpans": []object{{"scope": object{"name": "ambit"}, "spans": spans}},
	}
	return Traces{ResourceSpans: []any{resourceSpans}}
}

func encodeSpan(event Event) object {
	span := event.Span
	startNanos := event.At.UnixNano()
	endNanos := startNanos + span.Micros*int64(time.Microsecond)
	statusCode := statusCodeOK
	if span.Failed {
		statusCode = statusCodeError
	}
	attributes := []object{
		stringAttribute("ambit.adapter", span.Adapter),
		stringAttribute("ambit.actor", event.Actor),
		stringAttribute("ambit.capability", event.Target),
		stringAttribute("ambit.detail", event.Detail),
	}
	for _, key := range slices.Sorted(maps.Keys(span.Attributes)) {
		attributes = append(attributes, stringAttribute(key, span.Attributes[key]))
	}
	return object{
		"traceId":           span.Trace,
		"spanId":            span.ID,
		"parentSpanId":      span.Parent,
		"name":              "ambit." + string(event.Action),
		"kind":              spanKindInternal,
		"startTimeUnixNano": strconv.FormatInt(startNanos, 10),
		"endTimeUnixNano":   strconv.FormatInt(endNanos, 10),
		"status":            object{"code": statusCode},
		"attributes":        attributes,
	}
}

func stringAttribute(key, value string) object {
	return object{"key": key, "value": object{"stringValue": value}}
}
