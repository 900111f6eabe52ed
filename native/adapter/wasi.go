package adapter

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"ambit/native/files"
)

const (
	wasmMagic       = "\x00asm"
	wasmPageSize    = 64 << 10
	wasmMemoryLimit = 256 << 20
	// writableSuffix follows the name of a folder that the module may write.
	writableSuffix = ":rw"
)

// wasiModule runs a WebAssembly file, which can see only the given folders.
type wasiModule struct {
	Bounds
	folders []string
}

func (m wasiModule) String() string {
	if len(m.folders) == 0 {
		return WASI
	}
	var settings []string
	for _, folder := range m.folders {
		name, writable := strings.CutSuffix(folder, writableSuffix)
		access := "reading "
		if writable {
			access = "writing "
		}
		settings = append(settings, access+m.RealPath(name))
	}
	return WASI + " (" + strings.Join(settings, ", ") + ")"
}

func (m wasiModule) Ready(_ context.Context, argv []string) error {
	if _, err := m.mounts(); err != nil {
		return err
	}
	code, err := files.Read(m.RealPath(argv[0]))
	if err != nil || !bytes.HasPrefix(code, []byte(wasmMagic)) {
		return fmt.Errorf("%s is not a WebAssembly module", argv[0])
	}
	return nil
}

// mounts mounts each folder under the name that the user gave, so that the same name works in the
// module's arguments.
func (m wasiModule) mounts() (wazero.FSConfig, error) {
	config := wazero.NewFSConfig()
	for _, folder := range m.folders {
		name, writable := strings.CutSuffix(folder, writableSuffix)
		root, err := m.mountableFolder(name)
		if err != nil {
			return nil, err
		}
		confined := confinedFS{disk: sysfs.DirFS(root), bounds: m.Bounds, root: root, writable: writable}
		config = config.(sysfs.FSConfig).WithSysFSMount(confined, path.Join("/", name))
	}
	return config, nil
}

func (m wasiModule) Run(ctx context.Context, argv []string, stdout, stderr io.Writer) (int, error) {
	mounts, mountErr := m.mounts()
	code, readErr := files.Read(m.RealPath(argv[0]))
	if err := errors.Join(mountErr, readErr); err != nil {
		return 0, err
	}
	engineConfig := wazero.NewRuntimeConfig().
		WithMemoryLimitPages(wasmMemoryLimit / wasmPageSize).
		WithCloseOnContextDone(true)
	engine := wazero.NewRuntimeWithConfig(ctx, engineConfig)
	defer engine.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, engine)

	// wazero's own sleep would carry on past the step's time limit.
	sleep := func(nanoseconds int64) {
		select {
		case <-time.After(time.Duration(nanoseconds)):
		case <-ctx.Done():
		}
	}
	moduleConfig := wazero.NewModuleConfig().
		WithArgs(argv...).
		WithFSConfig(mounts).
		WithStdout(stdout).
		WithStderr(stderr).
		WithSysWalltime().
		WithSysNanotime().
		WithNanosleep(sleep).
		WithRandSource(rand.Reader)
	_, err := engine.InstantiateWithConfig(ctx, code, moduleConfig)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	var exit *sys.ExitError
	if errors.As(err, &exit) {
		return int(exit.ExitCode()), nil
	}
	return 0, err
}
