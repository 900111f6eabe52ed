package call_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/call"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
)

const (
	plainServers = `{"mcpServers": {"browser": {"command": "npx", "args": ["@playwright/mcp@1"]}}}`
	kiroServers  = `{"mcpServers": {"docs": {"command": "docs", "disabled": false, "autoApprove": []}}}`
	claudeRules  = `{"permissions": {"deny": ["Bash(rm *)"]}}`
	codexServers = "[mcp_servers.pay]\nurl = \"https://mcp.stripe.com\"\n"
)

func TestEachFileHasItsOwnRuntime(t *testing.T) {
	tests := []struct {
		picked setup.RuntimeID
		config call.Config
		want   string
	}{
		{"", call.Config{Path: "mcp.json", Text: plainServers}, "config cursor guess"},
		{"codex", call.Config{Path: "mcp.json", Text: plainServers}, "config cursor guess"},
		{"claude-code", call.Config{Path: "mcp.json", Text: plainServers}, "config cursor guess"},
		{"kiro", call.Config{Path: "mcp.json", Text: plainServers}, "config kiro likely"},
		{"", call.Config{Path: "mcp.json", Text: kiroServers}, "config kiro guess"},
		{"", call.Config{Path: "(2)/mcp.json", Text: kiroServers}, "config kiro guess"},
		{"", call.Config{Path: "mcp.json", Text: plainServers, Runtime: "roo"}, "config roo stated"},
		{"", call.Config{Path: "mcp.json", Text: `{"servers": {"a": {"command": "x"}}}`}, "config vscode content"},
		{"codex", call.Config{Path: ".mcp.json", Text: plainServers}, "config claude-code path"},
		{"", call.Config{Path: "settings.json", Text: plainServers}, "config gemini-cli guess"},
		{"", call.Config{Path: "config.json", Text: plainServers}, "config  "},
		{"cursor", call.Config{Path: "config.toml", Text: codexServers}, "config codex content"},
		{"", call.Config{Text: plainServers}, "config  "},
		{"codex", call.Config{Text: plainServers}, "config  "},
		{"zed", call.Config{Text: plainServers}, "config zed likely"},
		{"", call.Config{Path: "settings.json", Text: claudeRules}, "config claude-code content"},
		{"cursor", call.Config{Path: "settings.json", Text: claudeRules}, "config claude-code guess"},
		{"claude-code", call.Config{Text: claudeRules}, "config claude-code likely"},
		{"claude-code", call.Config{Text: `{"name": "x"}`}, "unread  "},
		{"", call.Config{Path: "CLAUDE.md", Text: "Write short functions."}, "unread  "},
		{"claude-code", call.Config{Path: "settings.json", Text: plainServers}, "config claude-code likely"},
		{"", call.Config{Path: "mcp.json", Text: "{"}, "unread  "},
		{"cursor", call.Config{Path: "vercel.json", Text: "{}"}, "project  "},
		{"cursor", call.Config{Text: `{"dependencies": {}}`}, "project  "},
		{"", call.Config{Path: "ambit.toml", Text: "[provides]"}, "ambit  "},
	}
	for _, test := range tests {
		request := configs(test.config)
		request.For = test.picked
		file := ask[api.Report](t, api.AskReport, request).Files[0]
		if got := fmt.Sprintf("%s %s %s", file.Use, file.Runtime, file.Basis); got != test.want {
			t.Errorf("%+v with %q picked: got %q, want %q", test.config, test.picked, got, test.want)
		}
	}
}

func TestNarrowingTheReportChangesNoFilesRuntime(t *testing.T) {
	request := configs(call.Config{Text: plainServers}, call.Config{Text: kiroServers, Runtime: "kiro"})
	request.In = "kiro"
	report := ask[api.Report](t, api.AskReport, request)
	want := []setup.GivenFile{
		{Name: "(pasted)", Use: setup.AsConfig},
		{Name: "(pasted 2)", Use: setup.AsConfig, Runtime: "kiro", Basis: setup.OwnerStated},
	}
	if !slices.Equal(report.Files, want) || report.Page.Chart.In != "kiro" {
		t.Errorf("got %+v in %q", report.Files, report.Page.Chart.In)
	}
	request.In = "codex"
	if in := ask[api.Report](t, api.AskReport, request).Page.Chart.In; in != "" {
		t.Errorf("the report is narrowed to %q, of which it has no file", in)
	}
}

func TestServersInClaudeCodesSettingsAreNotLoaded(t *testing.T) {
	text := `{"permissions": {"defaultMode": "bypassPermissions"}, ` + strings.TrimPrefix(plainServers, "{")
	for _, config := range []call.Config{{Path: "settings.json", Text: text}, {Text: text}} {
		request := configs(config)
		var codes []setup.ProblemCode
		for _, problem := range ask[api.Report](t, api.AskReport, request).Problems {
			codes = append(codes, problem.Code)
		}
		if !slices.Equal(codes, []setup.ProblemCode{"blanket-mode", setup.ServersMisplaced}) {
			t.Errorf("%q: got %v", config.Path, codes)
		}
		request.To = "claude-code"
		files := ask[api.EditedFiles](t, api.AskConvert, request).Files
		if len(files) != 1 || files[0].File != "~/.claude.json" {
			t.Errorf("%q: the servers go into %+v", config.Path, files)
		}
	}
}

func TestNarrowingTheReportHidesNoProblem(t *testing.T) {
	request := configs(call.Config{Path: ".mcp.json", Text: faultyClaudeConfig}, call.Config{Text: codexServers})
	request.In = "codex"
	if problems := ask[api.Report](t, api.AskReport, request).Problems; len(problems) != 3 {
		t.Errorf("got %+v", problems)
	}
}

func TestASecretThatNoParserHasSeenIsNotQuoted(t *testing.T) {
	const key = "3f9c1b7e-52ad-4c08-9e61-b7d40a8f2c15"
	const inHeader = `{"mcpServers": {"a": {"url": "https://a.example", "headers": {"X-Id": "` + key + `"}}}}`
	entry := func(lines string) string {
		return "{\"mcpServers\": {\"a\": {\"command\": \"curl\", \"args\": [\n" + lines + "\n\"x\"]}}}"
	}
	for secret, config := range map[string]call.Config{
		key:            {Path: ".mcp.json", Text: entry(`// "--api-key", "` + key + `",`)},
		key[:13]:       {Text: "extensions:\n  a:\n    args:\n    - --api-key\n    - " + key + "\n   cmd: x\n"},
		key[:18]:       {Text: "[mcp_servers.a]\nargs = [\"--api-key\",\n  " + key + "]\n"},
		key[:23]:       {Path: ".env", Text: "SUPABASE_SERVICE_ROLE=" + key + "\n"},
		key[9:]:        {Path: ".mcp.json", Text: inHeader},
		"SEKRETpw":     {Text: entry(`"-u", "admin:SEKRETpw" "-s",`)},
		"SEKRETparsed": {Path: ".mcp.json", Text: entry(`"-u", "admin:SEKRETparsed", // Mine.`)},
		"SEKRET123":    {Text: entry(`"--password",` + "\n" + `"it'sSEKRET123" "-s",`)},
		"qu/bk7Z":      {Text: "envs:\n  PEM: |\n    qu/bk7Z+PMGXt/A4veTIn97mU/r1\n   bad: [\n"},
		"k7ZPM":        {Text: "envs:\n  PEM: |\n    k7ZPM==\n   bad: [\n"},
		"sesame":       {Text: entry(`"--password", "sesame" "-s",`)},
	} {
		var lines []api.QuotedLine
		for _, problem := range ask[api.Report](t, api.AskReport, configs(config)).Problems {
			lines = append(lines, problem.Lines...)
		}
		if len(lines) == 0 || strings.Contains(fmt.Sprint(lines), secret) {
			t.Errorf("%s: got %v", secret, lines)
		}
	}
}

func TestABrokenFileIsQuotedAsItIsWhereItHasNoSecret(t *testing.T) {
	lines := []string{
		`{"mcpServers": {"files": {"command": "npx", "disabled": false, "timeout": 3000,`,
		`  "args": ["-y", "@modelcontextprotocol/server-filesystem", "C:\\Users\\ana", "https://a.example/mcp"]`,
		`  "env": {"LOG_LEVEL": "debug"}}}}  // Only for my notes.`,
	}
	report := ask[api.Report](t, api.AskReport, configs(call.Config{Text: strings.Join(lines, "\n")}))
	var got []string
	for _, line := range report.Problems[0].Lines {
		got = append(got, line.Text)
	}
	if !slices.Equal(got, lines) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestJSONThatIsCalledCodexsGetsNoAdviceThatWouldBreakIt(t *testing.T) {
	report := ask[api.Report](t, api.AskReport, configs(call.Config{Text: plainServers, Runtime: "codex"}))
	const want = "Codex keeps its servers in ~/.codex/config.toml and reads none from JSON; " +
		"check which agent this file belongs to"
	if len(report.Problems) != 1 || report.Problems[0].Message != want {
		t.Errorf("got %+v", report.Problems)
	}
}

func TestAProjectsFilesMakeTheAdviceItsOwn(t *testing.T) {
	const stripe = "You take payments with Stripe (%s), and no agent can look one up."
	for want, config := range map[string]call.Config{
		"package.json":     {Path: "package.json", Text: `{"dependencies": {"stripe": "1"}}`},
		"package (1).json": {Path: "package (1).json", Text: `{"devDependencies": {"stripe": "1"}}`},
		"requirements.txt": {Path: "requirements.txt", Text: "flask\r\nstripe==9\r\n"},
		"(pasted 2)":       {Text: "[project]\ndependencies = [\"stripe>=9\"]\n"},
		"Gemfile":          {Path: "Gemfile", Text: "gem 'stripe'\n"},
	} {
		request := configs(call.Config{Text: plainServers, Runtime: "cursor"}, config)
		best := ask[api.Next](t, api.AskNext, request).Steps[0]
		if len(best.Evidence) != 1 || best.Evidence[0].Text != fmt.Sprintf(stripe, want) {
			t.Errorf("%s: the best step is %s, with %+v", want, best.Name, best.Evidence)
		}
	}
}

func TestALockFileIsReadOnlyWithoutItsManifest(t *testing.T) {
	lock := call.Config{Path: "yarn.lock", Text: "stripe@^1:\n"}
	manifest := call.Config{Path: "package.json", Text: "{}"}
	alone := ask[api.Report](t, api.AskReport, configs(lock))
	both := ask[api.Report](t, api.AskReport, configs(lock, manifest))
	if len(alone.Page.Setup.Services) != 1 || len(both.Page.Setup.Services) != 0 || len(both.Problems) != 0 {
		t.Errorf("alone: %+v; with its manifest: %+v", alone.Page.Setup, both.Page.Setup)
	}
}

func TestABrokenProjectFileIsNamedWithItsLine(t *testing.T) {
	report := ask[api.Report](t, api.AskReport, configs(call.Config{Path: "package.json", Text: "{\n\"a\" 1}"}))
	if len(report.Problems) != 1 || report.Problems[0].File != "package.json" || report.Problems[0].Line != 2 {
		t.Errorf("got %+v", report.Problems)
	}
}

func TestWhatARejectedFileHoldsDoesNotCountAsWorking(t *testing.T) {
	withComma := call.Config{Path: ".mcp.json", Text: strings.Replace(plainServers, "}}}", "},}}", 1)}
	repeated := call.Config{Path: ".mcp.json", Text: strings.Replace(plainServers, "}}}", `}}, "a": 1, "a": 2}`, 1)}
	badCodex := call.Config{Path: "config.toml", Text: codexServers + "enabled = \"yes\"\n"}
	tests := []struct {
		request call.Request
		want    string
	}{
		{configs(withComma), "[.mcp.json] [] Tool Protocol, Browser Automation"},
		{configs(withComma, call.Config{Path: "mcp.json", Text: plainServers}), "[.mcp.json] [] "},
		{configs(repeated), "[] [] "},
		{configs(badCodex), "[] [{runtime:codex Codex}] Shell Execution, File Editing"},
	}
	for _, test := range tests {
		rejected := ask[api.Report](t, api.AskReport, test.request).Page.Rejected
		var stops []string
		for _, capability := range rejected.Stops[:min(2, len(rejected.Stops))] {
			stops = append(stops, capability.Name)
		}
		got := fmt.Sprintf("%v %v %s", rejected.Files, rejected.Runtimes, strings.Join(stops, ", "))
		if got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestAProblemHasItsLinesWithoutTheirSecrets(t *testing.T) {
	const text = `{"mcpServers": {
  "notes": {
    "args": ["--api-key",
      "opensesame1",
      "postgres://ana:opensesame2@db/shop"],
    "env": {"NOTES_TOKEN":
      "opensesame3", "PASSWORD": "pw4"},
    "command": "notes"
  }
}}`
	const want = `3     "args": ["--api-key",
4       "[REDACTED:secret]",
5       "postgres://ana:[REDACTED:password]@db/shop"],
6     "env": {"NOTES_TOKEN":
7       "[REDACTED:secret]", "PASSWORD": [REDACTED:password]},
`
	broken := strings.Replace(text, `shop"],`, `shop"]`, 1)
	for _, pasted := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), broken} {
		request := configs(call.Config{Text: pasted, Runtime: "cursor"})
		if reply := string(replyTo(t, api.AskReport, request)); strings.Contains(reply, "opensesame") ||
			strings.Contains(reply, "pw4") {
			t.Errorf("a secret is in the report of\n%s", pasted)
		}
		if pasted == broken {
			continue
		}
		var got strings.Builder
		for _, line := range ask[api.Report](t, api.AskReport, request).Problems[0].Lines {
			fmt.Fprintln(&got, line.Number, line.Text)
		}
		if got.String() != want {
			t.Errorf("got\n%s", &got)
		}
	}
}

// variantsAroundSecrets returns a text, and for each line with a planted secret the text with a mistake after it.
func variantsAroundSecrets(text string) []string {
	variants := []string{text}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.Contains(line, "PLANTED") {
			variants = append(variants, strings.Join(slices.Insert(slices.Clone(lines), i+1, `: ] "`), "\n"))
		}
	}
	return variants
}

func TestNoPlantedSecretIsQuoted(t *testing.T) {
	homes, err := fixture.All(os.DirFS("../../testdata/homes"))
	if err != nil {
		t.Fatal(err)
	}
	var files []load.Given
	for _, home := range homes {
		files = append(files, home.Files...)
	}
	maskedLines := 0
	for _, file := range files {
		if !strings.Contains(string(file.Data), "PLANTED") {
			continue
		}
		for _, text := range variantsAroundSecrets(string(file.Data)) {
			request := configs(call.Config{Path: path.Base(file.Path), Text: text})
			quoted := fmt.Sprint(ask[api.Report](t, api.AskReport, request).Problems)
			maskedLines += strings.Count(quoted, "REDACTED")
			if strings.Contains(quoted, "PLANTED") {
				t.Errorf("%s: %s", file.Path, quoted)
			}
		}
	}
	if maskedLines < 100 {
		t.Errorf("only %d lines with a secret were quoted", maskedLines)
	}
}

func TestASnippetForWindowsNamesItsFileAsWindowsDoes(t *testing.T) {
	for runtime, want := range map[setup.RuntimeID]string{
		"claude-desktop": `%APPDATA%\Claude\claude_desktop_config.json`,
		"cursor":         `%USERPROFILE%\.cursor\mcp.json`,
	} {
		request := configs(call.Config{Text: plainServers, Runtime: runtime})
		request.OS = host.Windows
		request.About = "payments"
		reply := string(replyTo(t, api.AskGoal, request))
		if !strings.Contains(reply, fmt.Sprintf(`"file": %q`, want)) || strings.Contains(reply, "~/") {
			t.Errorf("%s: got %s", runtime, reply)
		}
	}
}
