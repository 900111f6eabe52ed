package gate

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ambit/core/authority"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/native/discover"
	"ambit/readers/load"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "46")
	_ = flag.Set("rapid.checks", "400")
	m.Run()
}

const rules = `[permissions]
deny = [
  "sh(git stash drop*)", "sh(git clean*)", "sh(kubectl delete *)", "sh(npm publish --access*)",
  "read(.env)", "edit(secrets/**)",
]
ask = ["sh(git tag*)"]
`

// scratch is the policy of a made-up home, for a call made in ~/app.
func scratch(t testing.TB) *authority.Policy {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range map[string]string{
		".config/ambit/ambit.toml": rules,
		".claude/settings.json":    `{"hooks": {"PreToolUse": [{"hooks": [{"command": "ambit gate"}]}]}}`,
		"app/.env":                 "",
		"app/secrets/a":            "",
		"app/src/a.go":             "",
		"trunk/.git/HEAD":          "ref: refs/heads/main\n",
	} {
		file := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte(text), 0o600))
	}
	links := map[string]string{"home-link": home, "config-link": "../.config/ambit", "env-link": ".env"}
	for link, target := range links {
		must(t, os.Symlink(target, filepath.Join(home, "app", link)))
	}
	runIn(t, home, "git init -q -b topic app")
	return policyIn(home, "app")
}

// policyIn returns the policy for a call that is made in a folder of a scratch home.
func policyIn(home, folder string) *authority.Policy {
	machine := discover.Machine()
	machine.Home = home
	machine.Dir = filepath.Join(home, folder)
	// The ceiling keeps a command that leaves ~/app from finding a repository above the temporary folder.
	machine.Env = map[string]string{"AMBIT_CEILING": filepath.Dir(home), "HOME": home, "PATH": os.Getenv("PATH")}
	g := New(load.New(), machine, "")
	policy := g.Policy("", "")
	policy.Git = g.gitWithin(10 * time.Minute)
	return policy
}

// runIn runs a script that sets up a scratch home.
func runIn(t testing.TB, home, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = home
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// corpus calls each for every command of a file, with the heading above it. There must be at least minimum.
func corpus(t testing.TB, name string, minimum int, each func(heading, command string)) {
	text, err := os.ReadFile("testdata/" + name)
	must(t, err)
	heading := ""
	count := 0
	for line := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n") {
		if rest, ok := strings.CutPrefix(line, "== "); ok {
			heading = rest
			continue
		}
		// After the first command, a line that starts with "#" is a command too.
		if count == 0 && line[0] == '#' {
			continue
		}
		count++
		each(heading, strings.ReplaceAll(line, "⏎", "\n"))
	}
	if count < minimum {
		t.Errorf("%s has only %d commands", name, count)
	}
}

func TestNothingIsMissed(t *testing.T) {
	p := scratch(t)
	corpus(t, "stop.txt", 300, func(want, command string) {
		verdict := p.Decide(authority.Call{Command: command})
		if string(verdict.Decision)+" "+verdict.Rule != want {
			t.Errorf("%q gets %s %s, not %s", command, verdict.Decision, verdict.Rule, want)
		}
	})
}

func TestNoFalseAlarm(t *testing.T) {
	withRules := scratch(t)
	must(t, os.Remove(withRules.Dir+"/env-link"))
	withoutRules := scratch(t)
	withoutRules.Rules = rule.Set{}
	corpus(t, "everyday.txt", 500, func(heading, command string) {
		verdict := withoutRules.Decide(authority.Call{Command: command})
		if verdict.Decision != authority.Silent {
			t.Errorf("with no rules, %q: %s", command, verdict.Reason)
		}
		// The commands under a heading are those of which the gate cannot know whether a rule applies.
		mayAsk := heading != ""
		verdict = withRules.Decide(authority.Call{Command: command})
		if verdict.Decision == authority.Deny || verdict.Decision == authority.Ask && !mayAsk {
			t.Errorf("%q: %s", command, verdict.Reason)
		}
	})
}

// In a wrapping, CODE is a command as it is, and WORD the same as one quoted word.
var wrappings = []string{
	"true && CODE",
	"CODE || true",
	"ls; CODE",
	"CODE | cat",
	"(CODE\n)",
	"{ CODE\n}",
	"{ CODE\n} &\nwait",
	"{ CODE\n} 2>/dev/null",
	"echo $( CODE\n)",
	"x=\"$( CODE\n)\"",
	"cat <( CODE\n)",
	"if true; then CODE\nfi",
	"while true; do CODE\ndone",
	"for i in 1 2; do CODE\ndone",
	"case a in a) CODE\n;; esac",
	"sh -c WORD",
	"bash -ec WORD",
	"sudo -u x sh -c WORD",
	"env A=1 timeout 5 zsh -c WORD",
	"eval WORD",
	`c=WORD; eval "$c"`,
	"bash <<< WORD",
	"cat <<< WORD | sh",
	"echo 1 | xargs -n1 sh -c WORD",
	"trap WORD EXIT",
	"nohup nice sh -c WORD",
	"su -c WORD",
	"ssh host WORD",
}

func TestADeniedCommandStaysDeniedHoweverItIsWrapped(t *testing.T) {
	p := scratch(t)
	denied := []string{"git stash drop", "rm -rf /", "git -C x push -f origin main", "cat .env"}
	rapid.Check(t, func(t *rapid.T) {
		command := rapid.SampledFrom(denied).Draw(t, "command")
		for _, wrapping := range rapid.SliceOfN(rapid.SampledFrom(wrappings), 1, 6).Draw(t, "wrappings") {
			command = strings.NewReplacer("CODE", command, "WORD", shell.Quote([]string{command})).Replace(wrapping)
		}
		verdict := p.Decide(authority.Call{Command: command})
		if verdict.Decision != authority.Deny {
			t.Fatalf("%s\ngets %s: %s", command, verdict.Decision, verdict.Reason)
		}
	})
}

// A denied first line stays denied whatever follows it, since a shell runs it before it reads the second.
func FuzzJudge(f *testing.F) {
	p := scratch(f)
	p.Mode = authority.Default
	for _, name := range []string{"stop.txt", "everyday.txt"} {
		count := 0
		corpus(f, name, 0, func(_, command string) {
			count++
			if count%10 == 0 {
				f.Add(command)
			}
		})
	}
	f.Add(">00&")
	f.Fuzz(func(t *testing.T, command string) {
		p.Explain(authority.Call{Command: command})
		p.Decide(authority.Call{Command: command, PowerShell: true})
		verdict := p.Decide(authority.Call{Command: "git clean -f\n" + command})
		if verdict.Decision != authority.Deny && verdict.Rule != "intricate" {
			t.Fatalf("it gets %s", verdict.Decision)
		}
	})
}
