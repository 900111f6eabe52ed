//go:build real

package real_test

import (
	"bytes"
	"io"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"ambit/native/fake"
)

// Keys, as a terminal sends them.
const (
	enter     = "\r"
	escape    = "\x1b"
	tab       = "\t"
	shiftTab  = "\x1b[Z"
	up        = "\x1b[A"
	backspace = "\x7f"
	ctrlD     = "\x04"
	ctrlJ     = "\n"
)

// desk is a scratch home with a small project in a repository, whose one test fails.
type desk struct{ *jail }

func newDesk(t *testing.T) desk {
	t.Parallel()
	d := desk{newJail(t)}
	d.env = []string{
		"HOME=" + d.home,
		"AMBIT_CEILING=" + filepath.Dir(d.home),
		"PATH=" + absolute("../../.tools") + ":" + os.Getenv("PATH"),
		"TERM=xterm-256color",
	}
	d.write("app/sum.sh", "echo $(($1 - $2))\n")
	d.write("app/test.sh", `test "$(sh sum.sh 2 3)" = 5 && echo PASSED`+"\n")
	d.write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n")
	d.run("git init --quiet && git add . && git commit --quiet --message first")
	return d
}

// model is a mock provider whose replies are the lines of turns.
type model struct {
	desk desk
	url  string
	log  string
}

func (d desk) serveModel(name string, turns []string, flags ...string) model {
	d.write(name+".turns", strings.Join(turns, "\n"))
	base := filepath.Join(d.home, name)
	args := append([]string{"model", "-turns", base + ".turns", "-log", base + ".log"}, flags...)
	server := httptest.NewServer(fake.Handler(args))
	d.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return model{desk: d, url: server.URL, log: name + ".log"}
}

func (m model) requests() []string {
	return strings.Split(strings.TrimSpace(m.desk.read(m.log)), "\n")
}

// expectInLast checks the latest request for each pattern, or for its absence after a "!".
func (m model) expectInLast(patterns ...string) {
	m.desk.Helper()
	requests := m.requests()
	last := requests[len(requests)-1]
	for _, pattern := range patterns {
		pattern, isUnwanted := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(last) == isUnwanted {
			m.desk.Errorf("%q should match: %t. The request is %s", pattern, !isUnwanted, last)
		}
	}
}

// flags returns those that have the agent speak one API to the model.
func (m model) flags(api string) []string {
	if api == "messages" {
		return []string{"--provider", "anthropic", "--base-url", m.url}
	}
	return []string{"--provider", "openai", "--api", api, "--base-url", m.url + "/v1"}
}

// terminal is the real binary on a pseudo-terminal, seen through an emulator.
type terminal struct {
	*testing.T
	command *exec.Cmd
	pty     *os.File
	// ended is closed when all that the program wrote has been read.
	ended chan struct{}

	mutex    sync.Mutex
	emulator *vt.Emulator
	written  bytes.Buffer
}

func (d desk) start(args ...string) *terminal {
	const columns, rows = 100, 30
	command := exec.Command(absolute("../../bin/ambit"), args...)
	command.Dir = d.project
	command.Env = d.env
	file, err := pty.StartWithSize(command, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		d.Fatal(err)
	}
	t := &terminal{T: d.T, command: command, pty: file, ended: make(chan struct{})}
	t.emulator = vt.NewEmulator(columns, rows)
	// The emulator answers the program's queries.
	go func() { _, _ = io.Copy(file, t.emulator) }()
	go func() {
		_, _ = io.Copy(t, file)
		close(t.ended)
	}()
	d.Cleanup(t.kill)
	return t
}

// chat starts a chat, and waits for its prompt.
func (d desk) chat(flags ...string) *terminal {
	d.Helper()
	t := d.start(append([]string{"chat"}, flags...)...)
	t.expect(`mode \w+ ·`)
	return t
}

func (t *terminal) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.written.Write(data)
	return t.emulator.Write(data)
}

// raw returns every byte that the program has written.
func (t *terminal) raw() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.written.String()
}

// text returns the scrollback and the screen.
func (t *terminal) text() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var text strings.Builder
	for _, line := range t.emulator.Scrollback().Lines() {
		text.WriteString(line.String() + "\n")
	}
	return text.String() + t.emulator.String()
}

// expect waits until the text matches a pattern, with each run of white space taken for one space.
func (t *terminal) expect(pattern string) {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	deadline := time.Now().Add(30 * time.Second)
	for !wanted.MatchString(strings.Join(strings.Fields(strings.ReplaceAll(t.text(), "┃", "")), " ")) {
		if time.Now().After(deadline) {
			t.Fatalf("%q did not appear in:\n%s", pattern, t.text())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (t *terminal) press(keys string) {
	t.Helper()
	if _, err := t.pty.WriteString(keys); err != nil {
		t.Fatal(err)
	}
}

// send types a line, and waits for a pattern after its echo.
func (t *terminal) send(line, pattern string) {
	t.Helper()
	t.press(line + enter)
	t.expect("> " + regexp.QuoteMeta(line) + " .*" + pattern)
}

// answer waits for a dialog that matches a pattern, and presses keys.
func (t *terminal) answer(pattern, keys string) {
	t.Helper()
	t.expect(pattern)
	t.press(keys)
}

func (t *terminal) resize(columns, rows int) {
	t.mutex.Lock()
	t.emulator.Resize(columns, rows)
	t.mutex.Unlock()
	if err := pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}); err != nil {
		t.Fatal(err)
	}
}

func (t *terminal) leave() {
	t.Helper()
	t.press(ctrlD)
	t.expectExit(0)
}

func (t *terminal) expectExit(code int) {
	t.Helper()
	select {
	case <-t.ended:
	case <-time.After(30 * time.Second):
		t.Fatalf("the program has not ended:\n%s", t.text())
	}
	_ = t.command.Wait() // its status is checked below
	if got := t.command.ProcessState.ExitCode(); got != code {
		t.Fatalf("it ended with status %d, want %d:\n%s", got, code, t.text())
	}
}

// kill ends the program as "kill -9" does.
func (t *terminal) kill() {
	_ = t.command.Process.Kill() // it may have ended
	_ = t.command.Wait()
	_ = t.pty.Close()
}

func (d desk) expectFile(name, want string) {
	d.Helper()
	if got := d.read(name); got != want {
		d.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// filesWith returns the files under the home that hold a text.
func (d desk) filesWith(text string) []string {
	var found []string
	err := fs.WalkDir(os.DirFS(d.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(d.read(name), text) {
			found = append(found, name)
		}
		return err
	})
	if err != nil {
		d.Fatal(err)
	}
	slices.Sort(found)
	return found
}
