package released_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// wasmCall is a request, the name of its reply's shape, and any "path word" pairs that the reply has.
type wasmCall struct {
	request, shape string
	words          []string
}

func replies(request, shape string, words ...string) wasmCall { return wasmCall{request, shape, words} }

func wasmCalls() []wasmCall {
	const config = `{"mcpServers": {"notes": {"command": "notes"}}}`
	text := fmt.Sprintf(`"text": %q`, config)
	bytes := fmt.Sprintf(`"bytes": %q`, base64.StdEncoding.EncodeToString([]byte(config)))
	const goal = `"ask": "goal", "about": "browser-automation", "home": "/home/ana"`
	return []wasmCall{
		replies(`{"ask": "readout", "demo": true}`, "ambit", "sample true"),
		replies(`{"ask": "status", "demo": true}`, "status"),
		replies(`{"ask": "setup", "demo": true}`, "setup"),
		replies(`{"ask": "next", "demo": true}`, "next"),
		replies(`{"ask": "goal", "demo": true, "about": "launch my saas"}`, "goal"),
		replies(`{"ask": "impact", "demo": true, "about": "mcp:playwright"}`, "impact",
			"stops.id combo:browser-automation"),
		replies(`{"ask": "graph", "demo": true}`, "graph"),
		replies(`{"ask": "combos", "demo": true}`, "graph combos"),
		replies(`{"ask": "fragility", "demo": true}`, "graph fragility"),
		replies(`{"ask": "credentials", "demo": true}`, "credentials"),
		replies(`{"ask": "page", "demo": true}`, "page"),

		replies(`{"ask": "page", "configs": [{`+text+`}]}`, "page", "setup.entries.id mcp:notes"),
		replies(`{"ask": "setup", "configs": [{`+bytes+`}]}`, "setup", "entries.id mcp:notes"),
		replies(`{"ask": "setup", "configs": [{`+text+`, "path": "/a/.cursor/mcp.json"}]}`, "setup",
			"runtimes.id cursor"),
		replies(`{"ask": "setup", "configs": [{`+text+`, "runtime": "kiro"}]}`, "setup", "runtimes.id kiro"),
		replies(`{"ask": "setup", "configs": [{`+text+`}], "for": "windsurf"}`, "setup", "runtimes.id windsurf"),
		replies(`{"ask": "setup", "configs": [{`+text+`, "path": "/a/.cursor/mcp.json"}], "home": "/a"}`, "setup",
			"entries.id=mcp:notes.declared.scope user"),
		replies(`{"ask": "setup", "configs": [{`+text+`, "path": "/a/.cursor/mcp.json"}], "home": "/b"}`, "setup",
			"entries.id=mcp:notes.declared.scope project"),
		replies(`{"ask": "setup", "ticked": ["playwright"]}`, "setup", "entries.id mcp:playwright"),
		replies(`{`+goal+`, "for": "claude-desktop", "os": "darwin"}`, "goal",
			"steps.ways.file ~/Library/Application Support/Claude/claude_desktop_config.json"),
		replies(`{`+goal+`, "for": "codex", "os": "linux", "env": {"CODEX_HOME": "/home/ana/moved"}}`, "goal",
			"steps.ways.file /home/ana/moved/config.toml"),
		replies(`{"ask": "status", "no_such_field": 1}`, "status"),

		replies(`{"ask": "no-such-question"}`, "error"),
		replies(`{"ask": "impact", "about": "mcp:no-such-server"}`, "error"),
		replies(`{"ask": "setup", "for": "no-such-runtime"}`, "error"),
		replies(`{"ask": "setup", "ticked": ["no-such-server"]}`, "error"),
		replies(`not JSON`, "error"),
	}
}

func TestTheWasmAnswersEveryRequest(t *testing.T) {
	t.Parallel()
	calls := wasmCalls()
	requests := []string{`{"ask": "next", "demo": true, "limit": 2}`}
	for _, call := range calls {
		requests = append(requests, call.request)
	}
	answers := callWasm(t, requests)
	if steps := valuesAt(decode(t, answers[0]), "steps.id"); len(steps) != 2 {
		t.Errorf("%s gives %q", requests[0], steps)
	}
	shapes := pinnedShapes(t)
	shapes["error"] = shape{".error": {kind: "string"}}
	for i, call := range calls {
		expect(t, call.request, decode(t, answers[i+1]), shapes[call.shape], call.words...)
	}
}

func callWasm(t *testing.T, requests []string) []string {
	module := filepath.Join(t.TempDir(), "ambit.wasm")
	must(t, watchSources())
	must(t, goBuild(module, []string{"GOOS=js", "GOARCH=wasm"}, "./wasm"))
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	support := filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm", "wasm_exec.js")
	node := exec.Command("node", "testdata/call-wasm.cjs", support, module)
	node.Stdin = strings.NewReader(strings.Join(requests, "\n"))
	printed, err := node.Output()
	must(t, err)
	var answers []string
	must(t, json.Unmarshal(printed, &answers))
	return answers
}
