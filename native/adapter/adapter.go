// Package adapter runs an approved step in a sandbox, a container or a WebAssembly runtime, or only
// pretends to run it. An adapter never decides whether a step is allowed, and one that cannot run a
// step never falls back to another.
package adapter

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
)

// Adapter runs steps within Bounds.
type Adapter interface {
	// String returns the adapter's name and every setting that widens what a step can do.
	// An approval is valid only for this exact text.
	String() string
	// Ready returns the reason why the adapter cannot run argv, or nil. Call it before Run.
	Ready(ctx context.Context, argv []string) error
	// Run returns the step's exit status, and ends the processes that the step started.
	Run(ctx context.Context, argv []string, stdout, stderr io.Writer) (int, error)
}

// The adapters' names.
const (
	Sandbox   = "sandbox"
	Docker    = "docker"
	WASI      = "wasi"
	Simulated = "simulated"
)

// SandboxLevel is how tightly the sandbox confines a step.
type SandboxLevel string

// The levels of the sandbox.
const (
	// Workspace lets a step write the project and the package caches, and use the network.
	Workspace SandboxLevel = "workspace"
	// Strict lets a step write the project, and gives it no network.
	Strict SandboxLevel = "strict"
	// Off runs a step with no sandbox.
	Off SandboxLevel = "off"
)

// Choice is an adapter and its settings, as the user gave them.
type Choice struct {
	// Name is one of the adapters' names. Empty means Sandbox.
	Name string
	// Level applies to the sandbox. Empty means Workspace.
	Level SandboxLevel
	// Folders are the folders that a WebAssembly module may read. It may also write one that ends in ":rw".
	Folders []string
}

// Validate returns an error if the choice names an unknown adapter or level, or gives folders to an
// adapter that takes none.
func (c Choice) Validate() error {
	name := cmp.Or(c.Name, Sandbox)
	if !slices.Contains([]string{Sandbox, Docker, WASI, Simulated}, name) {
		return fmt.Errorf("no adapter %q; write sandbox, docker, wasi or simulated", name)
	}
	if !slices.Contains([]SandboxLevel{"", Workspace, Strict, Off}, c.Level) {
		return fmt.Errorf("no sandbox level %q; write workspace, strict or off", c.Level)
	}
	if len(c.Folders) > 0 && name != WASI {
		return fmt.Errorf("--dir is for the adapter wasi, not for %s", name)
	}
	return nil
}

// New returns the adapter for a choice that has passed Validate.
func New(choice Choice, bounds Bounds) Adapter {
	switch choice.Name {
	case Docker:
		return newContainer(bounds)
	case WASI:
		return wasiModule{Bounds: bounds, folders: choice.Folders}
	case Simulated:
		return simulation{}
	default:
		return sandbox{Bounds: bounds, level: cmp.Or(choice.Level, Workspace), goos: runtime.GOOS}
	}
}

// NameOf returns an adapter's name without its settings.
func NameOf(adapter Adapter) string {
	name, _, _ := strings.Cut(adapter.String(), " ")
	return name
}

// simulation runs nothing, and reports that every step succeeded.
type simulation struct{}

func (simulation) String() string { return Simulated }

func (simulation) Ready(context.Context, []string) error { return nil }

func (simulation) Run(context.Context, []string, io.Writer, io.Writer) (int, error) { return 0, nil }
