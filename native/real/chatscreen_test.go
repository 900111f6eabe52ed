//go:build real

package real_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheInputOfAChat(t *testing.T) {
	d := newDesk(t)
	d.write("app/my shot.png", tinyPicture(t))
	d.write(".config/ambit/commands/explain.md", "---\ndescription: Explain a file\n---\nExplain $ARGUMENTS slowly.\n")
	m := d.serveModel("model", []string{"say One.", "say Two.", "say Three.", "say Four."})
	chat := d.chat(m.flags("messages")...)

	chat.press("two" + ctrlJ + "lines \x1b[200~all:\r\tmake @sum.sh\x1b[201~")
	chat.press("\x1b[200~erased\t\x1b[201~" + backspace)
	chat.answer(`lines \[paste 1: 2 lines\]`, enter)
	chat.expect("One.")
	m.expectInLast(`two\\nlines all:\\n\\tmake @sum.sh"`)

	chat.press("/expl")
	chat.answer("/explain Explain a file", tab+"@su")
	chat.answer("› @sum.sh", tab+enter)
	chat.expect("Attached sum.sh. Two.")
	m.expectInLast(`Explain @sum.sh slowly.*echo \$\(\(`)

	chat.press("see @sho")
	chat.answer(`› @"my shot.png"`, enter+enter)
	chat.expect("Attached the picture my shot.png. Three.")
	m.expectInLast(`"media_type":"image/png"`)
	chat.leave()

	chat = d.chat(m.flags("messages")...)
	chat.expect("> claude")
	chat.press(up + up + up + enter)
	chat.expect("Four.")
	m.expectInLast(`two\\nlines all:\\n\\tmake`)
}

func TestALongReplyIsWholeInTheScrollback(t *testing.T) {
	d := newDesk(t)
	var reply, want []string
	for number := range 150 {
		reply = append(reply, fmt.Sprint("line ", number))
		want = append(want, fmt.Sprint("  line ", number))
	}
	m := d.serveModel("model", []string{"say ```\\n" + strings.Join(reply, `\n`) + "\\n```\\n\\nEnd."})
	chat := d.chat(m.flags("chat")...)
	chat.send("go", "End.")
	chat.leave()
	if text := chat.text(); !strings.Contains(text, "> go\n\n"+strings.Join(want, "\n")+"\n\nEnd.") {
		t.Errorf("got:\n%s", text)
	}
}

func TestAFullScreenFollowsAResize(t *testing.T) {
	const sentence = "These words fit one wide row, and have to be wrapped in a narrow window."
	d := newDesk(t)
	d.env = append(d.env, "AMBIT_UI=full")
	m := d.serveModel("model", []string{"say " + sentence})
	chat := d.chat(m.flags("chat")...)
	chat.send("go", sentence)
	if !strings.Contains(chat.raw(), "\x1b[?1049h") {
		t.Error("the chat is not on the alternate screen")
	}
	chat.resize(40, 20)
	chat.press("typed")
	chat.expect(sentence + " > typed")
	if text := chat.text(); !strings.Contains(text, "and have\nto be wrapped") {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheCommandsOfAChat(t *testing.T) {
	d := newDesk(t)
	d.write(".cursor/mcp.json", `{"mcpServers": {"notes": {"command": "fake", "args": ["server", "-tools", "list"]}}}`)
	d.write(".config/ambit/ambit.toml", "# mine\n")
	m := d.serveModel("model", []string{`echo {}`, "say One.", "say Two."})
	d.env = append(d.env, "ANTHROPIC_API_KEY=anthropic-key-1")
	chat := d.chat(m.flags("messages")...)

	chat.send("/model", `claude-haiku-4-5 \$1 in, \$5 out`)
	chat.press("haiku" + enter)
	chat.expect("Going on with claude-haiku-4-5")
	chat.send("/effort high", "effort is high")
	chat.send("/effort extreme", `no effort "extreme"`)
	chat.send("/shell fish", "fish is not installed|cannot read the commands of fish")
	chat.send("/shell sh", "Commands run in sh")
	chat.send("/web on", "Searches go to html.duckduckgo.com")
	chat.send("/mode yolo", "mode yolo")
	chat.send("/sandbox strict", "sandbox strict")
	chat.send("/permissions deny sh(git push*)", `deny sh\(git push\*\)`)
	chat.send("/mcp notes", "ambit verify notes")
	d.start("verify", "notes").expectExit(0)
	chat.send("/mcp all", `notes \(1 tool\)`)
	chat.send("/mcp fake server -tools echo", "Start this as an MCP server")
	chat.press("y" + enter)
	chat.expect(`notes \(1 tool\), fake \(1 tool\)`)
	chat.send("go", "● fake/echo.*One.")
	m.expectInLast("claude-haiku-4-5", `"effort":"high"`, `The shell is sh\.`, "fetch_url", "mcp__notes__list")

	chat.send("/mcp off notes", `Attached servers: fake \(1 tool\)\.`)
	chat.send("/api chat", "API is chat")
	chat.send("go again", "Two.")
	m.expectInLast("^/chat/completions", "!mcp__notes__list")
	chat.send("/budget 0.0001 day", `of <\$0.01 a day`)
	chat.send("more", "The agent stopped: the budget")
	chat.send("/status", "key ANTHROPIC_API_KEY.*servers fake")
	chat.send("/save", "now the default")
	chat.press("/exit" + enter)
	chat.expectExit(0)

	saved := d.read(".config/ambit/ambit.toml")
	for _, want := range []string{"# mine", `model = "claude-haiku-4-5"`, `effort = "high"`} {
		if !strings.Contains(saved, want) {
			t.Errorf("ambit.toml lacks %s:\n%s", want, saved)
		}
	}
	if strings.Contains(saved, "yolo") || strings.Contains(saved, "web") {
		t.Errorf("/save has kept what the agent may do:\n%s", saved)
	}
}
