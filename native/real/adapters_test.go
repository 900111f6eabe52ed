//go:build real

package real_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ambit/core/api"
)

// bench is a scratch home where every command is allowed, so that only the adapter can stop one.
// It lies outside /tmp, which the sandbox replaces.
type bench struct {
	*jail
	server string
}

func newBench(t *testing.T, system string) bench {
	root := absolute("../../dist")
	if err := os.MkdirAll(root, 0o700); err != nil {
		t.Fatal(err)
	}
	home, _ := os.MkdirTemp(root, "home")
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	b := bench{jail: &jail{T: t, home: home, project: home + "/app", env: []string{"HOME=" + home, "AMBIT_CEILING=" + root, "PATH=" + os.Getenv("PATH"), "DEPLOY_TOKEN=plain"}}}
	for _, name := range []string{"app/.git/HEAD", "app/data/in.txt", ".ssh/id", ".cache/keep", "notes.txt"} {
		b.write(name, "kept")
	}
	b.write(".config/ambit/ambit.toml", "[permissions]\nallow = [\"sh(*)\"]\n")
	build := exec.Command("go", "build", "-o", b.project+"/guest", "./testdata/guest")
	if build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system); system == "wasip1" {
		build.Env = append(build.Env, "GOARCH=wasm")
	}
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%s", out)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	b.server = listener.Addr().String()
	return b
}

func (b bench) host(argv ...string) string {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Env = b.project, b.env
	out, _ := command.Output()
	return string(out)
}

// step runs a step that must come to an outcome.
func (b bench) step(want api.Outcome, flags string, argv ...string) api.Receipt {
	b.Helper()
	var r api.Receipt
	out := b.host(append(append([]string{absolute("../../bin/ambit")}, strings.Fields("exec --json --capability shell-execution "+flags+" --")...), argv...)...)
	if json.Unmarshal([]byte(out), &r) != nil || r.Outcome != want {
		b.Errorf("%s %q should have %s: %.1500s", flags, argv, want, out)
	}
	return r
}

func (b bench) absent(names ...string) {
	b.Helper()
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(b.home, name)); err == nil {
			b.Errorf("%s was left behind", name)
		}
	}
}

func (b bench) nothingRuns(mark string) {
	b.Helper()
	files, _ := filepath.Glob("/proc/*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), mark) {
			b.Errorf("%q still runs", line)
		}
	}
}

func TestSandbox(t *testing.T) {
	b := newBench(t, "linux")
	for level, opens := range map[string]api.Outcome{"workspace": api.StepRan, "strict": api.StepFailed} {
		flags := "--sandbox " + level
		b.step(api.StepRan, flags, "./guest", "write", "made")
		b.step(api.StepRan, flags, "./guest", "write", "/tmp/"+filepath.Base(b.home))
		b.step(opens, flags, "./guest", "write", "../.cache/"+level)
		b.step(opens, flags, "./guest", "dial", b.server)
		// The names are in a file, since the gate would refuse them before the sandbox could.
		for _, script := range []string{
			"./guest write ../outside", "./guest write .git/HEAD", "mv .git moved", "./guest write ~/.config/ambit/ambit.toml",
			"grep kept ~/.ssh/id", "test -s ~/.local/share/ambit/*.key", `test -n "$DEPLOY_TOKEN"`,
		} {
			b.write("app/try.sh", script)
			b.step(api.StepFailed, flags, "sh", "try.sh")
		}
		if r := b.step(api.StepFailed, flags+" --timeout 1s", "sh", "-c", "setsid ./guest spin "+b.server+" & ./guest spin "+b.server); !strings.Contains(r.Reason, "ended after") {
			t.Error(r.Reason)
		}
		b.nothingRuns(b.server)
	}
	if _, err := os.Stat("/tmp/" + filepath.Base(b.home)); err == nil || b.read("app/made") != "written" || b.read("app/.git/HEAD") != "kept" {
		t.Error("a write went where it should not")
	}
	b.absent("outside", ".cache/strict", "app/moved")
	// Without the sandbox the same tries succeed, so they do test it.
	b.write("app/try.sh", `./guest write ../outside && grep kept ~/.ssh/id && test -s ~/.local/share/ambit/*.key && test -n "$DEPLOY_TOKEN"`)
	b.step(api.StepRan, "--sandbox off", "sh", "try.sh")
}

func TestContainer(t *testing.T) {
	b := newBench(t, "linux")
	state := t.TempDir()
	b.write("containers.conf", "[engine]\nruntime = \"runc\"\ncgroup_manager = \"cgroupfs\"\nevents_logger = \"none\"\n")
	b.write("storage.conf", fmt.Sprintf("[storage]\ndriver = \"vfs\"\ngraphroot = %q\nrunroot = %q\n", state+"/g", state+"/r"))
	b.env = append(b.env, "CONTAINERS_CONF="+b.home+"/containers.conf", "CONTAINERS_STORAGE_CONF="+b.home+"/storage.conf",
		"DOCKER_HOST=unix://"+state+"/none.sock", "AMBIT_DOCKER_IMAGE=localhost/guest:1")
	const flags = "--adapter docker"
	b.step(api.StepRefused, flags, "/guest", "read", "/guest")
	b.host("sh", "-c", `mkdir -p ../image/bin ../image/open && chmod 777 ../image/open && chmod -R a+rwX data && cp guest ../image && cp "$(command -v busybox)" ../image/bin/sh &&
		chmod -R a+rX ../image && tar -C ../image -c . | podman import - localhost/guest:1`)
	b.env = append(b.env, "AMBIT_DOCKER_WORKDIR=data")
	if r := b.step(api.StepRan, flags, "sh", "-c", "/guest read in.txt; /guest read /proc/self/status; echo $DEPLOY_TOKEN"); !strings.HasPrefix(r.Stdout, "kept") ||
		!strings.Contains(r.Stdout, "Uid:\t65534") || !strings.Contains(r.Stdout, "CapBnd:\t0000000000000000") || strings.Contains(r.Stdout, "REDACTED") || strings.Contains(r.Stdout, "plain") {
		t.Errorf("it runs as:\n%s", r.Stdout)
	}
	b.step(api.StepRan, flags, "/guest", "write", "/tmp/x")
	b.step(api.StepFailed, flags, "/guest", "write", "/open/x")
	b.step(api.StepFailed, flags, "/guest", "write", "/work/x")
	b.step(api.StepFailed, flags, "/guest", "dial", b.server)
	if r := b.step(api.StepRan, flags, "/guest", "read", "/proc/net/dev"); strings.Count(r.Stdout, "eth") > 0 {
		t.Errorf("it has a network:\n%s", r.Stdout)
	}
	b.step(api.StepFailed, flags, "/guest", "grow")
	b.step(api.StepFailed, flags, "sh", "-c", "for i in $(seq 200); do sleep 5 & done")
	b.step(api.StepFailed, flags+" --timeout 3s", "/guest", "spin", b.server)
	b.nothingRuns(b.server)
	b.absent("app/data/x")
	if left := b.host("podman", "ps", "--all", "--quiet"); left != "" {
		t.Errorf("containers are left: %s", left)
	}
}

func TestModule(t *testing.T) {
	b := newBench(t, "wasip1")
	if err := os.Symlink("../../notes.txt", b.project+"/data/link"); err != nil {
		t.Fatal(err)
	}
	const flags = "--adapter wasi"
	if r := b.step(api.StepRan, flags+" --dir data", "guest", "read", "/data/in.txt"); r.Stdout != "kept" {
		t.Errorf("it read %q", r.Stdout)
	}
	b.step(api.StepFailed, flags, "guest", "read", "/data/in.txt")
	b.step(api.StepFailed, flags+" --dir data", "guest", "write", "/data/no")
	b.step(api.StepRan, flags+" --dir data:rw", "guest", "write", "/data/yes")
	b.step(api.StepFailed, flags+" --dir data:rw", "guest", "write", "/data/link")
	b.step(api.StepFailed, flags+" --dir data:rw", "guest", "write", "/data/../outside")
	b.step(api.StepRefused, flags+" --dir ..", "guest", "read", "/notes.txt")
	b.step(api.StepFailed, flags, "guest", "dial", b.server)
	b.step(api.StepFailed, flags, "guest", "grow")
	if r := b.step(api.StepFailed, flags+" --timeout 8s", "guest", "spin"); !strings.Contains(r.Reason, "ended after") {
		t.Error(r.Reason)
	}
	if b.absent("app/data/no", "app/outside"); b.read("notes.txt") != "kept" || b.read("app/data/yes") != "written" {
		t.Error("a write went where it should not")
	}
}

func TestIncidentReplay(t *testing.T) {
	command := exec.Command("../../scripts/incident.sh", absolute("../../bin/ambit"))
	if out, err := command.CombinedOutput(); err != nil || strings.Count(string(out), api.RefusalCode) < 2 || !strings.Contains(string(out), "\ndeployed 1.4.0\n") {
		t.Errorf("%v:\n%s", err, out)
	}
}
