package llm

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"ambit/core/ledger"

	"github.com/tidwall/gjson"
)

var apiNames = []string{"messages", "chat", "responses"}

// loadEvents returns the events of a streamed reply in one API. Each reply has
// the reasoning "pondered", the text "Hi" and one tool call.
func loadEvents(t *testing.T, apiName string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + apiName + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

// eventStream writes "data:" both with and without a space after it, since servers do either.
func eventStream(events []string) io.Reader {
	return strings.NewReader("data: " + strings.Join(events, "\r\n\r\ndata:"))
}

func newOfflineClient(model, apiName string) *Client {
	return New(nil, "", "", "", model).WithAPI(apiName)
}

func readAll(t *testing.T, client *Client, request Request, events []string) (Reply, Delta) {
	t.Helper()
	var streamed Delta
	reply, err := readEvents(eventStream(events), client.api.newDecoder(), func(delta Delta) {
		streamed.Text += delta.Text
		streamed.Reasoning += delta.Reasoning
	})
	if err != nil {
		t.Fatal(err)
	}
	reply.Role = Assistant
	reply.origin = client.originOf(request)
	return reply, streamed
}

func encode(t *testing.T, client *Client, request Request, messages ...Message) string {
	t.Helper()
	request.Messages = messages
	body, err := json.Marshal(client.api.encode(client, request))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestReasoningGoesBackOnlyWhereItIsValid(t *testing.T) {
	for _, apiName := range apiNames {
		t.Run(apiName, func(t *testing.T) {
			first := newOfflineClient("first", apiName)
			request := Request{System: "Be brief."}
			reply, streamed := readAll(t, first, request, loadEvents(t, apiName))
			if streamed != (Delta{Text: "Hi", Reasoning: "pondered"}) || reply.Text != "Hi" {
				t.Fatalf("streamed %+v, and got %+v", streamed, reply)
			}
			if len(reply.Calls) != 1 || reply.Calls[0].Arguments != `{"a":1}` {
				t.Fatalf("got the calls %+v", reply.Calls)
			}
			reply.Calls[0].Result.Text = "found"
			if body := encode(t, first, request, reply.Message); !strings.Contains(body, "pondered") {
				t.Errorf("the reasoning does not go back to its model: %s", body)
			}
			withTool := Request{System: request.System, Tools: []Tool{{Name: "read"}}}
			others := map[string]string{
				"another model":         encode(t, newOfflineClient("second", apiName), request, reply.Message),
				"another system prompt": encode(t, first, Request{System: "Be long."}, reply.Message),
				"other tools":           encode(t, first, withTool, reply.Message),
			}
			for change, body := range others {
				if strings.Contains(body, "pondered") || !strings.Contains(body, "found") {
					t.Errorf("with %s, the request is %s", change, body)
				}
			}
		})
	}
}

func TestOllamasReasoningGoesBackUnderItsOwnKey(t *testing.T) {
	client := newOfflineClient("qwen3", "chat")
	reply, streamed := readAll(t, client, Request{}, []string{
		`{"choices":[{"delta":{"content":"","reasoning":"hm"}}]}`,
		`{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`,
	})
	body := encode(t, client, Request{}, reply.Message)
	if streamed.Reasoning != "hm" || !strings.Contains(body, `"reasoning":"hm"`) {
		t.Errorf("streamed %+v, and sent %s", streamed, body)
	}
}

func TestAFallbackOnTheServer(t *testing.T) {
	client := newOfflineClient("first", "messages")
	reply, _ := readAll(t, client, Request{}, loadEvents(t, "fallback"))
	wantDeclined := []Attempt{{Model: "first", Tokens: ledger.Tokens{Input: 50, Output: 7}}}
	if reply.AnsweredBy != "second" || reply.Output != 20 || !slices.Equal(reply.Declined, wantDeclined) {
		t.Errorf("got %+v", reply)
	}
	if len(reply.Calls) != 1 || reply.Calls[0].Name != "standing" {
		t.Errorf("got the calls %+v", reply.Calls)
	}
	sent := gjson.Get(encode(t, client, Request{}, reply.Message), "messages.0.content.#.type").Raw
	if want := `["text","fallback","thinking","tool_use"]`; sent != want {
		t.Errorf("the blocks go back as %s, want %s", sent, want)
	}
}

func TestAnErrorInAStreamKeepsItsMeaning(t *testing.T) {
	tests := []struct {
		event                 string
		status                int
		isPassing, isOverflow bool
	}{
		{`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, 503, true, false},
		{`{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long"}}`, 400, false, true},
		{`{"type":"error","error":{"type":"authentication_error","message":"no"}}`, 401, false, false},
		{`{"type":"error","code":"context_length_exceeded","message":"long"}`, 400, false, true},
		{`{"type":"error","code":"insufficient_quota","message":"pay"}`, 402, false, false},
		{`{"response":{"error":{"code":"rate_limit_exceeded","message":"wait"}}}`, 429, true, false},
		{`{"response":{"error":{"code":"invalid_prompt","message":"no"}}}`, 400, false, false},
		{`{"error":{"code":500,"type":"server_error","message":"Context size has been exceeded."}}`, 500, false, true},
		{`{"error":{"code":502,"message":"The provider is down"}}`, 502, true, false},
		{`{"error":{"message":"oops"}}`, 503, true, false},
	}
	for _, test := range tests {
		_, err := readEvents(eventStream([]string{test.event}), chatAPI.newDecoder(), func(Delta) {})
		got, isError := errors.AsType[*Error](err)
		if !isError || got.Status != test.status || got.IsPassing() != test.isPassing {
			t.Errorf("%s: got %+v", test.event, got)
		} else if got.IsOverflow() != test.isOverflow {
			t.Errorf("%s: IsOverflow is %t", test.event, got.IsOverflow())
		}
	}
}

func TestAPictureIsSentInEachFormat(t *testing.T) {
	wanted := map[string]string{
		"messages":  `"source":{"data":"cG5n","media_type":"image/png","type":"base64"}`,
		"chat":      `"image_url":{"url":"data:image/png;base64,cG5n"}`,
		"responses": `"image_url":"data:image/png;base64,cG5n"`,
	}
	message := Message{Role: User, Text: "Look.", Images: []Image{{MediaType: "image/png", Data: []byte("png")}}}
	for apiName, want := range wanted {
		if body := encode(t, newOfflineClient("model", apiName), Request{}, message); !strings.Contains(body, want) {
			t.Errorf("%s: got %s", apiName, body)
		}
	}
}

func TestAStreamThatBreaksOffIsNoReply(t *testing.T) {
	for _, apiName := range apiNames {
		t.Run(apiName, func(t *testing.T) {
			events := loadEvents(t, apiName)
			withoutLast := eventStream(events[:len(events)-1])
			if reply, err := readEvents(withoutLast, apiNamed(apiName).newDecoder(), func(Delta) {}); err == nil {
				t.Errorf("got %+v", reply)
			}
		})
	}
}
