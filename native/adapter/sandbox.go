package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"ambit/native/process"
)

// sandbox runs a step on this machine, confined by bubblewrap on Linux and by Seatbelt on macOS.
type sandbox struct {
	Bounds
	level SandboxLevel
	goos  string
	// input is the step's stdin. Only a hook has any.
	input []byte
}

func (s sandbox) program(argv []string, env map[string]string) program {
	return program{argv: argv, env: env, dir: s.Dir, input: s.input}
}

// RunHook runs a hook's command at a level of the sandbox, with no variable that looks like a secret.
func RunHook(
	ctx context.Context, bounds Bounds, level SandboxLevel, argv []string, input []byte, output io.Writer,
) (int, error) {
	bounds.Env = withoutSecrets(bounds.Env)
	hook := sandbox{Bounds: bounds, level: cmp.Or(level, Workspace), goos: runtime.GOOS, input: input}
	return hook.Run(ctx, argv, output, output)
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
	return s.program(argv, env).runQuietly(ctx)
}

func (s sandbox) Run(ctx context.Context, argv []string, stdout, stderr io.Writer) (int, error) {
	if s.level == Off {
		return s.program(argv, s.Env).run(ctx, stdout, stderr)
	}
	if _, err := process.FindExecutables(argv[0], s.Env, s.Dir); err != nil {
		return statusNotFound, err
	}
	wrapped, env, err := s.wrap(argv)
	if err != nil {
		return 0, err
	}
	return s.program(wrapped, env).run(ctx, stdout, stderr)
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
		return nil, nil, fmt.Errorf(
			"there is no sandbox on %s; choose --adapter docker or wasi, or --sandbox off", s.goos)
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
