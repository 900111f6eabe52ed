package host_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ambit/readers/host"
)

// The repository is made by the real git, which also says of each file whether it would add it.
func TestGitStateIsGitsOwn(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	run := func(script string) string {
		command := exec.Command("sh", "-ec", script)
		command.Dir = home
		command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
		return string(output)
	}
	run(`git config --global core.excludesFile '~/ignored'
		echo by-user.json > ignored
		git init -q app
		cd app
		mkdir .cursor .vscode sub
		printf '*.local.json\n.cursor/\n.vscode/*\n!.vscode/mcp.json\n' > .gitignore
		echo by-folder.json > sub/.gitignore
		echo by-clone.json > .git/info/exclude
		touch tracked.json forced.local.json new.json new.local.json by-user.json by-clone.json ../outside.json
		touch .cursor/mcp.json .vscode/mcp.json .vscode/settings.json sub/by-folder.json sub/tracked.json
		git add -f tracked.json forced.local.json
		ln -s app/tracked.json ../link.json`)

	m := &host.Machine{FS: os.DirFS("/"), OS: host.Linux, Home: home, Dir: home}
	m.Env = map[string]string{host.CeilingVariable: filepath.Dir(home)}
	m.Resolve = func(file string) string {
		resolved, _ := filepath.EvalSymlinks(file) // every file is there
		return resolved
	}
	for file, want := range map[string]host.GitState{
		"outside.json":              host.OutsideGit,
		"link.json":                 host.Tracked,
		"app/tracked.json":          host.Tracked,
		"app/forced.local.json":     host.Tracked,
		"app/new.json":              host.Untracked,
		"app/sub/tracked.json":      host.Untracked,
		"app/.vscode/mcp.json":      host.Untracked,
		"app/.vscode/settings.json": host.Ignored,
		"app/.cursor/mcp.json":      host.Ignored,
		"app/new.local.json":        host.Ignored,
		"app/by-user.json":          host.Ignored,
		"app/by-clone.json":         host.Ignored,
		"app/sub/by-folder.json":    host.Ignored,
	} {
		if got := m.GitStateOf(home + "/" + file); got != want {
			t.Errorf("%s has the state %d, want %d", file, got, want)
		}
		isIgnoredByGit := run("git -C app check-ignore ~/"+file+" 2>/dev/null || true") != ""
		if isIgnoredByGit != (want == host.Ignored) {
			t.Errorf("git ignores %s: %t", file, isIgnoredByGit)
		}
	}
}
