package ops

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/verify"
)

// NotifyInput is the input of Notify.
type NotifyInput struct {
	// Topic is the whole URL of an ntfy topic.
	Topic string `json:"topic"`
}

// Notified is the answer of Notify.
type Notified struct {
	// Sent are the ids of the proposals.
	Sent []string `json:"sent"`
}

// Notify pushes the waiting proposals to an ntfy topic. It sends only ids and
// titles, since anyone who knows a topic can read it.
var Notify = &Operation[NotifyInput, Notified]{
	Info: Info{Name: "notify", Effect: Contacts, OwnSetupOnly: true},
	Check: func(in NotifyInput) error {
		topic, err := url.Parse(in.Topic)
		if err != nil || !strings.HasPrefix(topic.Scheme, "http") || len(topic.Path) < 2 {
			return errors.New("give the topic's whole URL, such as https://ntfy.example.com/my-topic")
		}
		return nil
	},
	Run: runNotify,
}

func runNotify(ctx context.Context, c *Call, in NotifyInput) (Notified, error) {
	if c.DatabaseErr != nil {
		return Notified{}, c.DatabaseErr
	}
	all, err := c.Proposals()
	if err != nil {
		return Notified{}, err
	}
	notified := Notified{Sent: []string{}}
	var lines []string
	for _, view := range all.Proposals {
		if view.State == proposal.Waiting {
			notified.Sent = append(notified.Sent, view.ID)
			lines = append(lines, view.ID+": "+view.Title)
		}
	}
	if len(lines) == 0 {
		return notified, nil
	}
	title := "Ambit: " + words.Count(len(lines), "proposal") + " waiting"
	return notified, postToTopic(ctx, in.Topic, title, strings.Join(lines, "\n"))
}

func postToTopic(ctx context.Context, topic, title, message string) error {
	const timeout = 15 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, topic, strings.NewReader(message))
	if err != nil {
		return err
	}
	request.Header.Set("Title", title)
	response, err := verify.NewHTTPClient(nil).Do(request)
	if err != nil {
		return fmt.Errorf("%s cannot be reached: %s", request.URL.Host, verify.DescribeNetworkError(err))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s answers HTTP %d", request.URL.Host, response.StatusCode)
	}
	return nil
}
