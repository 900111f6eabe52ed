package released_test

import (
	"slices"
	"strings"
	"testing"
	"time"
)

type pinnedCommand struct {
	words []string
	flags []pinnedFlag
}

type pinnedFlag struct{ name, kind, defaultValue, sample string }

func pinnedCommands(t *testing.T) []pinnedCommand {
	var commands []pinnedCommand
	for line := range strings.Lines(readFile(t, "testdata/commands.txt")) {
		words := strings.Fields(line)
		switch line[0] {
		case '#':
		case '\t':
			last := &commands[len(commands)-1]
			last.flags = append(last.flags, pinnedFlag{words[0], words[1], strings.Trim(words[2], `"`), words[3]})
		default:
			commands = append(commands, pinnedCommand{words: words[1:]})
		}
	}
	return commands
}

// parses reports whether a command takes the flags. With --help it parses them and does nothing else.
// The hooks exit 0 whatever they are given, and so stderr counts too.
func (m *machine) parses(words []string, flags ...string) bool {
	got := m.run("", m.program, slices.Concat(words, []string{"--help"}, flags)...)
	return got.exitCode == 0 && got.stderr == ""
}

func TestEveryCommandIsThere(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	// An unknown command prints the help of its parent, so one that exists is one whose help differs.
	helps := map[string]string{}
	for _, command := range pinnedCommands(t) {
		name := strings.Join(command.words, " ")
		helps[name] = m.ambit(append(command.words, "-h")...)
		if name == "" {
			continue
		}
		parent := strings.Join(command.words[:len(command.words)-1], " ")
		if helps[name] == helps[parent] {
			t.Errorf("the command %q is gone", name)
		}
	}
}

func TestEveryFlagKeepsItsNameAndType(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	commonFlags := []string{"--json", "--demo", "--config", "a.json", "--config", "b.json", "--runtime", "cursor"}
	for _, command := range pinnedCommands(t) {
		if !m.parses(command.words, commonFlags...) {
			t.Errorf("ambit %s does not take %s", command.words, commonFlags)
		}
		for _, flag := range command.flags {
			if !m.keepsType(command.words, flag) {
				t.Errorf("ambit %s no longer has the %s flag %s", command.words, flag.kind, flag.name)
			}
		}
	}
}

func (m *machine) keepsType(words []string, flag pinnedFlag) bool {
	switch flag.kind {
	case "bool":
		// Only a switch can stand last on the line with no value.
		return m.parses(words, flag.name+"=false", flag.name)
	case "string", "stringArray":
		return m.parses(words, flag.name+"="+flag.sample, flag.name, flag.sample)
	}
	return m.parses(words, flag.name+"="+flag.sample, flag.name, flag.sample) && !m.parses(words, flag.name+"=word")
}

// A default shows only in what a command does, so each is compared with the flag written out. The commands here
// answer for the sample. Those that store or write something are in testdata/scripts/defaults.txtar.
func TestLeavingAFlagOutMeansItsDefault(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	arguments := map[string]string{
		"graph":     "",
		"history":   "--json",
		"can":       "payments --json",
		"briefing":  "",
		"usage":     "--json",
		"work":      "--json",
		"attention": "--json",
		"audit":     "--json",
	}
	for _, command := range pinnedCommands(t) {
		rest, answers := arguments[strings.Join(command.words, " ")]
		if !answers {
			continue
		}
		without := slices.Concat(command.words, strings.Fields(rest), []string{"--demo"})
		with := slices.Clone(without)
		for _, flag := range command.flags {
			if flag.defaultValue != "" {
				with = append(with, flag.name+"="+flag.defaultValue)
			}
		}
		if m.ambit(with...) != m.ambit(without...) {
			t.Errorf("ambit %s and ambit %s differ", with, without)
		}
	}
}

func TestAnApprovalLastsADayByDefault(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".cursor/mcp.json", notesServer)
	m.ambit("propose", "browser-automation")
	approved := decode(t, m.ambit("approve", "p1", "--json"))
	expires, err := time.Parse(time.RFC3339, valueAt(approved, "proposals.expires"))
	must(t, err)
	life := time.Until(expires).Round(time.Hour)
	if life != 24*time.Hour {
		t.Errorf("it lasts %s", life)
	}
}
