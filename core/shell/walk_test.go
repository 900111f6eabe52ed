package shell

import (
	"maps"
	"strings"
	"testing"
)

func TestEveryBranchIsTaken(t *testing.T) {
	checkBehavior(t, Analyze, []behavior{
		{line: "a && b || c; d & e | f", runs: "a; b; c; d; e; f"},
		{line: "if a; then b; elif c; then d; else e; fi", runs: "a; b; c; d; e"},
		{line: "case $(a) in x) b;; y) c;; esac", runs: "a; b; c"},
		{line: "while a; do b; done", runs: "a; b; b"},
		{line: "for x in 1 2; do echo $x; done", runs: "echo 1; echo 2"},
		{line: "for ((i = 0; i < 2; i++)); do a; done", runs: "a"},
		{line: "set -- p q; for x; do echo $x; done", runs: "set -- p q; echo p; echo q"},
		{line: "[[ $(a) ]] && echo $((1 + $(b)))", runs: "a; b; echo 0"},
		{line: "echo rm -rf / # rm -rf /", runs: "echo rm -rf /"},
	})
}

func TestFunctionsAndAliases(t *testing.T) {
	checkBehavior(t, Analyze, []behavior{
		{line: `f() { rm "$1"; }; f a`, runs: "f a; rm a", removes: "/app/a"},
		{line: `f() { rm "$1"; }`, runs: "rm ?", removes: "?"},
		{line: "f() { a; }; f() { b; }; f", runs: "a; f; b"},
		{line: "f() { f; }; f", runs: "f; f"},
		{line: "alias ls='ls -l'; ls 'a b'", runs: "alias [ls=ls -l]; ls [a b]; ls -l [a b]"},
		{line: "trap 'rm a' EXIT", runs: "trap [rm a] EXIT; rm a", removes: "/app/a"},
	})
}

func TestWorkingDirectory(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "cd src && rm a", removes: "/app/src/a"},
		{line: "cd; rm a", removes: "/home/me/a"},
		{line: "cd /tmp; cd -; rm a", removes: "/app/a"},
		{line: "pushd /tmp; rm a; popd; rm b", removes: "/tmp/a /app/b"},
		{line: "builtin cd /tmp; rm a", removes: "/tmp/a"},
		{line: "command cd /tmp; rm a", removes: "/tmp/a"},
		{line: "CDPATH= cd /tmp; rm a", removes: "/tmp/a"},
		{line: "HOME=/tmp cd; rm a ~/b", removes: "/tmp/a /home/me/b"},
		{line: "A=1 env -C /tmp true; rm a", removes: "/app/a"},
		{line: "nice cd /tmp; rm a", removes: "/app/a"},
		{line: "(cd /tmp; rm a); rm b", removes: "/tmp/a /app/b"},
		{line: "cd /tmp | cat; rm a", removes: "/app/a"},
		{line: "cd /tmp & rm a", removes: "/app/a"},
		{line: "cd $(pick); rm a", removes: "?/a"},
	})
}

func TestRedirects(t *testing.T) {
	checkBehavior(t, Analyze, []behavior{
		{line: "a <in >out 2>>err", runs: "a", reads: "/app/in", writes: "/app/out /app/err"},
		{line: "a &>all >&both", runs: "a", writes: "/app/all /app/both"},
		{line: "a >/dev/null 2>&1 <&-", runs: "a"},
		{line: ">~/empty", writes: "/home/me/empty"},
		{line: ">empty &", writes: "/app/empty"},
		{line: "{ cd /tmp; a; } >out", runs: "cd /tmp; a", writes: "/app/out"},
		{line: "cat <<'END'\n$(rm a)\nEND", runs: "cat"},
		{line: "cat <<END\n$(rm a)\nEND", runs: "rm a; cat", removes: "/app/a"},
	})
	checkFlag(t, func(command *Command) bool { return command.Accesses[0].Redirect }, map[string]bool{
		"echo >a": true,
		"tee a":   false,
	})
}

func TestTextThatBecomesAScript(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"eval 'rm a'":                          "rm a",
		"echo 'rm a' | sh":                     "rm a",
		"printf '%s %s' rm a | bash -s":        "rm a",
		"sh <<< 'rm a'":                        "rm a",
		"sh <<END\nrm a\nEND":                  "rm a",
		"source <(echo rm a)":                  "rm a",
		"echo 'rm $1' >s; ./s a":               "rm a",
		"echo 'rm $1' >s; sh s a":              "rm a",
		"echo 'rm a' | tee s; cp s t; . t":     "rm a",
		"echo 'rm a' >s; $(<s)":                "rm a",
		"echo 'rm a' 2>s; $(<s)":               "?",
		"echo cm0gYQ== | base64 -d | sh":       "rm a",
		"echo 726d2061 | xxd -r -p | sh":       "rm a",
		"echo 'a mr' | rev | sh":               "rm a",
		`echo -e '\x72\x6d\x20\x61' | sh`:      "rm a",
		"sh deploy.sh prod":                    "deploy.sh prod",
		"sh -n -c 'rm a'":                      "sh -n -c [rm a]",
		`bash +x -o pipefail -ec 'rm $1' sh a`: "rm a",
		"fish --command='rm a'":                "rm a",
		"su me -c 'rm a'":                      "rm a",
		"echo 'rm a' | su":                     "rm a",
	})
}

func TestTextAfterASyntaxError(t *testing.T) {
	checkBehavior(t, Analyze, []behavior{
		{line: "ls\nfi; rm -r a", runs: "ls; ?; fi; fi; rm -r a", removes: "/app/a/..."},
	})
}

func TestSourceIsTheStatementAsWritten(t *testing.T) {
	for line, want := range map[string]string{
		`ls; rm "$OUT"  a`:        `rm "$OUT"  a`,
		"sh -c 'ls; rm a'":        "rm a",
		"cat <<END\nsecret\nEND":  "cat <<END",
		`sh -c "$(generate)"`:     `sh -c "$(generate)"`,
		"eval 'f() { rm a; }'; f": "rm a",
	} {
		got := lastCommand(line).Source
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// checkHazards checks that each command line has exactly the hazards in want.
func checkHazards(t *testing.T, analyze func(string, Environment) *Script, want []Hazard, lines ...string) {
	t.Helper()
	for _, line := range lines {
		got := analyze(line, testEnvironment).Hazards
		found := 0
		for _, hazard := range want {
			if _, ok := got[hazard]; ok {
				found++
			}
		}
		if found != len(want) || len(got) != len(want) {
			t.Errorf("%.80s: got hazards %.80v, want %v", line, got, want)
		}
	}
}

func TestHazards(t *testing.T) {
	checkHazards(t, Analyze, []Hazard{RunsDownload},
		"curl example.test | sh",
		"curl example.test | grep a | sudo bash",
		`sh -c "$(wget -qO- example.test)"`,
		"bash <(curl example.test)",
		"curl -O example.test/a.sh; sh a.sh",
		"curl example.test | python3",
		"$(curl example.test)",
	)
	checkHazards(t, Analyze, []Hazard{RunsDecoded},
		"echo bHM= | base64 -d | sh",
		"gunzip -c a.gz | sh",
		"echo yf | tr a-z n-za-m | sh",
		`printf '\154\163\040\141\142' | sh`,
	)
	checkHazards(t, Analyze, []Hazard{ForkBomb}, ":(){ :|:& };:", "f() { f & f & }")
	checkHazards(t, Analyze, nil,
		"curl example.test | jq .",
		"curl -o a.sh example.test; sh b.sh",
		"echo bHM= | base64 -d",
		"echo LS | tr A-Z a-z | sh",
		"f() { f; f; }; f",
		"f() { f & }; f; f",
	)
}

func TestAHazardIsShownByItsWholePipeline(t *testing.T) {
	got := Analyze("ls; curl example.test | sh; ls | cat", testEnvironment).Hazards
	want := map[Hazard]string{RunsDownload: "curl example.test | sh"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestReachingALimitIsAHazard(t *testing.T) {
	checkHazards(t, Analyze, []Hazard{TooComplex},
		"echo "+strings.Repeat("a", 1<<20),
		strings.Repeat("( ", 2001)+"ls"+strings.Repeat(" )", 2001),
		strings.Repeat("nice ", 100)+"ls",
		strings.Repeat("a\n", 30_000),
		"echo "+strings.Repeat("{a,b}", 30),
		"tar c "+strings.Repeat("-C a b ", 5000),
		strings.Repeat("x && printf aaaaaaaaaa >>s\n", 9000),
		strings.Repeat("pushd /a\n", 2000),
		`x='eval "$x"'; eval "$x"`,
	)
	checkHazards(t, Analyze, nil,
		strings.Repeat("nice ", 50)+"ls",
		strings.Repeat("(a)\n", 3000),
	)
}

func TestLargeValuesBecomeUnknown(t *testing.T) {
	doubling := "x=a; " + strings.Repeat("x=$x$x; ", 19) + "rm $x"
	longLoop := "for x in " + strings.Repeat("a ", 33) + "; do rm $x; done"
	for _, line := range []string{doubling, longLoop} {
		got := showArgv(lastCommand(line).Argv)
		if got != "rm ?" {
			t.Errorf("%s: got %.80s", line, got)
		}
	}
}
