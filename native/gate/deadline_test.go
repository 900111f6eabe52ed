package gate

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"ambit/native/discover"
	"ambit/readers/doc"
	"ambit/readers/load"
)

func answerTo(t *testing.T, payload io.Reader, deadline time.Duration) string {
	t.Helper()
	m := discover.Machine()
	m.Home = t.TempDir()
	m.Env = nil
	var answer bytes.Buffer
	Hooks{Loader: load.New(), Machine: m, In: payload, Out: &answer, Warn: func(string) {}, Deadline: deadline}.Gate()
	return answer.String()
}

func TestTheGateAsksAtItsDeadline(t *testing.T) {
	neverEnds, writer := io.Pipe()
	defer writer.Close()
	answer := answerTo(t, neverEnds, time.Millisecond)
	if !strings.Contains(answer, `"ask"`) || !strings.Contains(answer, "reached its limit of 1ms") {
		t.Errorf("the gate answers %q", answer)
	}
}

func TestTheGateAsksAboutAPayloadThatIsTooLarge(t *testing.T) {
	payload := `{"tool_name": "Bash", "tool_input": {"command": "git push # ` + strings.Repeat("x", doc.MaxSize) + `"}}`
	answer := answerTo(t, strings.NewReader(payload), time.Hour)
	if !strings.Contains(answer, `"ask"`) || !strings.Contains(answer, "reads no more than") {
		t.Errorf("the gate answers %q", answer)
	}
}
