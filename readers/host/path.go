package host

import (
	"path"
	"strings"

	"ambit/core/words"
)

// SearchPath returns the folders of a value of PATH, each once. A relative one is left out, since it differs by folder.
func (m *Machine) SearchPath(value string) []string {
	var dirs []string
	// On many systems /bin is a link to /usr/bin.
	isListed := map[string]bool{}
	for entry := range strings.SplitSeq(value, m.ByOS(":", ":", ";")) {
		if !words.IsAbsolutePath(m.Slashed(entry)) {
			continue
		}
		dir := m.Absolute(entry)
		if realPath := m.RealPath(dir); !isListed[realPath] {
			isListed[realPath] = true
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// WindowsExtensions are those of the files that Windows starts by their name alone.
const WindowsExtensions = ".exe .cmd .bat"

// FindProgram returns the file that a command starts, in the first of dirs that has one, or "".
func (m *Machine) FindProgram(dirs []string, command string) string {
	extensions := []string{""}
	if m.OS == Windows && !words.InList(WindowsExtensions, strings.ToLower(path.Ext(command))) {
		extensions = strings.Fields(WindowsExtensions)
	}
	for _, dir := range dirs {
		for _, extension := range extensions {
			if file := path.Join(dir, command+extension); m.IsProgram(file) {
				return file
			}
		}
	}
	return ""
}
