package permission

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// Folders says where a runtime is started. Its paths are absolute and use "/".
type Folders struct {
	// Dir is the working directory, and Root the root of its repository or else Dir.
	Dir  string
	Root string
	Home string
	// Temporary lists the system's folders for temporary files.
	Temporary []string
	// Resolve follows the links in a path.
	Resolve  func(path string) string
	IsFolder func(path string) bool
	Exists   func(path string) bool
}

// Absolute makes a clean, absolute path of one that may start with "~".
func (f Folders) Absolute(file string) string {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if file == home || strings.HasPrefix(file, home+"/") {
			return path.Join(f.Home, file[len(home):])
		}
	}
	return path.Clean(shell.AbsolutePath(f.Dir, file))
}

// IsWithin reports whether a file, with its links followed, lies in one of some folders.
func (f Folders) IsWithin(file string, folders ...string) bool {
	realPath := f.Resolve(file)
	return slices.ContainsFunc(folders, func(folder string) bool { return words.IsWithin(realPath, f.Resolve(folder)) })
}

// Environment returns the folders as the shell package takes them.
func (f Folders) Environment() shell.Environment {
	return shell.Environment{Dir: f.Dir, Home: f.Home, RepoRoot: f.Root}
}

// HostOf returns the host of a URL in lower case, without its port. The URL need not have a scheme.
func HostOf(url string) string {
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	}
	if end := strings.IndexAny(url, `/?#\`); end >= 0 {
		url = url[:end]
	}
	url = url[strings.LastIndexByte(url, '@')+1:]
	if colon := strings.LastIndexByte(url, ':'); colon > strings.LastIndexByte(url, ']') {
		url = url[:colon]
	}
	return strings.TrimSuffix(strings.ToLower(url), ".")
}
