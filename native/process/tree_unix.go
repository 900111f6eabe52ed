//go:build unix

package process

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// processTree is a program's process group, and its descendants, which may have left that group.
type processTree struct {
	leader      int
	descendants []int
}

func newCommand(file string, argv []string) *exec.Cmd { return &exec.Cmd{Path: file, Args: argv} }

// startTree starts a command in a session of its own. That gives it a process
// group to signal, and also keeps it from prompting at the terminal.
func startTree(command *exec.Cmd) (processTree, error) {
	command.SysProcAttr = newSessionAttributes()
	if err := command.Start(); err != nil {
		return processTree{}, err
	}
	return processTree{leader: command.Process.Pid}, nil
}

// recordDescendants must run before the program is ended. Afterwards no chain of parents leads to them.
func (t *processTree) recordDescendants() { t.descendants = descendantsOf(t.leader) }

// terminate asks the process group to exit. A negative id stands for the group.
func (t *processTree) terminate() { _ = syscall.Kill(-t.leader, syscall.SIGTERM) }

func (t *processTree) kill() {
	killAll(t.descendants)
	_ = syscall.Kill(-t.leader, syscall.SIGKILL)
}

// killAll ignores errors, since most of the processes have usually exited already.
func killAll(pids []int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// descendantsOf leaves out the spared processes, and all that they have started.
func descendantsOf(root int, spared ...int) []int {
	children := childrenByParent()
	isSpared := func(pid int) bool { return slices.Contains(spared, pid) }
	descendants := slices.DeleteFunc(children[root], isSpared)
	// The list is its own queue: it grows while it is walked.
	for i := 0; i < len(descendants); i++ {
		descendants = append(descendants, children[descendants[i]]...)
	}
	return descendants
}

// AdoptOrphans makes this process the parent of its children's orphans, where the system allows that.
// The function that it returns kills every descendant that was started in between, unless by a process
// that already ran, such as a server. Call it only when every Process that was started since has ended.
func AdoptOrphans() (killLeftovers func()) {
	adoptOrphans()
	existing := descendantsOf(os.Getpid())
	return func() { killDescendantsExcept(existing) }
}

// killDescendantsExcept works in rounds, since a process may start another before it is killed.
func killDescendantsExcept(spared []int) {
	const (
		maxRounds  = 100
		timeToExit = 2 * time.Millisecond
	)
	for range maxRounds {
		leftovers := descendantsOf(os.Getpid(), spared...)
		if len(leftovers) == 0 {
			return
		}
		killAll(leftovers)
		time.Sleep(timeToExit)
		// An adopted process stays listed as a zombie until this process waits for it.
		for _, pid := range leftovers {
			_, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
		}
	}
}
