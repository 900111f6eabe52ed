package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ambit/core/api"
	"ambit/native/fake"
)

// sessionLog writes the calls of one session of Claude Code's.
type sessionLog struct {
	testHome
	lines []string
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // it gets only strings and times
	return string(text)
}

func (l *sessionLog) add(at time.Time, times int, tool, input string) {
	const format = `{"type": "assistant", "cwd": %s, "timestamp": %s, "message": {"content": [` +
		`{"type": "tool_use", "id": "call%d", "name": %q, "input": %s}]}}`
	for range times {
		l.lines = append(l.lines, fmt.Sprintf(format, jsonOf(l.dir+"/app"), jsonOf(at), len(l.lines), tool, input))
	}
}

func (l *sessionLog) run(times int, command string) {
	l.add(time.Now(), times, "Bash", `{"command": `+jsonOf(command)+`}`)
}

func (l *sessionLog) refuse(command string) {
	l.run(1, command)
	const format = `{"type": "user", "message": {"content": [{"type": "tool_result", "is_error": true, ` +
		`"tool_use_id": "call%d", "content": "The user doesn't want to proceed with this tool use."}]}}`
	l.lines = append(l.lines, fmt.Sprintf(format, len(l.lines)-1))
}

func (h testHome) writeFile(name, text string) {
	must(h.t, os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o700))
	must(h.t, os.WriteFile(filepath.Join(h.dir, name), []byte(text), 0o600))
}

const claudeSettings = ".claude/settings.json"

func (h testHome) readSettings() string {
	text, err := os.ReadFile(filepath.Join(h.dir, claudeSettings))
	must(h.t, err)
	return string(text)
}

func (l *sessionLog) save(name string) {
	l.writeFile(".claude/projects/app/"+name+".jsonl", strings.Join(l.lines, "\n")+"\n")
}

func (h testHome) expectOutput(want string, args ...string) {
	h.t.Helper()
	printed, err := h.command(args...).CombinedOutput()
	if err != nil || !strings.Contains(strings.Join(strings.Fields(string(printed)), " "), want) {
		h.t.Fatalf("%v did not print %q: %v\n%s", args, want, err, printed)
	}
}

func (h testHome) expectSuggestions(want map[string]int) api.Suggestions {
	h.t.Helper()
	var answer api.Suggestions
	printed, err := h.command("permissions", "suggest", "--json").Output()
	must(h.t, err)
	must(h.t, json.Unmarshal(printed, &answer))
	got := map[string]int{}
	for _, suggestion := range answer.Suggestions {
		got[suggestion.Rule] = suggestion.Prompts
	}
	if !maps.Equal(got, want) {
		h.t.Fatalf("it suggests %v, want %v", got, want)
	}
	return answer
}

func TestSuggestionsAreTheNarrowestRules(t *testing.T) {
	t.Parallel()
	log := &sessionLog{testHome: newTestHome(t)}
	log.run(41, "npm test")
	log.run(3, "npm run lint 2>&1 | tail -5")
	log.run(2, "npm run lint -- --fix")
	log.run(4, "go test ./a && go vet ./...")
	log.run(1, "go test ./b -run TestDelete")
	log.run(2, "git commit -m 'Remove the old page'")
	log.run(2, "npx tsc --noEmit")
	log.run(9, "git status")
	log.run(1, "cargo check")
	log.add(time.Now().AddDate(0, 0, -31), 50, "Bash", `{"command": "cargo build"}`)
	log.add(time.Now(), 3, "Edit", `{"file_path": `+jsonOf(log.dir+"/app/src/ui/a.ts")+`}`)
	log.add(time.Now(), 2, "WebFetch", `{"url": "https://docs.test/a?b=c"}`)
	log.add(time.Now(), 2, "mcp__tracker__get_issue", `{}`)
	log.save("one")
	// A fork repeats its parent's calls.
	log.save("fork")
	answer := log.expectSuggestions(map[string]int{
		"Bash(npm test)":             41,
		"Bash(npm run lint *)":       5,
		"Bash(go test *)":            5,
		"Bash(go vet ./...)":         4,
		"Bash(git commit -m *)":      2,
		"Bash(npx tsc --noEmit)":     2,
		"Edit(./src/ui/**)":          3,
		"WebFetch(domain:docs.test)": 2,
		"mcp__tracker__get_issue":    2,
	})
	if answer.Calls != 72 || answer.Prompts != 63 || answer.Saved != 62 {
		t.Errorf("of %d calls, %d ask and %d are saved", answer.Calls, answer.Prompts, answer.Saved)
	}
}

func TestNoSuggestionCoversWhatIsRiskyRefusedOrRestricted(t *testing.T) {
	t.Parallel()
	log := &sessionLog{testHome: newTestHome(t)}
	log.writeFile(claudeSettings, `{"permissions": {"ask": ["Bash(make release)"]}}`)
	log.writeFile(".config/ambit/ambit.toml", "[permissions]\nask = [\"sh(cargo bench*)\", \"sh(cargo * --all*)\"]\n")
	neverOffered := []string{
		"python3 manage.py test", "/usr/bin/node x.js", "bash ./test.sh", "uv run python a.py", "npx -y anything",
		"rm -rf dist", "git push", "git checkout main", "git reset --hard", "docker compose down -v", "npm publish",
		"npm run deploy", "kubectl delete pod a", "sudo make", "curl https://a.test", "docker run img", "$TOOL go",
		"tool --token ghp_0123456789abcdefghijklmnopqrstuvwxyz", "make release", "cargo bench", "make check",
		"pytest && rm -r out", "yarn node a", "rails runner a", "docker container exec a b", "nix develop -c a",
		"kubectl -n prod exec web -- sh", "bun script.ts", "aws s3 mv a b", "rclone sync a b", "twine upload a",
		"vercel --prod", "pulumi up --yes", "gh auth token", "printenv", "htpasswd -b f bob hunter2secret",
		"ngrok config add-authtoken abc", "some-tool connect hunter2secret", "npm run seed",
	}
	for _, command := range neverOffered {
		log.run(5, command)
	}
	log.refuse("make check")
	log.refuse("npm run seed && rm -rf tmp")
	log.add(time.Now(), 5, "mcp__code__python_repl", `{}`)
	log.add(time.Now(), 5, "mcp__files__write_file", `{}`)
	log.add(time.Now(), 5, "Read", `{"file_path": `+jsonOf(log.dir+"/work/a/README.md")+`}`)
	log.add(time.Now(), 5, "mcp__db__execute_sql", `{}`)
	log.add(time.Now(), 5, "mcp__tracker__delete_issue", `{}`)
	log.add(time.Now(), 5, "Read", `{"file_path": `+jsonOf(log.dir+"/.aws/credentials")+`}`)
	log.add(time.Now(), 5, "Edit", `{"file_path": `+jsonOf(log.dir+"/app/.github/workflows/ci.yml")+`}`)

	// A wider rule would cover the refused command, or another subcommand or package.
	log.run(3, "go generate ./a")
	log.run(2, "go generate ./b")
	log.refuse("go generate ./c")
	log.run(2, "npm install left")
	log.run(1, "npm install right")
	log.run(1, "uv pip install a")
	log.run(1, "uv pip install b")
	log.run(2, "cargo build")
	log.run(1, "cargo build --release")
	log.run(2, "terraform -version")
	log.run(1, "terraform -help")
	log.save("one")
	log.expectSuggestions(map[string]int{
		"Bash(go generate ./a)":    3,
		"Bash(go generate ./b)":    2,
		"Bash(npm install left)":   2,
		"Bash(cargo build)":        2,
		"Bash(terraform -version)": 2,
	})
}

const oneOffRules = `{
  "permissions": {
    "allow": [
      "Bash(pytest tests/wombat_a.py)",
      "Bash(rm -rf a)", "Bash(rm -rf b)", "Bash(rm -rf c)",
      "Bash(pytest -k \"wombat and slow\")",
      "Bash(pytest tests/wombat_b.py -x)"
    ]
  }
}
`

func TestOneOffRulesAreFoldedAndComeBack(t *testing.T) {
	t.Parallel()
	home := newTestHome(t)
	home.writeFile(claudeSettings, oneOffRules)
	suggestion := home.expectSuggestions(map[string]int{"Bash(pytest *)": 0}).Suggestions[0]
	if len(suggestion.Folds) != 3 {
		t.Fatalf("it folds %v", suggestion.Folds)
	}
	fold := func(id string) {
		home.expectOutput("remove the 3 one-off rules", "permissions", "accept", suggestion.ID)
		home.expectOutput("approved", "approve", id)
		home.expectOutput("is applied", "apply", id)
		if text := home.readSettings(); strings.Contains(text, "wombat") || !strings.Contains(text, "rm -rf c") {
			t.Fatal(text)
		}
	}
	fold("p1")
	home.expectOutput("is undone", "rollback", "p1")
	if text := home.readSettings(); text != oneOffRules {
		t.Error(text)
	}

	fold("p2")
	home.writeFile(claudeSettings, strings.Replace(home.readSettings(), "{", `{"model": "opus",`, 1))
	home.expectOutput("is undone", "rollback", "p2")
	text := home.readSettings()
	isInOrder := strings.Index(text, "wombat_a") < strings.Index(text, "wombat_b")
	isRestored := isInOrder && strings.Count(text, "wombat") == 3
	if !isRestored || strings.Contains(text, "pytest *") || !strings.Contains(text, "opus") {
		t.Error(text)
	}
	// Only the backup of the settings may hold them.
	must(t, os.RemoveAll(filepath.Join(home.dir, ".local/state/ambit/backups")))
	if stored := findStored(home.dir, "wombat"); stored != "" {
		t.Error(stored, "holds a folded rule")
	}
}

func TestTheLedgerSpeaksOfTheSuggestedRules(t *testing.T) {
	t.Parallel()
	log := &sessionLog{testHome: newTestHome(t)}
	log.run(6, "npm test")
	log.save("one")
	log.expectOutput("`npm test` asked 6 times", "attention")
	log.expectOutput("Allow Bash(npm test) in Claude Code 60 s", "opportunities")
	id := log.expectSuggestions(map[string]int{"Bash(npm test)": 6}).Suggestions[0].ID
	log.expectOutput("How: ambit permissions accept "+id, "opportunities")

	// An id stays with its rule, though an agent that is at work changes the order.
	log.run(9, "make")
	log.save("one")
	log.expectOutput("It would have saved 6 prompts", "permissions", "accept", id)
	log.expectOutput("approved", "approve", "p1")
	log.expectOutput("is applied", "apply", "p1")
	log.expectSuggestions(map[string]int{"Bash(make)": 9})

	log.run(2, "npm test")
	log.run(3, "ls")
	log.save("one")
	log.expectOutput("It has saved 2 prompts since it was applied", "roi")
}

func TestNoCommandIsStoredButAnAcceptedRule(t *testing.T) {
	t.Parallel()
	home := newTestHome(t)
	home.writeLogs(1, 2e6)
	for _, args := range [][]string{{"permissions", "suggest"}, {"attention"}, {"opportunities"}} {
		home.expectOutput("", args...)
	}
	if file := findStored(home.dir, "npm test"); file != "" {
		t.Error(file, "holds a rule that was not accepted")
	}
	home.expectOutput("p1: Allow", "permissions", "accept", "all")
	if file := findStored(home.dir, fake.PrivateMarker); file != "" {
		t.Error(file, "holds a command")
	}
}
