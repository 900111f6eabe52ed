package call_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/call"
	"ambit/readers/host"
	"ambit/readers/runtimes"
)

const faultyClaudeConfig = "\uFEFF{\r\n\t\"mcpServers\" :  {\r\n" +
	"\t\t\"linear\": {\"url\": \"https://mcp.linear.app/mcp\"},\r\n" +
	"\t\t\"notes\": {\"command\": \"notes\", \"env\": {\"NOTES_TOKEN\": \"opensesame12345\"}},\r\n" +
	"\t}\r\n}"

func TestAFixKeepsEveryOtherByte(t *testing.T) {
	want := strings.NewReplacer(
		`app/mcp"}`, `app/mcp", "type": "http"}`,
		"opensesame12345", "${NOTES_TOKEN}",
		"}},\r\n", "}}\r\n",
	).Replace(faultyClaudeConfig)
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()
	for name, encode := range map[string]func([]byte) ([]byte, error){
		"UTF-8":  func(data []byte) ([]byte, error) { return data, nil },
		"UTF-16": utf16.Bytes,
	} {
		before, _ := encode([]byte(faultyClaudeConfig))
		after, _ := encode([]byte(want))
		fixed := ask[api.EditedFiles](t, api.AskFix, configs(call.Config{Path: ".mcp.json", Bytes: before}))
		if len(fixed.Files) != 1 || !bytes.Equal(fixed.Files[0].Bytes, after) {
			t.Fatalf("%s: got %+v", name, fixed)
		}
		const step = "The fixed file no longer has the key at .mcp.json:4, " +
			"so first export it as NOTES_TOKEN in your shell's profile."
		const diff = `@@ -3,2 +3,2 @@
-		"linear": {"url": "https://mcp.linear.app/mcp"},
-		"notes": {"command": "notes", "env": {"NOTES_TOKEN": [REDACTED:secret]}},
+		"linear": {"url": "https://mcp.linear.app/mcp", "type": "http"},
+		"notes": {"command": "notes", "env": {"NOTES_TOKEN": "${NOTES_TOKEN}"}}
`
		if fixed.Files[0].Diff != diff || !slices.Equal(fixed.ManualSteps, []string{step}) {
			t.Errorf("%s: the diff is\n%s\nand the steps are %q", name, fixed.Files[0].Diff, fixed.ManualSteps)
		}
	}
}

func TestAFixCanBeLeftOut(t *testing.T) {
	request := configs(call.Config{Text: faultyClaudeConfig, Runtime: "claude-code"})
	for _, problem := range ask[api.Report](t, api.AskReport, request).Problems {
		if problem.Code == setup.SecretWrittenOut {
			request.Skip = append(request.Skip, problem.ID)
		}
	}
	fixed := ask[api.EditedFiles](t, api.AskFix, request)
	text := string(fixed.Files[0].Bytes)
	if !strings.Contains(text, "opensesame12345") || !strings.Contains(text, `"http"`) || len(fixed.ManualSteps) > 0 {
		t.Errorf("got %s, with %q", text, fixed.ManualSteps)
	}
}

func TestPastedTOMLIsFixedAsTOML(t *testing.T) {
	const text = "# Mine.\n[mcp_servers.db]\ncommand = \"db\"\nenv = { PORT = 5432 }  # local\n"
	fixed := ask[api.EditedFiles](t, api.AskFix, configs(call.Config{Text: text})).Files[0]
	if string(fixed.Bytes) != strings.Replace(text, "5432", `"5432"`, 1) || fixed.Base != "config.toml" {
		t.Errorf("got %s:\n%s", fixed.Base, fixed.Bytes)
	}
}

const serversToConvert = `{"mcpServers": {
  "browser": {"command": "npx", "args": ["-y", "@playwright/mcp@1"]},
  "errors": {"url": "https://mcp.sentry.dev/mcp"},
  "notes": {"command": "notes", "env": {"NOTES_TOKEN": "opensesame12345"}}
}}`

// serversOf returns the names of the servers that are on in a config, and the errors in it.
func serversOf(t *testing.T, config call.Config) (names []string, errors []api.QuotedProblem) {
	t.Helper()
	report := ask[api.Report](t, api.AskReport, configs(config))
	for _, entry := range report.Page.Setup.Entries {
		if entry.Kind == node.Server && entry.Enabled {
			names = append(names, entry.Name)
		}
	}
	return names, slices.DeleteFunc(report.Problems, func(problem api.QuotedProblem) bool {
		return problem.Severity == setup.Note || problem.Code == setup.Placeholder
	})
}

func TestServersAreConvertedForEveryRuntime(t *testing.T) {
	for _, system := range []host.OS{host.Linux, host.MacOS, host.Windows} {
		for _, runtime := range runtimes.All(&host.Machine{}) {
			request := configs(call.Config{Text: serversToConvert})
			request.To = runtime.ID
			request.OS = system
			converted := ask[api.EditedFiles](t, api.AskConvert, request)
			if len(converted.Files) != 1 || !converted.Files[0].IsNew {
				t.Fatalf("%s on %s: got %+v", runtime.ID, system, converted)
			}
			file := converted.Files[0]
			names, problems := serversOf(t, call.Config{Path: file.Base, Bytes: file.Bytes, Runtime: runtime.ID})
			if !slices.Equal(names, []string{"browser", "errors", "notes"}) || len(problems) > 0 {
				t.Errorf("%s reads %q with %+v from\n%s", runtime.ID, names, problems, file.Bytes)
			}
			if strings.Contains(file.Diff, "REDACTED") || strings.Contains(file.Diff, "…") {
				t.Errorf("%s: the diff hides what is no secret:\n%s", runtime.ID, file.Diff)
			}
			steps := strings.Join(converted.ManualSteps, " ")
			if bytes.Contains(file.Bytes, []byte("opensesame")) || !strings.Contains(steps, "NOTES_TOKEN") {
				t.Errorf("%s: the key is copied, or no step names it: %s\n%s", runtime.ID, steps, file.Bytes)
			}
		}
	}
}

func TestConvertedServersGoIntoTheRuntimesOwnFile(t *testing.T) {
	const own = "# Mine, with odd   spacing.\r\nmodel = \"gpt-5\"\r\n\r\n" +
		"[mcp_servers.web]\r\ncommand = \"npx\"\r\nargs = [\"-y\", \"@playwright/mcp@1\"]\r\n" +
		"[mcp_servers.errors]\r\ncommand = \"other\"\r\n"
	request := configs(
		call.Config{Path: "mcp.json", Text: serversToConvert},
		call.Config{Path: "config.toml", Text: own},
	)
	request.To = "codex"
	converted := ask[api.EditedFiles](t, api.AskConvert, request)
	const added = "\r\n[mcp_servers.notes]\r\ncommand = \"notes\"\r\nenv_vars = [\"NOTES_TOKEN\"]\r\n"
	if file := converted.Files[0]; file.File != "config.toml" || file.IsNew || string(file.Bytes) != own+added {
		t.Errorf("got %s: %q", file.File, file.Bytes)
	}
	want := []string{
		"errors was left out, because another server has that name at config.toml:7.",
		"Export NOTES_TOKEN with the key in the entry at mcp.json:4. The copies refer to it.",
	}
	if !slices.Equal(converted.ManualSteps, want) {
		t.Errorf("got %q", converted.ManualSteps)
	}
}

func TestServersDoNotGoIntoAFileOfSettings(t *testing.T) {
	settings := call.Config{Path: "settings.json", Text: `{"permissions": {"deny": ["Bash(rm *)"]}}`}
	request := configs(call.Config{Text: codexServers}, settings)
	request.To = "claude-code"
	files := ask[api.EditedFiles](t, api.AskConvert, request).Files
	if len(files) != 1 || files[0].File != "~/.claude.json" {
		t.Errorf("got %+v", files)
	}
}

func TestAServerThatCannotBeConvertedIsNamed(t *testing.T) {
	const text = `{"mcpServers": {
	  "docs": {"command": "docs", "envFile": ".env"},
	  "files": {"command": "files", "args": ["${userHome}/notes"]},
	  "my notes": {"command": "notes"}
	}}`
	off := call.Config{Text: codexServers + "enabled = false\n"}
	request := configs(call.Config{Path: "mcp.json", Text: text}, off)
	request.To = "gemini-cli"
	want := []string{
		`docs at mcp.json:2 cannot be copied, because it takes its variables from "envFile".`,
		`In files, write your home folder in full in place of "~".`,
		`"my notes" was left out, because not every agent takes that name; use letters, digits, "-" and "_".`,
		"pay was left out, because it is off: switched off in its entry.",
	}
	if got := ask[api.EditedFiles](t, api.AskConvert, request).ManualSteps; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAServerThatIsOffByMistakeIsConverted(t *testing.T) {
	const untyped = `{"mcpServers": {"linear": {"url": "https://mcp.linear.app/mcp"}}}`
	for from, to := range map[setup.RuntimeID]setup.RuntimeID{"zed": "zed", "codex": "codex", "claude-code": "cursor"} {
		request := configs(call.Config{Text: untyped, Runtime: from})
		request.To = to
		files := ask[api.EditedFiles](t, api.AskConvert, request).Files
		if len(files) != 1 || !files[0].IsNew || !strings.Contains(files[0].Diff, "linear") {
			t.Errorf("from %s to %s: got %+v", from, to, files)
		}
	}
}

func TestConvertingNamesAFileThatWasNotRead(t *testing.T) {
	request := configs(call.Config{Text: plainServers}, call.Config{Path: "config.toml", Text: "[mcp_servers"})
	request.To = "codex"
	steps := ask[api.EditedFiles](t, api.AskConvert, request).ManualSteps
	if len(steps) != 1 || !strings.HasPrefix(steps[0], "config.toml could not be read") {
		t.Errorf("got %q", steps)
	}
}

func TestAVeryLongLineIsNeitherQuotedNorShownInTheDiff(t *testing.T) {
	history := strings.Repeat("opensesame ", 1000)
	text := `{"mcpServers": {"linear": {"url": "https://mcp.linear.app/mcp"}}, "history": "` + history + `"}`
	request := configs(call.Config{Path: ".claude.json", Text: text})
	lines := ask[api.Report](t, api.AskReport, request).Problems[0].Lines
	fixed := ask[api.EditedFiles](t, api.AskFix, request).Files[0]
	if len(lines) != 1 || lines[0].Text != "(this line is too long to show)" {
		t.Errorf("got %v", lines)
	}
	if !strings.Contains(fixed.Diff, `"type": "http"`) || strings.Contains(fixed.Diff, "opensesame") {
		t.Errorf("got %s", fixed.Diff)
	}
}

func TestTickedServersAreWrittenAsTheCatalogHasThem(t *testing.T) {
	request := call.Request{Ticked: []string{"stripe"}, For: "codex", To: "codex"}
	files := ask[api.EditedFiles](t, api.AskConvert, request).Files
	if len(files) != 1 || string(files[0].Bytes) != "[mcp_servers.stripe]\nurl = \"https://mcp.stripe.com\"\n" {
		t.Errorf("got %+v", files)
	}
}
