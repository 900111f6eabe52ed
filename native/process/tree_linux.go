package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// newSessionAttributes also has the kernel kill the program if Ambit itself dies.
func newSessionAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// adoptOrphans makes this process the parent of any descendant whose own parent exits.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// childrenByParent returns the ids of all running processes, by the id of their parent.
func childrenByParent() map[int][]int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if parent, ok := parentOf(pid); ok {
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

// parentOf returns the id of a process's parent. ok is false if the process has gone.
func parentOf(pid int) (parent int, ok bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The file reads "pid (name) state parent …", and the name may itself hold spaces and brackets.
	afterName := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	const parentField = 1
	if len(afterName) <= parentField {
		return 0, false
	}
	parent, err := strconv.Atoi(string(afterName[parentField]))
	return parent, err == nil
}
