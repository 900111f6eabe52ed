//go:build real

// Package real_test runs Ambit against the real agent clients and the real
// sandbox programs, which "make test-real" installs.
package real_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// clientPrograms is the folder in which npm puts the pinned clients' commands.
const clientPrograms = "../../scripts/clients/node_modules/.bin"

// jail is a scratch home and project. What runs in it has no variable of this process's
// but PATH, a network of its own with only loopback, and no process that outlives it.
type jail struct {
	*testing.T
	home    string
	project string
	env     []string
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working directory
	return path
}

func newJail(t *testing.T) *jail {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return newJailAt(t, home)
}

func newJailAt(t *testing.T, home string) *jail {
	searchPath := []string{absolute("../../bin"), absolute("../../.tools"), absolute(clientPrograms), os.Getenv("PATH")}
	j := &jail{T: t, home: home, project: filepath.Join(home, "app")}
	j.env = []string{
		"HOME=" + home,
		"AMBIT_CEILING=" + filepath.Dir(home),
		"PATH=" + strings.Join(searchPath, ":"),
		// The rest let the clients start without a sign-in or a network.
		"ANTHROPIC_BASE_URL=http://127.0.0.1:9",
		"ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"COPILOT_OFFLINE=true",
		"GEMINI_API_KEY=dummy",
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"OPENCODE_DISABLE_MODELS_FETCH=1",
		"npm_config_offline=true",
	}
	j.write("app/.git/HEAD", "ref: refs/heads/main\n")
	return j
}

// write creates a file under the home, with its folders.
func (j *jail) write(name, text string) {
	j.Helper()
	path := filepath.Join(j.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		j.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		j.Fatal(err)
	}
}

// read returns the text of a file under the home, or "" if it is not there.
func (j *jail) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(j.home, name))
	return string(text)
}

// jailSetup runs first in the jail's namespaces. A home that has an "etc" gets it
// as /etc, so that a test can write managed settings without touching the machine's.
const jailSetup = `ip link set lo up
if [ -d "$HOME/etc" ]; then
	cp /etc/passwd "$HOME/etc"
	mount --bind "$HOME/etc" /etc
fi
`

// try runs a shell script in the project, and returns all that it printed.
func (j *jail) try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(j.Context(), 2*time.Minute)
	defer cancel()
	args := []string{"--net", "--pid", "--kill-child", "--mount", "--mount-proc", "sh", "-ec", jailSetup + script}
	if os.Geteuid() != 0 {
		args = slices.Insert(args, 0, "--map-root-user")
	}
	command := exec.CommandContext(ctx, "unshare", args...)
	command.Dir = j.project
	command.Env = j.env
	output, err := command.CombinedOutput()
	return string(output), err
}

// run is try for a script that must succeed.
func (j *jail) run(script string) string {
	j.Helper()
	output, err := j.try(script)
	if err != nil {
		j.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

// expectNoProcessWith looks on the whole machine for a process with a text in its command line.
func (j *jail) expectNoProcessWith(text string) {
	j.Helper()
	files, _ := filepath.Glob("/proc/*/cmdline") // the pattern is well formed
	for _, file := range files {
		commandLine, _ := os.ReadFile(file) // the process may have ended since
		if strings.Contains(string(commandLine), text) {
			j.Errorf("%q still runs", commandLine)
		}
	}
}

// ask runs one of Ambit's commands with --json, and decodes what it prints into answer.
func (j *jail) ask(command string, answer any) {
	j.Helper()
	output := j.run("ambit " + command + " --json")
	if err := json.Unmarshal([]byte(output), answer); err != nil {
		j.Fatalf("ambit %s: %v\n%s", command, err, output)
	}
}
