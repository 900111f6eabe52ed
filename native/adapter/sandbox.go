package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"ambit/native/process"
)

// sandbox runs a step on this machine, confined by bubblewrap on Linux and by Seatbelt on macOS.
type sandbox struct {
	Bounds
	level SandboxLevel
	goos  string
}

func (s sandbox) String() string { return fmt.Sprintf("%s (%s)", Sandbox, s.level) }

// Ready runs a command that does nothing, because an installed sandbox can still be unable to start.
func (s sandbox) Ready(ctx context.Context, _ []string) error {
	if s.level == Off {
		return nil
	}
	argv, env, err := s.wrap([]string{"/bin/sh", "-c", ":"})
	if err != nil {
		return err
	}
	return runQuietly(ctx, argv, env, s.Dir)
}

func (s sandbox) Run(ctx context.Context, argv []string, stdout, stderr io.Writer) (int, error) {
	killOrphans := process.AdoptOrphans()
	defer killOrphans()
	if s.level == Off {
		return runProgram(ctx, argv, s.Env, s.Dir, stdout, stderr)
	}
	if _, err := process.FindExecutables(argv[0], s.Env, s.Dir); err != nil {
		return statusNotFound, err
	}
	wrapped, env, err := s.wrap(argv)
	if err != nil {
		return 0, err
	}
	return runProgram(ctx, wrapped, env, s.Dir, stdout, stderr)
}

// wrap returns the command line and the environment that run argv inside the sandbox.
func (s sandbox) wrap(argv []string) ([]string, map[string]string, error) {
	env := withoutSecrets(s.Env)
	switch s.goos {
	case "darwin":
		return append([]string{"/usr/bin/sandbox-exec", "-p", s.seatbeltProfile()}, argv...), env, nil
	case "linux":
		bwrap, err := s.findTrustedProgram("bwrap")
		if err != nil {
			return nil, nil, errNoBubblewrap
		}
		env["TMPDIR"] = "/tmp"
		if s.level == Strict || !exists(s.Home+"/.cache") {
			env["XDG_CACHE_HOME"] = "/tmp/.cache"
		}
		return slices.Concat([]string{bwrap}, s.bubblewrapArgs(), []string{"--chdir", s.Dir, "--"}, argv), env, nil
	default:
		return nil, nil, fmt.Errorf("there is no sandbox on %s; choose --adapter docker or wasi", s.goos)
	}
}

var errNoBubblewrap = errors.New(
	`bwrap is not installed; install the package "bubblewrap", or choose another --adapter`)

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// writableFolders lists the folders of this machine that a step may write.
func (s sandbox) writableFolders() []string {
	var folders []string
	if s.level == Workspace {
		folders = slices.Clone(s.Caches)
	}
	if s.ProjectWritable() {
		folders = append(folders, s.Project)
	}
	return folders
}
