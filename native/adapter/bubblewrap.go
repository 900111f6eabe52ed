package adapter

import (
	"os"
	"path"
	"slices"
)

// bubblewrapArgs returns the options of bwrap. Their order matters: a later mount covers an earlier one.
func (s sandbox) bubblewrapArgs() []string {
	args := mountArgs{
		"--die-with-parent",
		"--new-session",
		"--unshare-all",
		"--cap-drop", "ALL",
		"--ro-bind", "/", "/",
		"--dev", "/dev",
		"--proc", "/proc",
	}
	if s.level == Workspace {
		args = append(args, "--share-net")
	}

	// A socket accepts connections even on a read-only mount, so the folders that hold sockets are hidden.
	args.hide(s.socketPaths()...)
	args.hide(s.Resolve("/tmp"), s.Resolve("/var/tmp"))
	// The resolver's config, NixOS's programs, the home folder and the project may be inside those folders.
	args.bindReadOnly(s.Resolve("/etc/resolv.conf"), "/run/current-system")
	for _, folder := range []string{s.Home, s.Project} {
		if folder != "/" && folder != "/tmp" {
			args.bindReadOnly(folder)
		}
	}

	args.bindWritable(s.writableFolders()...)
	// A mount point cannot be renamed. Without these mounts, a step could move a read-only file's folder
	// aside and put a file of its own at the same path.
	for _, file := range s.ReadOnly {
		args.bindWritable(s.renamableParents(file)...)
	}
	args.bindReadOnly(s.ReadOnly...)
	args.hide(s.Hidden...)

	// Mounting the home folder and the project has uncovered the sockets inside them.
	for _, socket := range s.socketPaths() {
		if Within(socket, s.Home, s.Project) && !Within(s.Project, socket) {
			args.hide(socket)
		}
	}
	return args
}

// renamableParents returns the folders above file that a step could rename, outermost first.
func (s sandbox) renamableParents(file string) []string {
	writable := s.writableFolders()
	if !Within(file, writable...) {
		return nil
	}
	var parents []string
	folder := path.Dir(file)
	for Within(path.Dir(folder), writable...) && !Within(folder, s.ReadOnly...) {
		parents = append(parents, folder)
		folder = path.Dir(folder)
	}
	slices.Reverse(parents)
	return parents
}

// mountArgs builds the options of bwrap. Each method skips the files that do not exist.
type mountArgs []string

func (a *mountArgs) bindReadOnly(files ...string) {
	for _, file := range files {
		*a = append(*a, "--ro-bind-try", file, file)
	}
}

func (a *mountArgs) bindWritable(files ...string) {
	for _, file := range files {
		*a = append(*a, "--bind-try", file, file)
	}
}

// hide covers each folder with an empty one, and each other file with /dev/null.
func (a *mountArgs) hide(files ...string) {
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		if info.IsDir() {
			*a = append(*a, "--tmpfs", file)
		} else {
			*a = append(*a, "--ro-bind", os.DevNull, file)
		}
	}
}
