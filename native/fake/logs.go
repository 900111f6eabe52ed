package fake

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ambit/core/ledger"
)

// LogTotals is what a reader should find in generated logs, with each response and call counted once.
type LogTotals struct {
	ledger.Tokens
	Responses int
	Calls     int
	Failures  int
}

// PrivateMarker is a word in every prompt, command and result of the generated logs. A test looks for it
// to show that no such text is stored.
const PrivateMarker = "wombat-marmalade"

// WriteClaudeLogs writes at least size bytes of Claude Code's logs under home, from a time on. The same
// seed gives the same logs. They hold what a reader could count twice or wrongly: streamed copies
// of a response, forked sessions, subagents that replay their parent's last response, and failed requests.
func WriteClaudeLogs(home string, seed uint64, size int, start time.Time) (LogTotals, error) {
	const fillerLine = PrivateMarker + ` func main() { fmt.Println(\"héllo\", max_tokens) }\n\tand some more of a file;`
	writer := logWriter{
		home:   home,
		random: rand.New(rand.NewPCG(seed, 0)),
		filler: strings.Repeat(fillerLine, 1000),
		now:    start.UTC(),
	}
	for number := 0; writer.bytesWritten < size; number++ {
		if err := writer.writeSession(number); err != nil {
			return writer.totals, err
		}
	}
	return writer.totals, nil
}

// logWriter generates Claude Code's logs, one file at a time.
type logWriter struct {
	home   string
	random *rand.Rand
	// filler is the text from which prompts and results are cut. It is already escaped for JSON.
	filler       string
	totals       LogTotals
	bytesWritten int

	now          time.Time
	session      string
	project      string
	inSubagent   bool
	lastResponse loggedResponse
	// lines is the file that is being generated.
	lines []byte
}

type loggedResponse struct {
	id        string
	requestID string
	model     string
	tokens    ledger.Tokens
}

// writeSession writes a session's log. Some sessions, chosen by number, also get a subagent or a fork.
func (w *logWriter) writeSession(number int) error {
	const (
		projectCount  = 12
		subagentEvery = 3
		forkEvery     = 5
	)
	w.session = w.randomUUID()
	w.project = fmt.Sprint("/home/dev/app", w.random.IntN(projectCount))
	w.addTurns(5 + w.random.IntN(120))
	parentLines := w.lines
	if err := w.saveFile(w.session); err != nil {
		return err
	}
	if number%subagentEvery == 0 {
		if err := w.writeSubagent(); err != nil {
			return err
		}
	}
	if number%forkEvery == 0 {
		return w.writeFork(parentLines)
	}
	return nil
}

// writeSubagent writes a log that starts by replaying the session's last response under a new request id.
func (w *logWriter) writeSubagent() error {
	w.inSubagent = true
	replayed := w.lastResponse
	replayed.requestID = w.randomUUID()
	w.addResponse(replayed, textBlock("replayed"))
	w.addTurns(1 + w.random.IntN(20))
	w.inSubagent = false
	return w.saveFile(w.session + "/subagents/agent-1")
}

// writeFork writes a new session that starts with a copy of every line of the current one.
func (w *logWriter) writeFork(parentLines []byte) error {
	parent := w.session
	w.session = w.randomUUID()
	w.lines = bytes.ReplaceAll(parentLines, []byte(parent), []byte(w.session))
	w.addTurns(1 + w.random.IntN(20))
	return w.saveFile(w.session)
}

// saveFile writes the generated lines to the project's folder, and starts a new file.
func (w *logWriter) saveFile(name string) error {
	path := filepath.Join(w.home, ".claude/projects", strings.ReplaceAll(w.project, "/", "-"), name+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, w.lines, 0o600); err != nil {
		return err
	}
	w.bytesWritten += len(w.lines)
	w.lines = nil
	return nil
}

func (w *logWriter) addTurns(count int) {
	const promptEvery = 10
	for number := range count {
		if number%promptEvery == 0 {
			w.addPromptAndFailedRequest()
		}
		w.addToolTurn()
	}
}

func (w *logWriter) addPromptAndFailedRequest() {
	w.addLine("user", `"message":{"role":"user","content":"`+w.randomText(600)+`"}`)
	w.addResponse(loggedResponse{id: w.randomUUID(), model: "<synthetic>"}, textBlock("API Error"))
}

// addToolTurn adds a response that calls a tool, after up to two partial copies of it, and the result.
func (w *logWriter) addToolTurn() {
	const failEvery = 15
	models := []string{"claude-sonnet-4-5-20250929", "claude-opus-4-5", "claude-haiku-4-5"}
	tools := []string{"Bash", "Read", "Edit", "mcp__github__get_issue"}

	id := w.randomUUID()
	model := w.randomChoice(models)
	failed := w.random.IntN(failEvery) == 0
	response := loggedResponse{id: id, requestID: id, model: model, tokens: w.randomTokens()}

	partial := response
	partial.tokens.Output = 1
	for range w.random.IntN(3) {
		w.addResponse(partial, textBlock(w.randomText(800)))
	}
	const toolUseFormat = `{"type":"tool_use","id":"toolu_%s","name":%q,"input":{%s,"description":"%s"}}`
	tool := w.randomChoice(tools)
	w.addResponse(response, fmt.Sprintf(toolUseFormat, id, tool, w.randomInput(tool), w.randomText(400)))
	w.addToolResult(id, failed)

	w.lastResponse = response
	w.totals.Tokens = w.totals.AddScaled(response.tokens, 1)
	w.totals.Responses++
	w.totals.Calls++
	if failed {
		w.totals.Failures++
	}
}

// randomInput returns the member of a call's input that says what it acts on. Most commands come only once.
func (w *logWriter) randomInput(tool string) string {
	name := fmt.Sprint(PrivateMarker, w.random.IntN(100_000))
	if tool != "Bash" {
		return fmt.Sprintf(`"file_path":"%s/src/%s.ts"`, w.project, name)
	}
	command := w.randomChoice([]string{
		"npm test",
		"go test ./NAME -run TestNAME 2>&1 | tail -20",
		"git add -A && git commit -m 'Fix NAME'",
		"grep -rn NAME src | head",
		"cd packages/NAME && npm run build && rm -rf dist/NAME",
		"python3 - <<'EOF'\nimport json\nprint(json.load(open('NAME.json')))\nEOF",
	})
	return fmt.Sprintf(`"command":%q`, strings.ReplaceAll(command, "NAME", name))
}

func (w *logWriter) addToolResult(id string, failed bool) {
	const largeEvery = 20
	const format = `"message":{"role":"user","content":[` +
		`{"tool_use_id":"toolu_%s","type":"tool_result","content":"%s","is_error":%t}]},` +
		`"toolUseResult":{"stdout":"%s"}`
	result := w.randomText(3000)
	if w.random.IntN(largeEvery) == 0 {
		result = w.randomText(60_000)
	}
	w.addLine("user", fmt.Sprintf(format, id, result, failed, result))
}

func (w *logWriter) addResponse(response loggedResponse, block string) {
	const usageFormat = `{"input_tokens":%d,"cache_creation_input_tokens":%d,` +
		`"cache_read_input_tokens":%d,"output_tokens":%d,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":%d},"service_tier":"standard"}`
	const format = `"message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,` +
		`"content":[%s],"usage":%s},"requestId":"req_%s"`
	tokens := response.tokens
	usage := fmt.Sprintf(usageFormat,
		tokens.Input, tokens.CacheWrite, tokens.CacheRead, tokens.Output, tokens.CacheWrite)
	w.addLine("assistant", fmt.Sprintf(format, response.id, response.model, block, usage, response.requestID))
}

// addLine adds a line with the given JSON members, and those that every line has.
func (w *logWriter) addLine(lineType, members string) {
	const format = `{"parentUuid":%q,"isSidechain":%t,%s,"type":%q,"uuid":%q,"timestamp":%q,` +
		`"userType":"external","cwd":%q,"sessionId":%q,"version":"2.1.358"}` + "\n"
	w.now = w.now.Add(time.Duration(w.random.IntN(8000)) * time.Millisecond)
	timestamp := w.now.Format("2006-01-02T15:04:05.000Z")
	w.lines = fmt.Appendf(w.lines, format,
		w.randomUUID(), w.inSubagent, members, lineType, w.randomUUID(), timestamp, w.project, w.session)
}

func textBlock(text string) string {
	return `{"type":"text","text":"` + text + `"}`
}

func (w *logWriter) randomUUID() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x",
		w.random.Uint32(), w.random.IntN(1<<16), w.random.IntN(1<<12), w.random.IntN(1<<12), w.random.Int64N(1<<48))
}

// randomText returns up to about maxBytes of filler. It ends before a space, and so never inside an escape.
func (w *logWriter) randomText(maxBytes int) string {
	length := w.random.IntN(maxBytes)
	length += strings.IndexByte(w.filler[length:], ' ')
	return w.filler[:length]
}

func (w *logWriter) randomChoice(choices []string) string {
	return choices[w.random.IntN(len(choices))]
}

func (w *logWriter) randomTokens() ledger.Tokens {
	return ledger.Tokens{
		Input:      1 + w.random.Int64N(500),
		Output:     2 + w.random.Int64N(2000),
		CacheRead:  w.random.Int64N(150_000),
		CacheWrite: w.random.Int64N(8000),
	}
}
