// Package discover hands this machine to the readers: its disk, its variables
// and the files that the person names.
package discover

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/load"
)

// Machine describes the machine that this process runs on.
func Machine() host.Machine {
	// Either may be missing, as for a service or in a deleted folder; the rest is still read.
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	m := host.Machine{FS: disk{}, OS: host.OS(runtime.GOOS), Dir: filepath.ToSlash(dir), Env: map[string]string{}, Resolve: resolve}
	if home != "" {
		m.Home = filepath.ToSlash(filepath.Clean(home))
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if m.OS == host.Windows {
			name = strings.ToUpper(name)
		}
		m.Env[name] = value
	}
	return m
}

func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(filepath.FromSlash(path))
	if err != nil {
		return path
	}
	return filepath.ToSlash(resolved)
}

// disk is the whole file system. os.DirFS would not do: it has one root, and
// Windows has one for each drive.
type disk struct{}

func rooted(name string) string {
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		return native
	}
	return filepath.FromSlash("/" + name)
}

func (disk) Open(name string) (fs.File, error)          { return os.Open(rooted(name)) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(rooted(name)) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(rooted(name)) }

// Config reads a file that the person named, or stdin for "-". Unlike discovery
// it waits on a pipe, which is what "<(command)" is.
func Config(name string, stdin io.Reader) load.Given {
	if name == "-" {
		data, err := io.ReadAll(io.LimitReader(stdin, doc.MaxSize+1))
		return load.Given{Data: data, Err: err}
	}
	file, err := os.Open(name)
	if err != nil {
		return load.Given{Path: name, Err: err}
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > doc.MaxSize {
		return load.Given{Path: name, Err: doc.TooLargeError()}
	}
	config := Config("-", file)
	config.Path = name
	return config
}

// Database is the path of Ambit's database, or "" where there is no home for one.
func Database(m host.Machine) string {
	switch {
	case m.Env["AMBIT_DB"] != "":
		return m.Env["AMBIT_DB"]
	case filepath.IsAbs(m.Env["XDG_DATA_HOME"]):
		return filepath.Join(m.Env["XDG_DATA_HOME"], "ambit", "graph.db")
	case m.Home != "":
		return filepath.Join(m.Home, ".local", "share", "ambit", "graph.db")
	}
	return ""
}

// State is the folder of the hooks' files, or "" where there is no home for one.
func State(m host.Machine) string {
	switch {
	case filepath.IsAbs(m.Env["XDG_STATE_HOME"]):
		return filepath.Join(m.Env["XDG_STATE_HOME"], "ambit")
	case m.Home != "":
		return filepath.Join(m.Home, ".local", "state", "ambit")
	}
	return ""
}

// Person is the login name. os/user would open a socket to find it.
func Person(m host.Machine) string {
	if name := cmp.Or(m.Env["USER"], m.Env["LOGNAME"], m.Env["USERNAME"]); name != "" {
		return name
	}
	accounts, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(line, ":"); len(fields) > 2 && fields[2] == strconv.Itoa(os.Getuid()) {
			return fields[0]
		}
	}
	return "someone"
}
