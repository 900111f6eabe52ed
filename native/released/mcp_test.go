package released_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// mcpClient is a conversation with "ambit mcp" over stdio.
type mcpClient struct {
	t        *testing.T
	requests io.Writer
	replies  *bufio.Reader
	lastID   int
	// greeting is the result of "initialize".
	greeting any
}

func (m *machine) startMCP(flags ...string) *mcpClient {
	command := m.command(m.program, append([]string{"mcp"}, flags...)...)
	requests, err := command.StdinPipe()
	must(m.t, err)
	replies, err := command.StdoutPipe()
	must(m.t, err)
	must(m.t, command.Start())
	m.t.Cleanup(func() {
		must(m.t, requests.Close())
		must(m.t, command.Wait())
	})
	client := &mcpClient{t: m.t, requests: requests, replies: bufio.NewReader(replies)}
	client.greeting = client.request("initialize",
		`{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	_, err = fmt.Fprintln(requests, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
	must(m.t, err)
	return client
}

// request returns a method's result, or nil if the server answers with an error of the protocol.
func (c *mcpClient) request(method, params string) map[string]any {
	c.t.Helper()
	c.lastID++
	_, err := fmt.Fprintf(c.requests, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\n",
		c.lastID, method, params)
	must(c.t, err)
	for {
		line, err := c.replies.ReadBytes('\n')
		must(c.t, err)
		var reply struct {
			ID     int
			Result map[string]any
		}
		must(c.t, json.Unmarshal(line, &reply))
		if reply.ID == c.lastID {
			return reply.Result
		}
	}
}

func (c *mcpClient) call(tool, arguments string) map[string]any {
	c.t.Helper()
	return c.request("tools/call", fmt.Sprintf(`{"name": %q, "arguments": %s}`, tool, arguments))
}

type pinnedTool struct {
	Name string
	// Arguments has the JSON type of each.
	Arguments   map[string]string
	Required    []string
	Annotations map[string]any
}

type listedTool struct {
	Name        string
	Annotations map[string]any
	InputSchema struct {
		Required   []string
		Properties map[string]struct {
			Type string
			Enum []string
		}
	}
}

func pinnedTools(t *testing.T, profile string) []pinnedTool {
	var tools []pinnedTool
	for line := range strings.Lines(readFile(t, "testdata/mcp-"+profile+".jsonl")) {
		var tool pinnedTool
		must(t, json.Unmarshal([]byte(line), &tool))
		tools = append(tools, tool)
	}
	return tools
}

func (c *mcpClient) listTools() map[string]listedTool {
	encoded, err := json.Marshal(c.request("tools/list", "{}")["tools"])
	must(c.t, err)
	var tools []listedTool
	must(c.t, json.Unmarshal(encoded, &tools))
	byName := map[string]listedTool{}
	for _, tool := range tools {
		byName[tool.Name] = tool
	}
	return byName
}

// vocabularies are the arguments that took only certain words. No schema had an enum, and only these may gain one.
var vocabularies = map[string][]string{
	"ambit_usage by":        {"day", "model", "project", "session", "runtime", "window"},
	"ambit_work_event kind": {"tool", "failure", "wait", "spend"},
}

func TestEveryToolIsListedAsItWas(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for profile, flags := range map[string][]string{"agent": nil, "full": {"--profile", "full"}} {
		listed := m.startMCP(flags...).listTools()
		for _, pinned := range pinnedTools(t, profile) {
			tool, found := listed[pinned.Name]
			if !found {
				t.Errorf("the profile %s no longer lists %s", profile, pinned.Name)
				continue
			}
			compareArguments(t, pinned, tool)
			for hint, value := range pinned.Annotations {
				if tool.Annotations[hint] != value {
					t.Errorf("%s: %s was %v, and is %v", pinned.Name, hint, value, tool.Annotations[hint])
				}
			}
		}
	}
}

func compareArguments(t *testing.T, pinned pinnedTool, tool listedTool) {
	for _, name := range tool.InputSchema.Required {
		if !slices.Contains(pinned.Required, name) {
			t.Errorf("%s now requires %s", pinned.Name, name)
		}
	}
	for name, kind := range pinned.Arguments {
		argument := tool.InputSchema.Properties[name]
		if argument.Type != kind {
			t.Errorf("%s: %s had the type %q, and has %q", pinned.Name, name, kind, argument.Type)
		}
		if argument.Enum == nil {
			continue
		}
		words := vocabularies[pinned.Name+" "+name]
		lacksWord := slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(argument.Enum, word) })
		if words == nil || lacksWord {
			t.Errorf("%s: %s now takes only %q", pinned.Name, name, argument.Enum)
		}
	}
}

// toolCall is a call that succeeds, the name of its result's shape, and any "path word" pairs that the result has.
type toolCall struct {
	tool, arguments, shape string
	words                  []string
}

func answers(tool, arguments, shape string, words ...string) toolCall {
	return toolCall{"ambit_" + tool, arguments, shape, words}
}

func (c *mcpClient) expectAnswers(calls ...toolCall) {
	c.t.Helper()
	shapes := pinnedShapes(c.t)
	for _, call := range calls {
		label := call.tool + " " + call.arguments
		result := c.call(call.tool, call.arguments)
		text := valueAt(result, "content.type=text.text")
		if result["isError"] == true || text == "" {
			c.t.Errorf("%s gives %v", label, result)
			continue
		}
		expect(c.t, label, result["structuredContent"], shapes[call.shape], call.words...)
		// A client that knows no structured content reads the same JSON as text. The briefing's text is prose.
		if call.tool != "ambit_briefing" {
			expect(c.t, label+" as text", decode(c.t, text), shapes[call.shape], call.words...)
		}
	}
}

// The profile "agent" lists ten tools, and answers for all.
func TestToolsAnswerForTheSample(t *testing.T) {
	t.Parallel()
	newMachine(t).startMCP("--demo").expectAnswers(
		answers("briefing", `{}`, "briefing", "sample true"),
		answers("can", `{"capability": "shell-execution"}`, "ambit_can"),
		answers("next", `{}`, "next"),
		answers("goal", `{"goal": "take payments"}`, "ambit_goal", "matches.id combo:payments"),
		answers("plan", `{"capability": "hosting"}`, "goal"),
		answers("impact", `{"id": "mcp:playwright"}`, "impact", "stops.id combo:browser-automation"),
		answers("proposals", `{}`, "proposals"),
		answers("status", `{}`, "status"),
		answers("setup", `{}`, "setup"),
		answers("graph", `{}`, "graph"),
		answers("combos", `{}`, "graph combos"),
		answers("fragility", `{}`, "graph fragility"),
		answers("credentials", `{}`, "credentials"),
		answers("history", `{"since": "2020-01-01", "until": "2999-01-01"}`, "history"),
		answers("weigh", `{}`, "weigh"),
		answers("authority", `{"capability": "shell-execution"}`, "authority"),
		answers("permissions", `{}`, "permissions"),
		answers("usage", `{"since": "7d", "by": "model"}`, "usage", "by model"),
		answers("work", `{"since": "7d"}`, "work"),
		answers("attention", `{"since": "7d"}`, "attention"),
		answers("opportunities", `{}`, "opportunities"),
		answers("roi", `{}`, "roi"),
		answers("budget", `{}`, "budget"),
		answers("audit", `{}`, "audit"),
	)
}

const notesServer = `{"mcpServers": {"notes": {"command": "fake", "args": ["server"]}}}` + "\n"

func TestToolsRecordWhatTheyAreTold(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".cursor/mcp.json", notesServer)
	m.ambit("authority", "grant", "shell-execution", "confirm")
	m.ambit("authority", "grant", "shell-execution", "autonomous", "--scope", "staging")
	m.ambit("budget", "set", "shell-execution", "--amount", "5")
	client := m.startMCP("--profile", "full")
	run := valueAt(client.call("ambit_run_begin", `{"runtime": "mine"}`), "structuredContent.run")
	inRun := func(arguments string) string { return fmt.Sprintf(`{"run": %q, %s}`, run, arguments) }
	client.expectAnswers(
		answers("can", `{"capability": "shell-execution", "target": "staging"}`, "ambit_can",
			"answer yes", "decision ALLOW"),
		answers("can", `{"capability": "shell-execution"}`, "ambit_can", "answer ask", "decision CONFIRM"),
		answers("can", `{"capability": "payments", "action": "issue_refund"}`, "ambit_can",
			"answer no", "decision DENY", "ground missing", "id act:payments/issue_refund"),
		answers("can", `{"capability": "shell-execution", "spend": 6}`, "ambit_can", "ground budget"),
		answers("can", `{"capability": "Bash"}`, "ambit_can", "capability combo:shell-execution"),
		answers("verify", `{"id": "mcp:notes"}`, "verify", "checks.outcome passed"),
		answers("weigh", `{"server": "notes"}`, "weigh"),
		answers("record_failure", `{"message": "429 Too Many Requests"}`, "ambit_record_failure", "class rate-limit"),
		answers("record_failure", `{"message": "401 Unauthorized"}`, "ambit_record_failure", "class credential"),
		answers("record_failure", `{"message": "timed out"}`, "ambit_record_failure", "class timeout"),
		answers("record_failure", `{"message": "ECONNREFUSED"}`, "ambit_record_failure", "class network"),
		answers("record_failure", `{"message": "permission denied"}`, "ambit_record_failure", "class refused"),
		answers("record_failure", `{"tool": "Bash", "message": "command not found"}`, "ambit_record_failure",
			"class missing"),
		answers("record_failure", `{"capability": "payments"}`, "ambit_record_failure",
			"class other", "capability combo:payments"),
		answers("propose", `{"capability": "browser-automation", "option": 1, "purpose": "checkout"}`, "propose",
			"id p1", "state waiting", "purpose checkout"),
		answers("proposals", `{"id": "p1"}`, "proposals", "proposals.id p1"),
		answers("run_begin", `{}`, "ambit_run"),
		answers("work_event", inRun(`"kind": "tool", "tool": "grep"`), "ambit_run"),
		answers("work_event", inRun(`"kind": "failure", "tool": "grep"`), "ambit_run"),
		answers("work_event", inRun(`"kind": "wait", "seconds": 42`), "ambit_run"),
		answers("work_event", inRun(`"kind": "spend", "capability": "shell-execution", "spend": 1.25`), "ambit_run"),
		answers("run_end", fmt.Sprintf(`{"run": %q}`, run), "ambit_run", "run "+run),
		answers("work", `{}`, "work", "runs.runtime mine", "tools.name=grep.tool_runs 2", "failures 1"),
		answers("attention", `{}`, "attention", "interruptions 1"),
		answers("budget", `{}`, "budget", "budgets.spent_usd 1.25"),
		answers("audit", `{"query": "action:propose"}`, "audit", "events.actor agent", "events.target p1"),
	)
}

func TestToolsForgiveWhatModelsSend(t *testing.T) {
	t.Parallel()
	client := newMachine(t).startMCP("--demo")
	for _, arguments := range []string{`{"limit": 2}`, `{"limit": "2"}`, `{"limit": " 2 "}`, `{"limit": 2.5}`} {
		steps := valuesAt(client.call("ambit_next", arguments), "structuredContent.steps.id")
		if len(steps) != 2 {
			t.Errorf("ambit_next %s gives %q", arguments, steps)
		}
	}
	client.expectAnswers(
		answers("next", `{"limit": null}`, "next"),
		answers("next", `{"limit": ""}`, "next"),
		answers("next", `{"limit": 0}`, "next"),
		answers("next", `{"limit": 1e30}`, "next"),
		answers("next", `null`, "next"),
		answers("can", `{"capability": " payments ", "action": "", "target": 7, "spend": "2.50"}`, "ambit_can"),
		answers("can", `{"capability": "combo:payments", "action": null}`, "ambit_can"),
		answers("can", `{"capability": "payments/issue_refund"}`, "ambit_can", "id act:payments/issue_refund"),
	)
	if result := client.request("tools/call", `{"name": "ambit_status"}`); result["structuredContent"] == nil {
		t.Errorf("a call without arguments gives %v", result)
	}
}

// A model can read a result that is marked isError, and correct its call. An error of the protocol never reaches it.
func TestBadArgumentsAreErrorsOfTheTool(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	client := m.startMCP()
	for _, call := range []string{
		`ambit_can {}`,
		`ambit_can {"capability": " "}`,
		`ambit_can {"capability": true}`,
		`ambit_can {"capability": ["payments"]}`,
		`ambit_can {"capability": "payments", "spend": -1}`,
		`ambit_can {"capability": "payments", "spend": "much"}`,
		`ambit_can {"capability": "payments", "no_such_argument": "x"}`,
		`ambit_can {"capability": "no-such-capability"}`,
		`ambit_impact {"id": "mcp:no-such-server"}`,
		`ambit_proposals {"id": "p9"}`,
		`ambit_record_failure {}`,
		`ambit_usage {"by": "colour"}`,
		`ambit_usage {"since": "no-such-time"}`,
		`ambit_work_event {"run": "mine:1", "kind": "no-such-kind"}`,
		`ambit_run_end {}`,
	} {
		tool, arguments, _ := strings.Cut(call, " ")
		result := client.call(tool, arguments)
		if result["isError"] != true || valueAt(result, "content.text") == "" {
			t.Errorf("%s gives %v", call, result)
		}
	}
	if result := m.startMCP("--demo").call("ambit_propose", `{"capability": "hosting"}`); result["isError"] != true {
		t.Errorf("a proposal for the sample gives %v", result)
	}
}

func TestTheBriefingIsAResource(t *testing.T) {
	t.Parallel()
	const uri = "ambit://briefing"
	client := newMachine(t).startMCP("--demo")
	if valueAt(client.greeting, "serverInfo.name") != "ambit" || valueAt(client.greeting, "instructions") == "" {
		t.Errorf("the server introduces itself as %v", client.greeting)
	}
	listed := client.request("resources/list", "{}")
	if valueAt(listed, "resources.uri="+uri+".name") != "briefing" {
		t.Errorf("the resources are %v", listed)
	}
	read := client.request("resources/read", `{"uri": "`+uri+`"}`)
	if valueAt(read, "contents.uri="+uri+".mimeType=text/plain.text") == "" {
		t.Errorf("reading it gives %v", read)
	}
}
