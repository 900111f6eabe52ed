package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func newSessionAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// adoptOrphans does nothing, because macOS gives every orphan to launchd.
func adoptOrphans() {}

// childrenByParent returns the ids of all running processes, by the id of their parent.
func childrenByParent() map[int][]int {
	children := map[int][]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, info := range processes {
		parent := int(info.Eproc.Ppid)
		children[parent] = append(children[parent], int(info.Proc.P_pid))
	}
	return children
}
