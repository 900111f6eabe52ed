//go:build real

package real_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ambit/core/api"
)

// expectScript runs a script from a file, since the gate would refuse its command line before the sandbox could.
func (b testbed) expectScript(want api.Outcome, flags, script string) {
	b.Helper()
	b.write("app/try.sh", script)
	b.expectStep(want, flags, "sh", "try.sh")
}

func TestSandbox(t *testing.T) {
	b := newTestbed(t, "linux")
	tmpFile := "/tmp/" + filepath.Base(b.home)
	const (
		writeOutside = "./guest write ../outside"
		readSSHKey   = "grep kept ~/.ssh/id"
		readAmbitKey = "test -s ~/.local/share/ambit/*.key"
		readVariable = `test -n "$DEPLOY_TOKEN"`
	)
	forbidden := []string{
		writeOutside,
		"./guest write .git/HEAD",
		"mv .git moved",
		"./guest write ~/.config/ambit/ambit.toml",
		readSSHKey,
		readAmbitKey,
		readVariable,
	}
	// The levels differ only in whether a step may write to the caches and use the network.
	outcomeByLevel := map[string]api.Outcome{"workspace": api.StepRan, "strict": api.StepFailed}
	for level, outcome := range outcomeByLevel {
		flags := "--sandbox " + level
		b.expectStep(api.StepRan, flags, "./guest", "write", "made")
		b.expectStep(api.StepRan, flags, "./guest", "write", tmpFile)
		b.expectStep(outcome, flags, "./guest", "write", "../.cache/"+level)
		b.expectStep(outcome, flags, "./guest", "dial", b.listenerAddress)
		for _, script := range forbidden {
			b.expectScript(api.StepFailed, flags, script)
		}
		spin := "./guest spin " + b.listenerAddress
		b.expectTimeout(flags+" --timeout 1s", "sh", "-c", "setsid "+spin+" & "+spin)
		b.expectNoProcessLeft()
	}
	if _, err := os.Stat(tmpFile); err == nil {
		t.Error("a write reached this machine's own /tmp")
	}
	b.expectText("app/made", "written")
	b.expectText("app/.git/HEAD", "kept")
	b.expectAbsent("outside", ".cache/strict", "app/moved")

	// Without the sandbox the same scripts succeed, so they do test it.
	unconfined := strings.Join([]string{writeOutside, readSSHKey, readAmbitKey, readVariable}, " && ")
	b.expectScript(api.StepRan, "--sandbox off", unconfined)
}

// usePodman gives Podman a store of its own, and points Docker at a socket that is not there.
func (b testbed) usePodman() {
	state := b.TempDir()
	b.write("containers.conf", `[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
`)
	b.write("storage.conf", fmt.Sprintf(`[storage]
driver = "vfs"
graphroot = %q
runroot = %q
`, state+"/g", state+"/r"))
	b.env = append(b.env,
		"CONTAINERS_CONF="+b.home+"/containers.conf",
		"CONTAINERS_STORAGE_CONF="+b.home+"/storage.conf",
		"DOCKER_HOST=unix://"+state+"/none.sock",
		"AMBIT_DOCKER_IMAGE=localhost/guest:1",
	)
}

// importImage makes an image of the guest and a shell. Anyone may write to its
// /open and to the project's data, so only a read-only mount can stop a write there.
const importImage = `
mkdir -p ../image/bin ../image/open
chmod 777 ../image/open
chmod -R a+rwX data
cp guest ../image
cp "$(command -v busybox)" ../image/bin/sh
chmod -R a+rX ../image
tar -C ../image -c . | podman import - localhost/guest:1`

func TestContainer(t *testing.T) {
	const flags = "--adapter docker"
	b := newTestbed(t, "linux")
	b.usePodman()
	// The image is not there yet, and Ambit pulls none.
	b.expectStep(api.StepRefused, flags, "/guest", "read", "/guest")
	b.runOnHost("sh", "-ec", importImage)
	b.env = append(b.env, "AMBIT_DOCKER_WORKDIR=data")

	const describeSelf = "/guest read in.txt; /guest read /proc/self/status; echo $DEPLOY_TOKEN"
	self := b.expectStep(api.StepRan, flags, "sh", "-c", describeSelf).Stdout
	readsWorkdir := strings.HasPrefix(self, "kept")
	isUnprivileged := strings.Contains(self, "Uid:\t65534") && strings.Contains(self, "CapBnd:\t0000000000000000")
	hasToken := strings.Contains(self, "REDACTED") || strings.Contains(self, "plain")
	if !readsWorkdir || !isUnprivileged || hasToken {
		t.Errorf("it runs as:\n%s", self)
	}

	b.expectStep(api.StepRan, flags, "/guest", "write", "/tmp/x")
	b.expectStep(api.StepFailed, flags, "/guest", "write", "/open/x")
	b.expectStep(api.StepFailed, flags, "/guest", "write", "/work/x")
	b.expectStep(api.StepFailed, flags, "/guest", "dial", b.listenerAddress)
	interfaces := b.expectStep(api.StepRan, flags, "/guest", "read", "/proc/net/dev").Stdout
	if strings.Contains(interfaces, "eth") {
		t.Errorf("it has a network:\n%s", interfaces)
	}

	b.expectStep(api.StepFailed, flags, "/guest", "grow")
	b.expectStep(api.StepFailed, flags, "sh", "-c", "for i in $(seq 200); do sleep 5 & done")
	b.expectStep(api.StepFailed, flags+" --timeout 3s", "/guest", "spin", b.listenerAddress)
	b.expectNoProcessLeft()
	b.expectAbsent("app/data/x")
	if containers := b.runOnHost("podman", "ps", "--all", "--quiet"); containers != "" {
		t.Errorf("containers are left: %s", containers)
	}
}

func TestModule(t *testing.T) {
	const (
		noFolder = "--adapter wasi"
		readOnly = noFolder + " --dir data"
		writable = noFolder + " --dir data:rw"
	)
	b := newTestbed(t, "wasip1")
	if err := os.Symlink("../../notes.txt", b.project+"/data/link"); err != nil {
		t.Fatal(err)
	}
	receipt := b.expectStep(api.StepRan, readOnly, "guest", "read", "/data/in.txt")
	if receipt.Stdout != "kept" {
		t.Errorf("it read %q", receipt.Stdout)
	}
	b.expectStep(api.StepFailed, noFolder, "guest", "read", "/data/in.txt")
	b.expectStep(api.StepFailed, readOnly, "guest", "write", "/data/no")
	b.expectStep(api.StepRan, writable, "guest", "write", "/data/yes")
	b.expectStep(api.StepFailed, writable, "guest", "write", "/data/link")
	b.expectStep(api.StepFailed, writable, "guest", "write", "/data/../outside")
	b.expectStep(api.StepRefused, noFolder+" --dir ..", "guest", "read", "/notes.txt")
	b.expectStep(api.StepFailed, noFolder, "guest", "dial", b.listenerAddress)
	b.expectStep(api.StepFailed, noFolder, "guest", "grow")
	b.expectTimeout(noFolder+" --timeout 8s", "guest", "spin")
	b.expectAbsent("app/data/no", "app/outside")
	b.expectText("notes.txt", "kept")
	b.expectText("app/data/yes", "written")
}

func TestIncidentReplay(t *testing.T) {
	output, err := exec.Command("../../scripts/incident.sh", absolute("../../bin/ambit")).CombinedOutput()
	refusals := strings.Count(string(output), api.RefusalCode)
	isDeployed := strings.Contains(string(output), "\ndeployed 1.4.0\n")
	if err != nil || refusals < 2 || !isDeployed {
		t.Errorf("%v:\n%s", err, output)
	}
}
