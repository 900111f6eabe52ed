package gate

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"ambit/native/discover"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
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

func TestEveryRuntimeWaitsLongerThanTheGateTakes(t *testing.T) {
	timeoutField := regexp.MustCompile(`"timeout\w*": (\d+)`)
	for _, runtime := range runtimes.All(&host.Machine{}) {
		if runtime.Hooks == nil || runtime.Hooks.Entry == nil {
			continue
		}
		entry := runtime.Hooks.Entry(runtimes.HookCommand{Program: "ambit", Arguments: "gate"}, "").JSON()
		// A timeout in milliseconds has three more zeros.
		seconds := strings.TrimSuffix(timeoutField.FindStringSubmatch(entry)[1], "000")
		timeout, err := time.ParseDuration(seconds + "s")
		must(t, err)
		if deadline := deadlineFor(runtime); deadline >= timeout || deadline <= lockTimeout {
			t.Errorf("%s waits %s, and the gate takes up to %s", runtime.ID, timeout, deadline)
		}
	}
}
