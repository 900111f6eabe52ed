package adapter

import (
	"io/fs"
	"path"

	wasmfs "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
)

// confinedFS is a folder as a WebAssembly module sees it. It checks each access with Bounds.CheckAccess,
// because wazero's own mounts follow a link to anywhere on the machine.
type confinedFS struct {
	wasmfs.UnimplementedFS
	disk     wasmfs.FS
	bounds   Bounds
	root     string
	writable bool
}

func (f confinedFS) mayRead(name string) bool {
	return f.withinBounds(name, false)
}

func (f confinedFS) mayWrite(name string) bool {
	return f.writable && f.withinBounds(name, true)
}

// withinBounds checks both the file that name leads to and name itself. If name is a link, some
// calls follow it and others act on the link.
func (f confinedFS) withinBounds(name string, writes bool) bool {
	target := f.resolve(name)
	link := path.Join(f.resolve(path.Dir(name)), path.Base(name))
	return f.bounds.CheckAccess(target, f.root, writes) == nil && f.bounds.CheckAccess(link, f.root, writes) == nil
}

func (f confinedFS) resolve(name string) string {
	return f.bounds.Resolve(f.root + "/" + name)
}

func (f confinedFS) OpenFile(name string, flag wasmfs.Oflag, mode fs.FileMode) (wasmfs.File, wasmfs.Errno) {
	const writeFlags = wasmfs.O_WRONLY | wasmfs.O_RDWR | wasmfs.O_CREAT | wasmfs.O_TRUNC
	mayOpen := f.mayRead
	if flag&writeFlags != 0 {
		mayOpen = f.mayWrite
	}
	if !mayOpen(name) {
		return nil, wasmfs.EACCES
	}
	// Opening a pipe would block past the step's time limit.
	info, errno := f.disk.Stat(name)
	if errno == 0 && !info.Mode.IsDir() && !info.Mode.IsRegular() {
		return nil, wasmfs.EACCES
	}
	return f.disk.OpenFile(name, flag, mode)
}

func (f confinedFS) Stat(name string) (sys.Stat_t, wasmfs.Errno) {
	if !f.mayRead(name) {
		return sys.Stat_t{}, wasmfs.EACCES
	}
	return f.disk.Stat(name)
}

func (f confinedFS) Lstat(name string) (sys.Stat_t, wasmfs.Errno) {
	if !f.mayRead(path.Dir(name)) {
		return sys.Stat_t{}, wasmfs.EACCES
	}
	return f.disk.Lstat(name)
}

func (f confinedFS) Mkdir(name string, mode fs.FileMode) wasmfs.Errno {
	if !f.mayWrite(name) {
		return wasmfs.EACCES
	}
	return f.disk.Mkdir(name, mode)
}

func (f confinedFS) Rmdir(name string) wasmfs.Errno {
	if !f.mayWrite(name) {
		return wasmfs.EACCES
	}
	return f.disk.Rmdir(name)
}

func (f confinedFS) Unlink(name string) wasmfs.Errno {
	if !f.mayWrite(name) {
		return wasmfs.EACCES
	}
	return f.disk.Unlink(name)
}

func (f confinedFS) Rename(from, to string) wasmfs.Errno {
	// Renaming a folder would move the read-only files inside it.
	source := f.resolve(from)
	for _, readOnly := range f.bounds.ReadOnly {
		if Within(readOnly, source) {
			return wasmfs.EACCES
		}
	}
	if !f.mayWrite(from) || !f.mayWrite(to) {
		return wasmfs.EACCES
	}
	return f.disk.Rename(from, to)
}
