// Package host describes a machine to the readers: its files, variables and
// folders. All of it comes in as values, so a test can be a Windows machine and
// a browser tab can be one with no disk.
package host

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"ambit/core/words"
)

// OS is an operating system, named as Go names it.
type OS string

// The systems that lay files out differently. Any other counts as Linux.
const (
	Linux   OS = "linux"
	MacOS   OS = "darwin"
	Windows OS = "windows"
)

// Machine is what the readers may know of the world. Paths are absolute and use
// "/", on Windows too. Any field may be empty.
type Machine struct {
	// FS is the whole disk. It takes a path without its leading "/".
	FS   fs.FS
	OS   OS
	Home string
	// Dir is the working directory. Without it there is no project.
	Dir string
	// Env is nil where the environment is not known, as in a browser.
	Env map[string]string
	// HasModes is set where a file's mode says whether it may be run.
	HasModes bool
	// Resolve follows symbolic links.
	Resolve func(path string) string
}

// EnvPath returns the absolute path that a variable holds, or fallback where it is not set.
func (m *Machine) EnvPath(variable, fallback string) string {
	value := m.Env[variable]
	if value == "" {
		return fallback
	}
	return m.Absolute(value)
}

// Slashed writes a path of this machine with "/".
func (m *Machine) Slashed(file string) string {
	if m.OS == Windows {
		return strings.ReplaceAll(file, `\`, "/")
	}
	return file
}

// Absolute makes a clean, absolute path of one that may start with "~" or be relative to Dir.
func (m *Machine) Absolute(file string) string {
	file = m.Slashed(file)
	isInHome := file == "~" || strings.HasPrefix(file, "~/")
	isNetworkShare := m.OS == Windows && strings.HasPrefix(file, "//")
	switch {
	case isInHome:
		return path.Join(cmp.Or(m.Home, "~"), file[1:])
	case isNetworkShare:
		return "/" + path.Clean(file)
	case words.IsAbsolutePath(file):
		return path.Clean(file)
	}
	return path.Join(m.Dir, file)
}

// AsTyped writes a path that starts with "~" as a person would type it. That differs only on a
// Windows machine whose home is not known, as in a browser, since no Windows program fills in a "~".
func (m *Machine) AsTyped(file string) string {
	if m.OS != Windows || m.Home != "" || !strings.HasPrefix(file, "~/") {
		return file
	}
	spelling := strings.NewReplacer(
		"~/AppData/Roaming", "%APPDATA%",
		"~/AppData/Local", "%LOCALAPPDATA%",
		"~/", `%USERPROFILE%\`,
		"/", `\`,
	)
	return spelling.Replace(file)
}

// SamePath reports whether a folder, as some runtime wrote it in a config, is dir.
func (m *Machine) SamePath(written, dir string) bool {
	written = strings.TrimRight(m.Slashed(written), "/")
	if written == strings.TrimRight(dir, "/") {
		return true
	}
	return m.OS == Windows && strings.EqualFold(written, dir)
}

// RealPath follows the symbolic links in a path.
func (m *Machine) RealPath(file string) string {
	if m.Resolve == nil {
		return file
	}
	return m.Resolve(file)
}

// ByOS picks the value for this machine's system.
func (m *Machine) ByOS(linux, macOS, windows string) string {
	switch m.OS {
	case MacOS:
		return macOS
	case Windows:
		return windows
	}
	return linux
}

// ConfigHome is the XDG folder for settings.
func (m *Machine) ConfigHome() string { return m.EnvPath("XDG_CONFIG_HOME", "~/.config") }

// DataHome is the XDG folder for data.
func (m *Machine) DataHome() string { return m.EnvPath("XDG_DATA_HOME", "~/.local/share") }

// StateDir is the folder of Ambit's backups and its hooks' files, or "" where there is no home for one.
func (m *Machine) StateDir() string {
	stateHome := m.Slashed(m.Env["XDG_STATE_HOME"])
	switch {
	case words.IsAbsolutePath(stateHome):
		return m.Absolute(stateHome + "/ambit")
	case m.Home != "":
		return m.Absolute("~/.local/state/ambit")
	}
	return ""
}

// AgentDir is the folder of the saved keys, chats and notes of Ambit's own agent, or "" where there is no StateDir.
func (m *Machine) AgentDir() string {
	if m.StateDir() == "" {
		return ""
	}
	return m.StateDir() + "/agent"
}

// AppData is the Windows folder for a user's settings.
func (m *Machine) AppData() string { return m.EnvPath("APPDATA", "~/AppData/Roaming") }

// ProgramData is the Windows folder for the whole machine's settings.
func (m *Machine) ProgramData() string { return m.EnvPath("PROGRAMDATA", "C:/ProgramData") }

// DesktopSettings is the folder in which desktop programs keep their settings.
func (m *Machine) DesktopSettings() string {
	return m.ByOS(m.ConfigHome(), "~/Library/Application Support", m.AppData())
}
