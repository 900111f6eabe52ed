package control_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/shell"
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/discover"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/readers/load"
)

// fakeAdapter runs nothing, and notes each program that it is asked about.
type fakeAdapter struct {
	name       string
	notReady   error
	askedAbout []string
}

func (f *fakeAdapter) String() string { return f.name }

func (f *fakeAdapter) Ready(_ context.Context, argv []string) error {
	f.askedAbout = append(f.askedAbout, argv[0])
	return f.notReady
}

func (f *fakeAdapter) Run(context.Context, []string, io.Writer, io.Writer) (int, error) {
	return 0, nil
}

func (f *fakeAdapter) expectAskedAbout(t *testing.T, programs ...string) {
	t.Helper()
	if !slices.Equal(f.askedAbout, programs) {
		t.Errorf("the adapter was asked about %q, not %q", f.askedAbout, programs)
	}
}

// newPlane returns a plane on an empty home folder, whose steps go to fake.
func newPlane(t *testing.T, fake *fakeAdapter) *control.Plane {
	home := filepath.ToSlash(t.TempDir())
	machine := discover.Machine()
	machine.Home = home
	machine.Dir = home
	// The ceiling keeps a repository above the temporary folder from being the project.
	machine.Env = map[string]string{"PATH": machine.Env["PATH"], "AMBIT_CEILING": filepath.Dir(home)}
	session := &ops.Session{Source: &source.Source{Loader: load.New(), Machine: machine}}
	options := control.Options{Mode: authority.Default, Timeout: time.Minute, MaxOutput: 1 << 10}
	plane, err := control.New(t.Context(), session, session.Source.Load(source.WithoutSnapshot), options)
	if err != nil {
		t.Fatal(err)
	}
	plane.Adapter = fake
	return plane
}

func expectOutcome(t *testing.T, plane *control.Plane, want api.Outcome, argv ...string) {
	t.Helper()
	use, err := plane.Loaded.Use("shell-execution")
	if err != nil {
		t.Fatal(err)
	}
	step := control.Step{Use: use, Call: authority.Call{Command: shell.Quote(argv)}, Argv: argv}
	approve := func(authority.Verdict, *api.Receipt) error { return nil }
	receipt, err := plane.Run(t.Context(), step, approve)
	if err != nil || receipt.Outcome != want {
		t.Fatalf("%q: got %s (%s) and the error %v; want %s", argv, receipt.Outcome, receipt.Reason, err, want)
	}
}

func TestTheAdapterIsAskedOnceForEachProgram(t *testing.T) {
	fake := &fakeAdapter{name: adapter.Sandbox}
	plane := newPlane(t, fake)
	// The agent checks its shell like this before it starts.
	if err := plane.CheckAdapter(t.Context(), "sh"); err != nil {
		t.Fatal(err)
	}
	expectOutcome(t, plane, api.StepRan, "sh", "-c", "ls")
	expectOutcome(t, plane, api.StepRan, "sh", "-c", "pwd")
	fake.expectAskedAbout(t, "sh")

	fake.notReady = errors.New("ls is not a WebAssembly module")
	expectOutcome(t, plane, api.StepRefused, "ls")
	fake.expectAskedAbout(t, "sh", "ls")
}

func TestAnAdapterThatCouldNotStartIsAskedAgain(t *testing.T) {
	fake := &fakeAdapter{name: adapter.Sandbox, notReady: errors.New("bwrap is not installed")}
	plane := newPlane(t, fake)
	expectOutcome(t, plane, api.StepRefused, "ls")
	fake.notReady = nil
	expectOutcome(t, plane, api.StepRan, "ls")
	fake.expectAskedAbout(t, "ls", "ls")
}

func TestAContainerIsAskedBeforeEveryStep(t *testing.T) {
	fake := &fakeAdapter{name: adapter.Docker}
	plane := newPlane(t, fake)
	expectOutcome(t, plane, api.StepRan, "ls")
	fake.notReady = errors.New("the folder holds credentials")
	expectOutcome(t, plane, api.StepRefused, "ls")
}
