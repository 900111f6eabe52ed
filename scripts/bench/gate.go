//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"ambit/core/identity"
)

// connected is a home with 40 servers, 200 rules, a grant and a check, in which "ambit connect" has installed hooks.
type connected struct {
	home string
	// These are the commands that connect wrote.
	gate, hook, statusline []string
}

func (b *bench) connectedHome(stateSize int) connected {
	home := b.home(40, stateSize)
	write(home, ".config/ambit/ambit.toml", manyRules())
	b.command(home, "authority", "grant", "payments", "confirm").output()
	// With a check on record, the gate has to look up the last result of the server that a call goes to.
	b.command(home, "verify", "shell-execution").output()
	b.command(home, "connect", "claude-code", "--gate", "--ledger", "--statusline").output()

	settings := must(os.ReadFile(filepath.Join(home, ".claude/settings.json")))
	written := func(path string) []string {
		argv := identity.SplitProgram(gjson.GetBytes(settings, path).Str)
		if len(argv) == 0 {
			log.Fatalf("connect wrote no command at %s", path)
		}
		return argv
	}
	c := connected{
		home:       home,
		gate:       written("hooks.PreToolUse.0.hooks.0.command"),
		hook:       written("hooks.PostToolUse.0.hooks.0.command"),
		statusline: written("statusLine.command"),
	}
	c.call(c.gate, "PreToolUse", "Bash", `{"command": "make && deny-24 run"}`).expect("deny rule")
	c.call(c.gate, "PreToolUse", "mcp__server-20__deny", "{}").expect("deny rule")
	c.call(c.statusline, "Status", "", "{}").expect("proven")
	return c
}

func manyRules() []byte {
	const fourRules = `  "sh(%[1]s-%[2]d run*)", "edit(%[1]s%[2]d/**)", ` +
		`"read(%[1]s%[2]d.key)", "mcp(server-%[2]d/%[1]s*)",`
	rules := []byte("[permissions]\n")
	for _, list := range []string{"deny", "ask"} {
		rules = fmt.Appendf(rules, "%s = [\n", list)
		for number := range 25 {
			rules = fmt.Appendf(rules, fourRules+"\n", list, number)
		}
		rules = append(rules, "]\n"...)
	}
	return rules
}

// call is a hook with one of Claude Code's payloads on its stdin. input may have further fields after it.
func (c connected) call(argv []string, event, tool, input string) process {
	const payload = `{"session_id": "s", "cwd": %q, "hook_event_name": %q, "tool_name": %q, "tool_input": %s}`
	return process{home: c.home, argv: argv, stdin: fmt.Sprintf(payload, c.home, event, tool, input)}
}

func (c connected) serverCall() process {
	return c.call(c.gate, "PreToolUse", "mcp__server-0__query", `{"sql": "select 1"}`)
}

func safetyNet() []string {
	return []string{installed("peers", "cc-safety-net"), "hook", "--coding-cli"}
}

func (b *bench) gate() {
	const shellInput = `{"command": "git status && cat notes.md | head -5 > out.txt"}`
	withResult := `{}, "tool_response": "` + strings.Repeat("some rows of a result ", 200) + `"`
	c := b.connectedHome(100 << 10)
	var peer, shellCall, serverCall, hook, statusline measurement
	measure(61,
		trial{c.call(safetyNet(), "PreToolUse", "Bash", shellInput), &peer},
		trial{c.call(c.gate, "PreToolUse", "Bash", shellInput), &shellCall},
		trial{c.serverCall(), &serverCall},
		trial{c.call(c.hook, "PostToolUse", "mcp__server-0__query", withResult), &hook},
		trial{c.call(c.statusline, "Status", "", "{}"), &statusline},
	)
	b.compare("gate, a shell call, over cc-safety-net", 0.08, shellCall, peer)
	b.compare("gate, an MCP call, over cc-safety-net", 0.13, serverCall, peer)
	b.compare("hook, over cc-safety-net", 0.08, hook, peer)
	b.compare("statusline, over cc-safety-net", 0.13, statusline, peer)
	b.gateWithLargeState(c)
	b.gateScaling()
}

// gateScaling makes the rules, the script and a web result that the script repeats ten times as
// long, all at once. A gate that compared each with each would take a hundred times as long.
func (b *bench) gateScaling() {
	var large, small measurement
	measure(11,
		trial{b.longScriptCall(1000), &large},
		trial{b.longScriptCall(100), &small},
	)
	b.compare("gate, 2,000 rules on 1,000 lines, over a tenth", 12, large, small)
}

// longScriptCall is a call of the gate on a script, with two rules for each of its lines. No rule matches.
func (b *bench) longScriptCall(lines int) process {
	c := b.connectedHome(0)
	rules := []byte("[permissions]\ndeny = [\n")
	var script []byte
	for i := range lines {
		rules = fmt.Appendf(rules, `"sh(git task%[1]d *)", "read(secret%[1]d.md)",`+"\n", i)
		script = fmt.Appendf(script, "git show -n%[1]d; cat -n -w%[1]d notes%[1]d.md\n", i)
		write(c.home, fmt.Sprintf("notes%d.md", i), nil)
	}
	write(c.home, ".config/ambit/ambit.toml", append(rules, "]\n"...))
	c.call(c.hook, "PostToolUse", "WebFetch", fmt.Sprintf(`{}, "tool_response": %q`, script)).output()
	c.call(c.gate, "PreToolUse", "Bash", `{"command": "cat secret1.md"}`).expect("deny rule")
	return c.call(c.gate, "PreToolUse", "Bash", fmt.Sprintf(`{"command": %q}`, script))
}

// gateWithLargeState holds what a large ~/.claude.json adds to an MCP call against what it adds to
// "wc -w", a program that does nothing but look at each byte once.
func (b *bench) gateWithLargeState(small connected) {
	large := b.connectedHome(10 << 20)
	countWords := func(c connected) process { return process{home: c.home, argv: []string{"wc", "-w", ".claude.json"}} }
	var gateLarge, gateSmall, scanLarge, scanSmall measurement
	measure(31,
		trial{large.serverCall(), &gateLarge},
		trial{small.serverCall(), &gateSmall},
		trial{countWords(large), &scanLarge},
		trial{countWords(small), &scanSmall},
	)
	b.compare("what 10 MB of state adds to an MCP call, over wc", 1,
		measurement{median: gateLarge.median - gateSmall.median},
		measurement{median: scanLarge.median - scanSmall.median})
}
