package released_test

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// connection is the home folder that one "ambit connect" left.
type connection struct {
	runtime string
	flags   []string
	// files has the text of each by its name, with @AMBIT@ for the program's path.
	files map[string]string
	// before has the person's own files, as they were before the command.
	before map[string]string
}

func (c connection) has(flag string) bool { return slices.Contains(c.flags, flag) }

// eachConnection runs test on a new machine for every home in testdata/connect.
func eachConnection(t *testing.T, test func(*machine, connection)) {
	if runtime.GOOS != "linux" {
		t.Skip("the files are where the runtimes keep them on Linux")
	}
	t.Parallel()
	archives, err := filepath.Glob("testdata/connect/*.txtar")
	must(t, err)
	for _, archive := range archives {
		homes := readHomes(t, archive)
		for name, files := range homes {
			c := connection{runtime: strings.TrimSuffix(filepath.Base(archive), ".txtar"), files: files}
			switch name {
			case "before":
				continue
			case "none":
			case "all":
				c.flags = []string{"--gate", "--ledger", "--statusline"}
				c.before = homes["before"]
			default:
				c.flags = []string{"--" + name}
			}
			t.Run(c.runtime+"/"+name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t)
				m.install(c)
				test(m, c)
			})
		}
	}
}

// readHomes returns the files of an archive by their first folder, and then by the rest of their name.
func readHomes(t *testing.T, name string) map[string]map[string]string {
	archive, err := txtar.ParseFile(name)
	must(t, err)
	homes := map[string]map[string]string{}
	for _, file := range archive.Files {
		home, name, _ := strings.Cut(file.Name, "/")
		if homes[home] == nil {
			homes[home] = map[string]string{}
		}
		homes[home][name] = string(file.Data)
	}
	return homes
}

func (m *machine) install(c connection) {
	for name, text := range c.files {
		m.write(name, strings.ReplaceAll(text, "@AMBIT@", m.program))
	}
}

// configs returns the text that c's files have now, by name. It leaves the backups out.
func (m *machine) configs(c connection) map[string]string {
	configs := map[string]string{}
	for name := range c.files {
		if !strings.HasSuffix(name, ".bak") {
			configs[name] = m.read(name)
		}
	}
	return configs
}

func TestReleasedHooksRun(t *testing.T) {
	eachConnection(t, (*machine).expectHooksWork)
}

func TestDisconnectTakesReleasedEntriesOut(t *testing.T) {
	eachConnection(t, (*machine).expectDisconnects)
}

// Connect may rewrite a hook, such as to call ambit-hook, but each must still be there once, and work.
func TestConnectingAgainAddsNothingTwice(t *testing.T) {
	eachConnection(t, (*machine).expectReconnects)
}

func TestConnectingAgainWithoutAmbitHookAddsNothingTwice(t *testing.T) {
	eachConnection(t, func(m *machine, c connection) {
		if _, err := os.Stat(m.program + "-hook"); err != nil || c.before == nil || dialects[c.runtime] == nil {
			return // the test above has covered it
		}
		m.program = filepath.Join(buildDir, "alone", "ambit")
		m.install(c)
		m.expectReconnects(c)
	})
}

func (m *machine) expectReconnects(c connection) {
	t := m.t
	before := m.configs(c)
	m.ambit(append([]string{"connect", c.runtime}, c.flags...)...)
	after := m.configs(c)

	setup := decode(t, m.ambit("setup", "--json"))
	files := valuesAt(setup, "entries.id=mcp:ambit.declared.file")
	if len(files) != 1 || strings.Count(strings.Join(slices.Collect(maps.Values(after)), ""), `"mcp"]`) != 1 {
		t.Errorf("the server is declared in %q, and the files are %v", files, after)
	}
	counts := map[string]int{}
	for _, hook := range m.hooksIn(after) {
		counts[hook.purpose()]++
	}
	for _, hook := range m.hooksIn(before) {
		if counts[hook.purpose()] != 1 {
			t.Errorf("%s is there %d times", hook.purpose(), counts[hook.purpose()])
		}
	}
	if !maps.Equal(before, after) {
		m.expectHooksWork(c)
		m.expectDisconnects(c)
	}
}

func (m *machine) expectDisconnects(c connection) {
	m.ambit("disconnect", c.runtime)
	for name, text := range m.configs(c) {
		if own, existed := c.before[name]; existed && text != own {
			m.t.Errorf("%s is not as it was before connect:\n%s", name, text)
		}
		if strings.Contains(text, "ambit") {
			m.t.Errorf("%s still names Ambit:\n%s", name, text)
		}
	}
}

func TestTheHooksOfTheReleasedPluginsRun(t *testing.T) {
	t.Parallel()
	plugins := readHomes(t, "testdata/plugins.txtar")
	for plugin, flag := range map[string]string{"ambit": "--ledger", "ambit-gate": "--gate"} {
		c := connection{runtime: "claude-code", flags: []string{flag}, files: plugins[plugin]}
		m := newMachine(t)
		m.install(c)
		m.expectHooksWork(c)
	}
}
