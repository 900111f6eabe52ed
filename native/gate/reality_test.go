package gate

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/core/filetree"
	"ambit/core/shell"
)

// These tests hold predictions against the real git, find and grep. Each command runs only on files that the test made.

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestTheGuardAsksExactlyWhenGitWouldLoseWork(t *testing.T) {
	// In each state, "WORK" is text that no commit has.
	states := []string{
		"true",
		"echo WORK > a",
		"echo WORK > sub/b",
		"echo WORK > a; git add a",
		"echo WORK > sub/new; git add sub/new",
		"echo WORK > new",
		"mkdir fresh; echo WORK > fresh/new",
		"rm a",
		"git rm -q sub/b",
		"touch -t 202001010000 a",
	}
	commands := []string{
		"git reset -q --hard", "git reset -q", "git checkout -q .", "git checkout -q -- sub", "git checkout -q HEAD a",
		"git checkout -qf main", "git checkout -qb other", "git restore sub", "git restore --staged .",
		"git restore -SW .", "git switch -q --discard-changes main", "git clean -qf", "git clean -qfd",
		"cd sub && git clean -qfd", "git clean -qf fresh", "git rm -qrf sub", "git rm -qr sub",
		"git stash -q && git reset -q --hard", "git stash -q && git clean -qfd", "git stash -qu && git clean -qfd",
		"git add -A && git reset -q --hard", "git add -A && git checkout -q .",
	}
	random := rand.New(rand.NewPCG(16, 1))
	losses := 0
	for range 120 {
		state := pick(random, states...)
		command := pick(random, commands...)
		home, err := filepath.EvalSymlinks(t.TempDir())
		must(t, err)
		runIn(t, home, `printf '[user]\nname=Ana\nemail=ana@example.invalid\n' > .gitconfig
			git init -q -b main app; cd app; mkdir sub; echo a > a; echo b > sub/b
			git add .; git commit -qm first;`+state)
		asks := policyIn(home, "app").Decide(authority.Call{Command: command}).Decision == authority.Ask

		runIn(t, home, `cd app; (`+command+`) >/dev/null 2>&1 || true
			{ grep -r --exclude-dir=.git WORK .; git diff --cached; git log -p -m --all; } > ../left || true`)
		left, err := os.ReadFile(home + "/left")
		must(t, err)
		isLost := strings.Contains(state, "WORK") && !strings.Contains(string(left), "WORK")
		if asks != isLost {
			t.Errorf("after %q, %q: asks: %v, loses work: %v", state, command, asks, isLost)
		}
		if isLost {
			losses++
		}
	}
	if losses < 10 {
		t.Errorf("only %d cases lose work", losses)
	}
}

func TestASelectionHasTheFilesThatTheRealProgramTakes(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	runIn(t, root, `mkdir -p src/deep .hidden vendor/src
		for file in a.go B.md .env src/a.md src/c.go src/deep/a.go .hidden/d.go vendor/e.md vendor/src/a.go
		do echo x > $file; done`)
	random := rand.New(rand.NewPCG(16, 2))
	var findTest func(depth int) string
	findTest = func(depth int) string {
		if depth == 0 {
			return pick(random, "-name '*.go'", "-iname 'b*'", "-name '[!a]*'", "-name src", "-path './src/*'",
				"-path '*/src'", "-type d", "-type f", "-name vendor -prune")
		}
		form := pick(random, "%s %s", "%s -o %s", `\( %s -o %s \)`, "! %s -a %s")
		return fmt.Sprintf(form, findTest(depth-1), findTest(random.IntN(depth)))
	}
	grepFilter := func() string {
		return pick(random, "", "--exclude=.env", "--exclude='a.*'", "--exclude-dir=src", "--exclude-dir={vendor,deep}")
	}
	for range 150 {
		line := "find . " + pick(random, "", "-maxdepth 2", "-mindepth 2") + " " + findTest(random.IntN(3)) +
			pick(random, "", " -print") + " | xargs -r grep -ls x"
		if random.IntN(4) == 0 {
			line = "grep -rl " + pick(random, "", "--include='*.go'") + " " + grepFilter() + " " + grepFilter() + " x ."
		}
		command := exec.Command("bash", "-c", line)
		command.Dir = root
		output, _ := command.Output() // grep fails if it finds nothing
		want := strings.Fields(strings.ReplaceAll(string(output), "./", ""))
		slices.Sort(want)

		commands := shell.Analyze(line, shell.Environment{Dir: root}).Commands
		access := commands[len(commands)-1].Accesses[0]
		var got []string
		access.Selection.Search(newDisk(nil), root, false).Walk(root,
			func(file string, kind filetree.Kind) filetree.Step {
				if kind == filetree.File {
					got = append(got, filetree.Relative(root, file))
				}
				return filetree.Continue
			})
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s\n got %v\nwant %v", line, got, want)
		}
	}
}
