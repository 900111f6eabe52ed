package cli_test

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"ambit/native/cli"
)

// confined is ambit, killed by the kernel if it opens a socket or runs a program.
func confined() {
	// Go opens a pipe before it starts any program.
	filter := killOn(unix.SYS_SOCKET, unix.SYS_EXECVE, unix.SYS_PIPE2)
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno := unix.Syscall(
		unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_TSYNC,
		uintptr(unsafe.Pointer(&program)),
	)
	if errno != 0 {
		panic(errno)
	}
	os.Exit(cli.Main())
}

// killOn returns a seccomp filter that kills the process at any of the system calls, and allows all others.
func killOn(calls ...uint32) []unix.SockFilter {
	loadCallNumber := unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
	kill := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_KILL_PROCESS}

	filter := []unix.SockFilter{loadCallNumber}
	for i, call := range calls {
		// A match jumps over the remaining comparisons and over allow.
		jumpToKill := uint8(len(calls) - i)
		compare := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jt: jumpToKill}
		filter = append(filter, compare)
	}
	return append(filter, allow, kill)
}
