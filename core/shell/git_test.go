package shell

import (
	"reflect"
	"testing"
)

func TestGitFiles(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "git commit -m 'rm -rf /' a"},
		{line: "git -C src -C lib rm -r a; rm b", removes: "/app/src/lib/a/... /app/b"},
		{line: "git rm --cached a"},
		{line: "git restore -s main a", writes: "/app/a"},
		{line: "git restore --staged a"},
		{line: "git checkout main -- a", writes: "/app/a"},
		{line: "git checkout main"},
		{line: "git show HEAD:.env", reads: "/app/.env"},
		{line: "git log --output=a", writes: "/app/a"},
	})
}

func TestCommandsThatGitRuns(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"git -c alias.x='!rm -f' x 'a b'":          "rm -f [a b]",
		"git -c alias.x='push -f' x origin":        "git push -f origin",
		"git -c alias.x='!rm a' status":            "git -c [alias.x=!rm a] status",
		"git -c core.sshCommand='rm a' fetch":      "rm a",
		"git rebase -x 'rm a' main":                "rm a",
		"git submodule foreach --recursive 'rm a'": "rm a",
		"git bisect run rm a":                      "rm a",
	})
}

func TestGitOutput(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"echo $(git rev-parse --show-toplevel)":   "echo /repo",
		"echo $(git branch --show-current)":       "echo HEAD",
		"echo $(git rev-parse --abbrev-ref HEAD)": "echo HEAD",
		"echo $(git rev-parse HEAD)":              "echo ?",
	})
}

func TestCheckedOutBranch(t *testing.T) {
	for line, want := range map[string]string{
		"git push":                           "",
		"git checkout main; git push":        "main",
		"git switch -c topic main; git push": "topic",
		"git checkout a.go; git push":        "",
		"git checkout -- src; git push":      "",
		"git -C lib checkout main; git push": "",
	} {
		got := lastCommand(line).Branch
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestPush(t *testing.T) {
	main := []string{"main"}
	for line, want := range map[string]Push{
		"git pull origin main":               {},
		"git push --dry-run -f origin main":  {},
		"git push":                           {Branches: []string{"HEAD"}},
		"git push up @":                      {Remote: "up", Branches: []string{"HEAD"}},
		"git push --tags":                    {Branches: []string{"tags"}},
		"git push -o force up main":          {Remote: "up", Branches: main},
		"git -C lib push up main -f":         {Remote: "up", Branches: main, Forced: main},
		"git push up +topic:refs/heads/main": {Remote: "up", Branches: main, Forced: main},
		"git push up topic +main":            {Remote: "up", Branches: []string{"topic", "main"}, Forced: main},
		"git push --mirror up":               {Remote: "up", Branches: []string{"*"}, Forced: []string{"*"}},
		"git push up :main":                  {Remote: "up", Branches: main, Deleted: main},
		"git push -d up main":                {Remote: "up", Branches: main, Deleted: main},
	} {
		got := lastCommand(line).Push()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestOptionsOfGitSubcommands(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "git mv a b", reads: "/app/a", writes: "/app/b /app/b/a", removes: "/app/a/..."},
		{line: "git -C /r mv -f a b", reads: "/r/a", writes: "/r/b /r/b/a", removes: "/r/a/..."},
		{line: "git mv -n a b"},
		{line: "git rm --dry-run a"},
		{line: "git diff -b a", reads: "/app/a"},
		{line: "git diff -S .env a", reads: "/app/a"},
		{line: "git blame -L 1,5 -s a", reads: "/app/a"},
		{line: "git restore -m a", writes: "/app/a"},
		{line: "git restore -S a"},
		{line: "git restore --staged --worktree a", writes: "/app/a"},
		{line: "git rebase -m -x 'rm a' main", removes: "/app/a"},
	})
}
