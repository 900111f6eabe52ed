//go:build real

// Package real_test runs Ambit against the real agent clients, which
// "make test-real" installs.
package real_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// jail is a scratch home and project. What runs in it has no variable of this
// process's but PATH, and a network of its own with only loopback.
type jail struct {
	*testing.T
	home, project string
	env           []string
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func newJail(t *testing.T) *jail {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	j := &jail{T: t, home: home, project: filepath.Join(home, "app")}
	j.env = []string{
		"HOME=" + home, "AMBIT_CEILING=" + filepath.Dir(home), "PATH=" + strings.Join([]string{absolute("../../bin"), absolute("../../.tools"), absolute("../../scripts/clients/node_modules/.bin"), os.Getenv("PATH")}, ":"),
		"ANTHROPIC_BASE_URL=http://127.0.0.1:9", "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true",
	}
	j.write("app/.git/HEAD", "ref: refs/heads/main\n")
	return j
}

func (j *jail) write(name, text string) {
	path := filepath.Join(j.home, name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		j.Fatalf("cannot write %s", path)
	}
}

// try runs a shell script, and returns all that it printed.
func (j *jail) try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(j.Context(), 2*time.Minute)
	defer cancel()
	args := []string{"--net", "--pid", "--kill-child", "--mount-proc", "sh", "-ec", "ip link set lo up\n" + script}
	if os.Geteuid() != 0 {
		args = slices.Insert(args, 0, "--map-root-user")
	}
	command := exec.CommandContext(ctx, "unshare", args...)
	command.Dir, command.Env = j.project, j.env
	out, err := command.CombinedOutput()
	return string(out), err
}

func (j *jail) run(script string) string {
	j.Helper()
	out, err := j.try(script)
	if err != nil {
		j.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}
