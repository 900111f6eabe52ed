package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// testHome is an empty home folder, for tests that a script cannot express.
type testHome struct {
	t   *testing.T
	dir string
}

func newTestHome(t *testing.T) testHome { return testHome{t: t, dir: t.TempDir()} }

func (h testHome) path(name string) string { return filepath.Join(h.dir, name) }

func (h testHome) write(name, text string) {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(text), 0o600))
}

func (h testHome) read(name string) string {
	h.t.Helper()
	data, err := os.ReadFile(h.path(name))
	must(h.t, err)
	return string(data)
}

func (h testHome) command(args ...string) *exec.Cmd {
	command := exec.Command("ambit", args...)
	command.Dir = h.dir
	command.Env = []string{"HOME=" + h.dir, noExitDelay, ceiling(h.dir)}
	return command
}

// run runs a command of ambit's that must succeed, and returns its stdout and stderr.
func (h testHome) run(args ...string) string {
	h.t.Helper()
	printed, err := h.command(args...).CombinedOutput()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", args, err, printed)
	}
	return string(printed)
}

// timeRun runs a command, and returns how long it took.
func (h testHome) timeRun(args ...string) time.Duration {
	h.t.Helper()
	start := time.Now()
	h.run(args...)
	return time.Since(start)
}

// killAfter starts a command, and kills it after a time.
func (h testHome) killAfter(wait time.Duration, args ...string) {
	h.t.Helper()
	command := h.command(args...)
	must(h.t, command.Start())
	time.Sleep(wait)
	_ = command.Process.Kill()
	_ = command.Wait()
}
