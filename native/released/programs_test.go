package released_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ambit/native/fake"
)

const moduleRoot = "../.."

var givenProgram = flag.String("ambit", "", "test this `program` instead of building one")

// buildDir holds the programs under test. It is removed when the tests end.
var buildDir string

func TestMain(m *testing.M) {
	testscript.Main(withBuildDir{m}, map[string]func(){"fake": func() { os.Exit(fake.Main()) }})
}

type withBuildDir struct{ tests *testing.M }

func (w withBuildDir) Run() int {
	var err error
	buildDir, err = os.MkdirTemp("", "programs")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(buildDir)
	return w.tests.Run()
}

// buildPrograms fills two folders of buildDir: "shipped" has ambit and, if there is one, ambit-hook beside it.
// "alone" has only ambit, as after "go install".
var buildPrograms = sync.OnceValue(func() error {
	shipped := filepath.Join(buildDir, "shipped")
	alone := filepath.Join(buildDir, "alone")
	if err := errors.Join(os.Mkdir(shipped, 0o700), os.Mkdir(alone, 0o700), watchSources()); err != nil {
		return err
	}
	if err := install(shipped); err != nil {
		return err
	}
	return os.Link(filepath.Join(shipped, "ambit"), filepath.Join(alone, "ambit"))
})

func install(dir string) error {
	if *givenProgram != "" {
		return exec.Command("cp", *givenProgram, filepath.Join(dir, "ambit")).Run()
	}
	packages := []string{"./native/ambit"}
	if _, err := os.Stat(filepath.Join(moduleRoot, "native", "ambit-hook")); err == nil {
		packages = append(packages, "./native/ambit-hook")
	}
	return goBuild(dir+"/", nil, packages...)
}

func goBuild(output string, env []string, packages ...string) error {
	// Without debug information, linking takes half the time.
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	build := exec.Command("go", append(args, packages...)...)
	build.Dir = moduleRoot
	build.Env = append(os.Environ(), env...)
	if printed, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, printed)
	}
	return nil
}

// watchSources lists the source folders. "go test" does not see what "go build" reads, and would otherwise
// answer from its cache after the programs have changed.
func watchSources() error {
	for _, name := range []string{"core", "curated", "native", "readers", "wasm"} {
		err := filepath.WalkDir(filepath.Join(moduleRoot, name), func(_ string, _ fs.DirEntry, err error) error {
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// machine is a home folder and a project, both empty at first, and an installation of Ambit.
type machine struct {
	t *testing.T
	// root holds home and project.
	root, home, project string
	program             string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	must(t, buildPrograms())
	return machineIn(t, t.TempDir())
}

func machineIn(t *testing.T, dir string) *machine {
	t.Helper()
	root, err := filepath.EvalSymlinks(dir)
	must(t, err)
	m := &machine{
		t:       t,
		root:    root,
		home:    filepath.Join(root, "home"),
		project: filepath.Join(root, "app"),
		program: filepath.Join(buildDir, "shipped", "ambit"),
	}
	must(t, os.MkdirAll(m.home, 0o700))
	m.write("../app/.git/HEAD", "ref: refs/heads/topic\n")
	return m
}

func (m *machine) env() []string {
	fakeDir := filepath.SplitList(os.Getenv("PATH"))[0]
	return []string{
		"HOME=" + m.home,
		"USER=ana",
		"TZ=UTC",
		"PATH=" + filepath.Dir(m.program) + string(filepath.ListSeparator) + fakeDir,
		"AMBIT_CEILING=" + filepath.Dir(m.root),
		"GORACE=atexit_sleep_ms=0",
	}
}

// write makes a file, whose name is relative to the home folder.
func (m *machine) write(name, text string) {
	m.t.Helper()
	file := filepath.Join(m.home, name)
	must(m.t, os.MkdirAll(filepath.Dir(file), 0o700))
	must(m.t, os.WriteFile(file, []byte(text), 0o600))
}

// read returns the text of a file in the home folder, or "" if there is none.
func (m *machine) read(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(filepath.Join(m.home, name))
	if !errors.Is(err, fs.ErrNotExist) {
		must(m.t, err)
	}
	return string(data)
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = m.project
	command.Env = m.env()
	return command
}

type result struct {
	stdout, stderr string
	exitCode       int
}

func (m *machine) run(stdin, program string, args ...string) result {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	command := m.command(program, args...)
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = &stdout
	command.Stderr = &stderr
	err := command.Run()
	if command.ProcessState == nil {
		m.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// ambit runs a command that must succeed, and returns what it printed.
func (m *machine) ambit(args ...string) string {
	m.t.Helper()
	got := m.run("", m.program, args...)
	if got.exitCode != 0 {
		m.t.Fatalf("ambit %s exits %d: %s", strings.Join(args, " "), got.exitCode, got.stderr)
	}
	return got.stdout
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}
