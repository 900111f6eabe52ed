package process

import (
	"errors"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processTree is a job object, which holds a program and every process that it starts.
type processTree struct {
	job windows.Handle
}

// newCommand leaves any error in the command's Err, which Start returns.
func newCommand(file string, argv []string) *exec.Cmd {
	line, lineErr := cmdLine(file, argv)
	if line == "" && lineErr == nil {
		return exec.Command(file, argv[1:]...)
	}
	// A cmd.exe that is found on PATH could be a project's own.
	systemDir, dirErr := windows.GetSystemDirectory()
	return &exec.Cmd{
		Path:        filepath.Join(systemDir, "cmd.exe"),
		SysProcAttr: &syscall.SysProcAttr{CmdLine: line},
		Err:         errors.Join(lineErr, dirErr),
	}
}

// startTree starts a command, and puts it in a job of its own.
func startTree(command *exec.Cmd) (processTree, error) {
	job, err := newKillOnCloseJob()
	if err != nil {
		return processTree{}, err
	}
	if err := command.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return processTree{}, err
	}
	// Assigning fails only for a program that has ended already.
	_ = command.Process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	return processTree{job: job}, nil
}

// newKillOnCloseJob returns a job object that kills its processes when it is closed.
func newKillOnCloseJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(
		job,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

// recordDescendants does nothing, because the job already holds them.
func (*processTree) recordDescendants() {}

// terminate does nothing, because Windows has no signal that asks a job to exit.
func (*processTree) terminate() {}

func (t *processTree) kill() { _ = windows.CloseHandle(t.job) }

// AdoptOrphans does nothing on Windows, since no process can leave its job.
func AdoptOrphans() (killLeftovers func()) { return func() {} }
