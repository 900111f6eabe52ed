package runtimes

import (
	"testing"

	"ambit/readers/host"
	"ambit/readers/logs"
)

func FuzzNoLogCountsBelowZero(f *testing.F) {
	for _, seed := range []string{
		`{"type":"assistant","message":{"id":"m","usage":{"input_tokens":3,"iterations":[{"type":"advisor_message"}]},
			"content":[{"type":"tool_use","id":"t"}]}}`,
		`{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":5},
			"total_token_usage":{"input_tokens":5,"cached_input_tokens":2}}}}`,
		`{"id":"a","type":"gemini","tokens":{"input":4,"cached":1,"output":2},"toolCalls":[{"id":"c","name":"n"}]}`,
		`{"id":"a","role":"assistant","tokens":{"input":4,"cache":{"read":1}}}`,
		`{"id":"t","messages":[{"role":"assistant","usage":{"inputTokens":1}}],
			"usageLedger":{"events":[{"tokens":{"input":1}}]}}`,
		`{"uuid":"a","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response",
			"input_token_count":4,"cached_content_token_count":1,"thoughts_token_count":2,"total_token_count":6}}}`,
	} {
		f.Add([]byte(seed))
	}
	formats := All(&host.Machine{}).LogFormats()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range formats {
			reader := logs.Reader{Format: format}
			reader.Line(data)
			reader.Document(data)
			for _, got := range reader.Responses {
				if min(got.Input, got.Output, got.CacheRead, got.CacheWrite, got.Reasoning, got.LongWrite) < 0 {
					t.Fatalf("%s counts %+v", format.Runtime, got.Tokens)
				}
			}
		}
	})
}
