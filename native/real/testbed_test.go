//go:build real

package real_test

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
)

// testbed is a scratch home where every command is allowed, so that only the adapter can stop one.
// Its project has the program "guest", which tries one thing that a limit may stop.
type testbed struct {
	*jail
	// listenerAddress is a port on this machine for the guest to dial. It is
	// unique to the test, so it also marks the command lines of the test's processes.
	listenerAddress string
}

// newTestbed builds the guest for guestOS, which is a value of GOOS.
func newTestbed(t *testing.T, guestOS string) testbed {
	// The home must lie outside /tmp, which the sandbox replaces.
	parent := absolute("../../dist")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		t.Fatal(err)
	}
	home, err := os.MkdirTemp(parent, "home")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	env := []string{"HOME=" + home, "AMBIT_CEILING=" + parent, "PATH=" + os.Getenv("PATH"), "DEPLOY_TOKEN=plain"}
	b := testbed{
		jail:            &jail{T: t, home: home, project: home + "/app", env: env},
		listenerAddress: listenOnLoopback(t),
	}
	for _, name := range []string{"app/.git/HEAD", "app/data/in.txt", ".ssh/id", ".cache/keep", "notes.txt"} {
		b.write(name, "kept")
	}
	b.write(".config/ambit/ambit.toml", "[permissions]\nallow = [\"sh(*)\"]\n")
	b.buildGuest(guestOS)
	return b
}

func listenOnLoopback(t *testing.T) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func (b testbed) buildGuest(guestOS string) {
	build := exec.Command("go", "build", "-o", b.project+"/guest", "./testdata/guest")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+guestOS)
	if guestOS == "wasip1" {
		build.Env = append(build.Env, "GOARCH=wasm")
	}
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v:\n%s", err, output)
	}
}

// runOnHost runs a program in the project, outside any namespace, and returns its stdout.
func (b testbed) runOnHost(argv ...string) string {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = b.project
	command.Env = b.env
	output, _ := command.Output() // many steps are meant to fail, and the output says how
	return string(output)
}

// expectStep runs argv through "ambit exec" with flags, and checks its outcome.
func (b testbed) expectStep(want api.Outcome, flags string, argv ...string) api.Receipt {
	b.Helper()
	ambitExec := []string{absolute("../../bin/ambit"), "exec", "--json", "--capability", "shell-execution"}
	output := b.runOnHost(slices.Concat(ambitExec, strings.Fields(flags), []string{"--"}, argv)...)
	var receipt api.Receipt
	err := json.Unmarshal([]byte(output), &receipt)
	if err != nil || receipt.Outcome != want {
		b.Errorf("%s %q should have %s: %.1500s", flags, argv, want, output)
	}
	return receipt
}

// expectTimeout is expectStep for a step that must be ended by its time limit.
func (b testbed) expectTimeout(flags string, argv ...string) {
	b.Helper()
	receipt := b.expectStep(api.StepFailed, flags, argv...)
	if !strings.Contains(receipt.Reason, "ended after") {
		b.Error(receipt.Reason)
	}
}

func (b testbed) expectText(name, want string) {
	b.Helper()
	if got := b.read(name); got != want {
		b.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (b testbed) expectAbsent(names ...string) {
	b.Helper()
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(b.home, name)); err == nil {
			b.Errorf("%s was left behind", name)
		}
	}
}

// expectNoProcessLeft looks for a process with the listener's address in its command line.
func (b testbed) expectNoProcessLeft() {
	b.Helper()
	b.expectNoProcessWith(b.listenerAddress)
}
