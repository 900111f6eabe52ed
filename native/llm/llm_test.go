package llm

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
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

// encodeFollowUp returns the request that a client would send once the reply's call has the result "found".
func encodeFollowUp(t *testing.T, client *Client, reply Reply) string {
	t.Helper()
	turn := Turn{Reply: reply, Results: []ToolResult{{Text: "found"}}}
	body, err := json.Marshal(client.api.encode(client, Request{Turns: []Turn{turn}}))
	if err != nil || !strings.Contains(string(body), "found") {
		t.Fatalf("the result is not sent to %s: %s, %v", client.model, body, err)
	}
	return string(body)
}

func TestReasoningGoesBackOnlyToItsModel(t *testing.T) {
	for _, apiName := range apiNames {
		t.Run(apiName, func(t *testing.T) {
			first := newOfflineClient("first", apiName)
			second := newOfflineClient("second", apiName)
			streamed := ""
			onText := func(text string) { streamed += text }
			reply, err := readEvents(eventStream(loadEvents(t, apiName)), first.api.newDecoder(), onText)
			if err != nil || streamed != "Hi" || reply.Text != "Hi" {
				t.Fatalf("streamed %q, and got %+v, %v", streamed, reply, err)
			}
			if len(reply.Calls) != 1 || string(reply.Calls[0].Arguments) != `{"a":1}` {
				t.Fatalf("got the calls %+v", reply.Calls)
			}
			reply.author = first.author()
			if body := encodeFollowUp(t, first, reply); !strings.Contains(body, "pondered") {
				t.Errorf("the reasoning does not go back to its model: %s", body)
			}
			if body := encodeFollowUp(t, second, reply); strings.Contains(body, "pondered") {
				t.Errorf("the reasoning goes to another model: %s", body)
			}
		})
	}
}

func TestAStreamThatBreaksOffIsNoReply(t *testing.T) {
	for _, apiName := range apiNames {
		t.Run(apiName, func(t *testing.T) {
			events := loadEvents(t, apiName)
			withoutLast := eventStream(events[:len(events)-1])
			if reply, err := readEvents(withoutLast, apiNamed(apiName).newDecoder(), func(string) {}); err == nil {
				t.Errorf("got %+v", reply)
			}
		})
	}
}
