package host

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
)

// GitState is how git treats a file.
type GitState uint8

// The states.
const (
	// OutsideGit is for a file that is in no repository.
	OutsideGit GitState = iota
	Ignored
	// Untracked is for a file that "git add ." would add.
	Untracked
	Tracked
)

// GitStateOf says how git treats the file that a path leads to. It reads the index and the ignore files.
func (m *Machine) GitStateOf(file string) GitState {
	file = m.RealPath(file)
	folders := m.Ancestors(path.Dir(file))
	top := slices.IndexFunc(folders, func(dir string) bool { return m.GitDir(dir) != "" })
	if top < 0 {
		return OutsideGit
	}
	root := folders[top]
	if m.isInIndex(root, file) {
		return Tracked
	}
	ignored := filetree.NewIgnored(ignoreFiles{m}, root)
	ignored.AddWeakest(m.CommonGitDir(root) + "/info/exclude")
	ignored.AddWeakest(m.globalIgnoreFile(root))
	isIgnoredFolder := func(dir string) bool { return ignored.Has(dir, filetree.Folder) }
	if ignored.Has(file, filetree.File) || slices.ContainsFunc(folders[:top], isIgnoredFolder) {
		return Ignored
	}
	return Untracked
}

// isInIndex looks for a file's path in git's index, where it stands between its length and a zero byte.
// Version 4 of the index shortens its paths, so a file that is tracked there may count as not tracked.
func (m *Machine) isInIndex(root, file string) bool {
	index, _ := m.ReadFile(m.GitDir(root) + "/index") // without an index, nothing is tracked
	relative := filetree.Relative(root, file)
	return bytes.Contains(index, slices.Concat([]byte{byte(len(relative))}, []byte(relative), []byte{0}))
}

// globalIgnoreFile returns the file that git's "core.excludesFile" names, or else the usual one.
func (m *Machine) globalIgnoreFile(root string) string {
	for _, config := range []string{m.CommonGitDir(root) + "/config", "~/.gitconfig", m.ConfigHome() + "/git/config"} {
		for line := range strings.Lines(ignoreFiles{m}.ReadFile(m.Absolute(config))) {
			key, value, _ := strings.Cut(line, "=")
			if strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
				return m.Absolute(strings.Trim(value, "\" \t\r\n"))
			}
		}
	}
	return m.Absolute(m.ConfigHome() + "/git/ignore")
}

// ignoreFiles is as much of a filetree.Disk as it takes to read ignore files.
type ignoreFiles struct{ machine *Machine }

func (d ignoreFiles) Stat(file string) filetree.Info {
	info, err := d.machine.Stat(file)
	switch {
	case err != nil:
		return filetree.Info{}
	case info.IsDir():
		return filetree.Info{Kind: filetree.Folder}
	}
	return filetree.Info{Kind: filetree.File}
}

func (ignoreFiles) List(string) (entries []filetree.Entry, isComplete bool) { return nil, false }

func (d ignoreFiles) ReadFile(file string) string {
	data, _ := d.machine.ReadFile(file) // git too goes on without a file that it cannot read
	return string(data)
}
