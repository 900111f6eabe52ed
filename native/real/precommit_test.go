//go:build real

package real_test

import (
	"os"
	"strings"
	"testing"
)

func TestThePreCommitHookStopsAKey(t *testing.T) {
	t.Parallel()
	j := newJail(t)
	hooks, err := os.ReadFile("../../.pre-commit-hooks.yaml")
	if err != nil {
		t.Fatal(err)
	}
	j.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	j.write("ambit/.pre-commit-hooks.yaml", string(hooks))
	j.run("cd ../ambit; git init -q; git add .; git commit -qm hooks; git tag v1")
	j.write("app/.pre-commit-config.yaml",
		"repos:\n- repo: "+j.home+"/ambit\n  rev: v1\n  hooks:\n  - id: ambit-doctor-installed\n")
	j.run("git init -q; pre-commit install")

	const commit = "git add .; git commit -qm server"
	const config = `{"mcpServers": {"repo": {"command": "repo-mcp", "env": {"GITHUB_TOKEN": "VALUE"}}}}`
	j.write("app/.mcp.json", strings.Replace(config, "VALUE", "ghp_PLANTED0123456789abcdefghij", 1))
	output, err := j.try(commit)
	if err == nil || !strings.Contains(output, "secret-in-git") || strings.Contains(output, "PLANTED") {
		t.Errorf("the commit of a key ended with %v:\n%s", err, output)
	}
	j.write("app/.mcp.json", strings.Replace(config, "VALUE", "${GITHUB_TOKEN}", 1))
	j.run(commit)
}
