package configedit_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/host"
)

const windowsHome = "C:/Users/dev"

// programsIn is a connection with the gate, from Ambit's programs in a folder.
func programsIn(dir string) configedit.Connection {
	return configedit.Connection{Program: dir + "/ambit.exe", HookProgram: dir + "/ambit-hook.exe", Gate: true}
}

// disk is a machine's files, which keeps what an editor changes.
type disk struct {
	*testing.T
	files   fstest.MapFS
	runtime setup.RuntimeID
}

func newDisk(t *testing.T, runtime setup.RuntimeID) disk {
	return disk{T: t, files: fstest.MapFS{}, runtime: runtime}
}

// change edits the disk as if it were on a system, and reports whether a file changed.
func (d disk) change(system host.OS, edit func(*configedit.Editor) error) bool {
	d.Helper()
	editor := configedit.New(host.Machine{FS: d.files, OS: system, Home: windowsHome}, d.runtime)
	if err := edit(editor); err != nil {
		d.Fatal(err)
	}
	for _, change := range editor.Changes() {
		d.files[change.File] = &fstest.MapFile{Data: change.After}
	}
	return len(editor.Changes()) > 0
}

func (d disk) connect(system host.OS, c configedit.Connection) bool {
	d.Helper()
	d.files[c.Program] = &fstest.MapFile{}
	return d.change(system, func(editor *configedit.Editor) error { return editor.Connect(c) })
}

func (d disk) text() string {
	var text strings.Builder
	for _, file := range d.files {
		text.Write(file.Data)
	}
	return text.String()
}

// expectGate checks that a field runs the gate, and that no such field starts with a quote.
func (d disk) expectGate(field, program string) {
	d.Helper()
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(program + " gate --runtime " + string(d.runtime)); err != nil {
		d.Fatal(err)
	}
	want := `"` + field + `": ` + strings.TrimSpace(line.String())
	if !strings.Contains(d.text(), want) || strings.Contains(d.text(), `"`+field+`": "'`) {
		d.Errorf("want %s in\n%s", want, d.text())
	}
}

func (d disk) expectDisconnects(c configedit.Connection) {
	d.Helper()
	d.change(host.Windows, func(editor *configedit.Editor) error { return editor.Disconnect(c) })
	if strings.Contains(d.text(), "ambit") {
		d.Errorf("disconnecting leaves\n%s", d.text())
	}
}

// windowsHooks says which field of each runtime's handler PowerShell runs, and whether the handler must name it.
var windowsHooks = []struct {
	runtime    setup.RuntimeID
	field      string
	namesShell bool
}{
	{"claude-code", "command", true},
	{"codex", "command", false},
	{"gemini-cli", "command", false},
	{"qwen-code", "command", true},
	{"cursor", "command", false},
	{"copilot-cli", "powershell", false},
}

func TestAQuotedPathIsWrittenForPowerShellOnWindows(t *testing.T) {
	programs := programsIn("C:/O'Brien & Co")
	for _, test := range windowsHooks {
		t.Run(string(test.runtime), func(t *testing.T) {
			d := newDisk(t, test.runtime)
			d.connect(host.Windows, programs)
			d.expectGate(test.field, "& 'C:/O''Brien & Co/ambit-hook.exe'")
			if strings.Contains(d.text(), `"shell": "powershell"`) != test.namesShell {
				t.Errorf("the hooks are\n%s", d.text())
			}
			if d.connect(host.Windows, programs) {
				t.Errorf("connecting again gives\n%s", d.text())
			}
			d.expectDisconnects(programs)
		})
	}
}

// Version 0.1 wrote on Windows what is written on Linux.
func TestAHookQuotedForAUnixShellIsRepairedAndRemoved(t *testing.T) {
	programs := programsIn("C:/Program Files/Ambit")
	for _, test := range windowsHooks {
		t.Run(string(test.runtime), func(t *testing.T) {
			d := newDisk(t, test.runtime)
			d.connect(host.Linux, programs)
			d.expectDisconnects(programs)

			d.connect(host.Linux, programs)
			hookCount := strings.Count(d.text(), "--runtime")
			withoutFlags := programs
			withoutFlags.Gate = false
			d.connect(host.Windows, withoutFlags)
			d.expectGate(test.field, "& 'C:/Program Files/Ambit/ambit-hook.exe'")
			namesShell := strings.Contains(d.text(), `"shell": "powershell"`)
			if strings.Count(d.text(), "--runtime") != hookCount || namesShell != test.namesShell {
				t.Errorf("the hooks are\n%s", d.text())
			}
		})
	}
}

func TestAHookForPowerShellFollowsAMovedProgram(t *testing.T) {
	d := newDisk(t, "codex")
	d.connect(host.Windows, programsIn("C:/O'Brien/bin"))
	d.connect(host.Windows, programsIn("C:/Program Files/Ambit"))
	d.expectGate("command", "& 'C:/Program Files/Ambit/ambit-hook.exe'")
	// A path that needs no quotes is written so that any shell runs it.
	d.connect(host.Windows, programsIn("C:/bin"))
	d.expectGate("command", "C:/bin/ambit-hook.exe")
	if strings.Contains(d.text(), "&") {
		t.Errorf("the hooks are\n%s", d.text())
	}
	d.connect(host.Windows, programsIn("C:/Program Files/Ambit"))
	d.expectDisconnects(programsIn("C:/bin"))
}
