package call_test

import (
	"encoding/json"
	"testing"

	"ambit/core/api"
	"ambit/readers/call"
	"ambit/readers/load"
)

var loader = load.New()

// ask returns the reply to a request about a topic, as the page gets it.
func ask[Answer any](t *testing.T, topic api.Topic, request call.Request) Answer {
	t.Helper()
	var answer Answer
	reply := replyTo(t, topic, request)
	var failure call.Failure
	if err := json.Unmarshal(reply, &failure); err != nil || failure.Error != "" {
		t.Fatalf("%s: %v %s", topic, err, failure.Error)
	}
	if err := json.Unmarshal(reply, &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func replyTo(t *testing.T, topic api.Topic, request call.Request) []byte {
	t.Helper()
	request.Ask = topic
	data, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	return call.Answer(loader, data)
}

func configs(list ...call.Config) call.Request { return call.Request{Configs: list} }
