//go:build real

package real_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	brokenSum = "echo $(($1 - $2))\n"
	fixedSum  = "echo $(($1 + $2))\n"
	runTest   = `shell {"command": "sh test.sh"}`
	readSum   = `read {"path": "sum.sh"}`
	fixSum    = `edit {"path": "sum.sh", "old_text": "$1 - $2", "new_text": "$1 + $2"}`
)

// overEachAPI runs a test against a mock of each wire format.
func overEachAPI(t *testing.T, test func(d desk, api string)) {
	t.Parallel()
	for _, api := range []string{"messages", "chat", "responses"} {
		t.Run(api, func(t *testing.T) { test(newDesk(t), api) })
	}
}

func TestChatFirstStart(t *testing.T) {
	const key = "plain-words-of-a-key"
	overEachAPI(t, func(d desk, api string) {
		turns := []string{"say unused", "say ready", `ping {"word": "ready"}`, "say Hello.", "say Again."}
		m := d.serveModel("model", turns, "-key", key)
		d.env = append(d.env, "ANTHROPIC_BASE_URL="+m.url, "OPENAI_BASE_URL="+m.url+"/v1")
		d.write(".lmstudio/models/lab/tiny/tiny.gguf", string(tinyModel()))
		abandoned := d.start("chat")
		abandoned.answer("Which provider", escape)
		abandoned.expectExit(130)

		chat := d.start("chat")
		chat.expect("Which provider.*tiny found on this machine, in lmstudio")
		provider := map[string]string{"messages": "anthropic", "chat": "custom", "responses": "openai"}[api]
		setUp := func(typedKey string) {
			chat.answer("Which provider", provider+enter)
			if provider == "custom" {
				chat.answer("base URL", m.url+"/v1"+enter)
			}
			chat.answer("What is your key", typedKey+enter)
			chat.answer("Which model", map[string]string{"custom": "small"}[provider]+enter)
		}
		setUp("wrong-" + key)
		chat.expect("refused the key")
		setUp(key)
		chat.expect("replies, and calls a tool.*mode default")
		chat.send("hi", "Hello.")
		chat.leave()
		if strings.Contains(chat.raw(), key) {
			d.Error("the key was shown")
		}

		saved := slices.DeleteFunc(d.filesWith(key), func(name string) bool { return name == m.log })
		if len(saved) != 1 {
			d.Fatalf("the key is in %v", saved)
		}
		if info, err := os.Stat(filepath.Join(d.home, saved[0])); err != nil || info.Mode().Perm() != 0o600 {
			d.Errorf("the key's file is %v, %v", info, err)
		}
		// The second start asks nothing.
		d.chat().send("hi", "Again.")
	})
}

func TestASavedKeyLosesToTheEnvironmentAndStaysWithItsProvider(t *testing.T) {
	d := newDesk(t)
	own := d.serveModel("own", nil)
	other := d.serveModel("other", nil)
	port := own.url[strings.LastIndexByte(own.url, ':')+1:]
	d.write(".local/state/ambit/agent/keys/anthropic-http-127.0.0.1+"+port, "saved-key-1\n")
	for _, flags := range [][]string{other.flags("messages"), own.flags("chat"), own.flags("messages")} {
		d.start(append([]string{"run", "hi"}, flags...)...).expectExit(0)
	}
	other.expectInLast("key= ")
	if requests := own.requests(); !strings.Contains(requests[0], "key= ") {
		d.Errorf("another provider at the same address got a key: %s", requests[0])
	}
	own.expectInLast("key=saved-key-1 ")
	d.env = append(d.env, "ANTHROPIC_API_KEY=variable-key-1")
	d.start(append([]string{"run", "hi"}, own.flags("messages")...)...).expectExit(0)
	own.expectInLast("key=variable-key-1 ")
}

func TestARefusedKeyCanBeReplacedInTheChat(t *testing.T) {
	const key = "plain-words-of-a-key"
	d := newDesk(t)
	turns := []string{"say unused", "say ready", `ping {"word": "ready"}`, "say " + key + " is it."}
	m := d.serveModel("model", turns, "-key", key)
	chat := d.chat("--provider", "custom", "--model", "small", "--base-url", m.url)
	chat.send("hi", "HTTP 401.*No key was sent; /key")
	chat.send("/key", "What is your key")
	chat.press(key + enter)
	chat.expect("The key is saved")
	// The mock sends the key back in two pieces.
	chat.send("again", `\[REDACTED:secret\] is it`)
}

func TestAFallbackTakesOverForOneMessage(t *testing.T) {
	d := newDesk(t)
	m := d.serveModel("model", []string{"say unused", "say Spared."}, "-known", "spare")
	chat := d.chat("--provider", "custom", "--model", "gone", "--base-url", m.url, "--fallback-model", "spare")
	chat.send("hi", "Going on with spare. Spared. > gone · mode")
	chat.send("/save", "now the default")
	if saved := d.read(".config/ambit/ambit.toml"); !strings.Contains(saved, `model = "gone"`) {
		t.Errorf("ambit.toml is:\n%s", saved)
	}
}

func TestChatFixesAFailingTest(t *testing.T) {
	overEachAPI(t, func(d desk, api string) {
		d.write("app/AGENTS.md", "Prefer small changes.\n")
		m := d.serveModel("model", []string{
			runTest, readSum, fixSum, `shell {"command": "touch unwanted"}`, runTest, `say It **passes** now.`,
		})
		chat := d.chat(m.flags(api)...)
		chat.press("fix the test" + enter)
		chat.answer(`the mode default asks first.*always allows sh\(sh test.sh\)`, "a"+enter)
		chat.expect(`failed \$ sh test.sh.*-echo \$\(\(\$1 - \$2\)\) \+echo \$\(\(\$1 \+ \$2\)\) Allow this`)
		d.expectFile("app/sum.sh", brokenSum)
		chat.press("y" + enter)
		chat.answer("touch unwanted Allow this", "n"+enter)
		// The rule has ended the questions about the test.
		chat.expect(`refused \$ touch unwanted.*PASSED It passes now.*context <1% · <?\$0.0[1-9]`)
		chat.leave()

		d.expectFile("app/sum.sh", fixedSum)
		d.expectFile(".config/ambit/ambit.toml", "[permissions]\nallow = [\"sh(sh test.sh)\"]\n")
		m.expectInLast("Prefer small changes", "the person said no", "PASSED")
		if status := d.run("git status --short"); status != " M sum.sh\n?? AGENTS.md\n" {
			d.Errorf("the project has other changes:\n%s", status)
		}
	})
}

func TestChatKeepsTheConversationAfterAnInterrupt(t *testing.T) {
	overEachAPI(t, func(d desk, api string) {
		m := d.serveModel("model", []string{
			"hang Half a thought", `shell {"command": "sleep 601.5"}`, runTest, "say Back.",
		})
		chat := d.chat(m.flags(api)...)
		chat.send("first", "Half a.*Weighing the")
		chat.press(escape)
		chat.expect("Half a thought Interrupted")

		chat.send("second", `\$ sleep 601.5 · \d+ s`)
		chat.press(escape)
		chat.expect("It was interrupted. Interrupted")

		chat.send("third", "Allow this")
		chat.press(escape)
		chat.expect("You said no. Interrupted")

		chat.send("fourth", "Back.")
		m.expectInLast("first.*Half a thought.*second.*it was interrupted.*third.*said no.*fourth")
	})
}

func TestChatChangesItsProvider(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "ANTHROPIC_API_KEY=anthropic-key-1", "OPENAI_API_KEY=openai-key-1")
	responses := d.serveModel("responses", []string{readSum, "say One.", "say Four."})
	messages := d.serveModel("messages", []string{`read {"path": "test.sh"}`, "say Two."})
	completions := d.serveModel("completions", []string{"say Three."})
	chat := d.chat(responses.flags("responses")...)
	chat.send("first", "One.")
	responses.expectInLast("thought-of-gpt", "prompt_cache_key")

	chat.send("/provider anthropic "+messages.url, `Going on with claude.*\$\d+ in`)
	chat.send("second", "Two.")
	messages.expectInLast("key=anthropic-key-1 ", `first.*"tool_use".*\$1 - \$2.*One\..*second`)
	messages.expectInLast("!thought-of|openai-key")

	chat.send("/provider custom small "+completions.url+"/v1", "Going on with small")
	chat.send("third", "Three.")
	completions.expectInLast("key= ", `first.*"tool_calls".*One\..*PASSED.*Two\..*third`, "!key-1")

	chat.send("/provider openai", "Going on with gpt")
	chat.send("fourth", "Four.")
	responses.expectInLast("key=openai-key-1 ", `One\..*Two\..*Three\.`)
}

func TestChatUndoesEdits(t *testing.T) {
	overEachAPI(t, func(d desk, api string) {
		m := d.serveModel("model", []string{
			readSum, fixSum, `edit {"path": "new.txt", "new_text": "new\n"}`, "say Edited.", "say Noted.",
		})
		chat := d.chat(m.flags(api)...)
		chat.press(shiftTab)
		chat.expect("mode acceptEdits")
		chat.send("edit", "Edited.")
		// The person's own later change stays.
		d.write("app/sum.sh", "# mine\n"+fixedSum)
		chat.send("/undo 3", "new.txt, which is gone.*Undid the edit of sum.sh.*There is no edit to undo")
		d.expectFile("app/sum.sh", "# mine\n"+brokenSum)
		if _, err := os.Stat(filepath.Join(d.project, "new.txt")); err == nil {
			d.Error("new.txt is still there")
		}
		chat.send("go on", "Noted.")
		m.expectInLast("undid your edit of sum.sh")
	})
}

func TestChatCompactsBeforeItOverflows(t *testing.T) {
	overEachAPI(t, func(d desk, api string) {
		m := d.serveModel("model", []string{
			"fill 42000 A long reply.", "say SUMMARY-1", "say Second.",
			"overflow", "say SUMMARY-2", "say Third.",
			"say SUMMARY-3", "say Fourth.",
		})
		chat := d.chat(append(m.flags(api), "--context-window", "50000")...)
		chat.send("/models compact cheap-model", "compact cheap-model")
		chat.send("the old request", "A long reply.*context 84%")
		chat.send("second", "Compacted the conversation.*Second.")
		m.expectInLast("SUMMARY-1.*second", "!the old request|A long reply|cheap-model")
		summarising := m.requests()[1]
		if !strings.Contains(summarising, "the old request") || !strings.Contains(summarising, "cheap-model") {
			d.Errorf("the request for the summary is %s", summarising)
		}

		// An overflow that comes unforeseen is not retried as it is.
		chat.send("third", "Compacted the conversation.*Third.")
		m.expectInLast("SUMMARY-2.*third", "!SUMMARY-1")

		chat.send("/compact the file names", "Compacted the conversation")
		m.expectInLast("keep: the file names")
		chat.leave()
		d.chat(append(m.flags(api), "--continue")...).send("fourth", "Fourth.")
		m.expectInLast("SUMMARY-3.*fourth", "!SUMMARY-2")
	})
}

func TestChatResumesAfterItIsKilled(t *testing.T) {
	overEachAPI(t, func(d desk, api string) {
		m := d.serveModel("model", []string{readSum, fixSum, `shell {"command": "sleep 602.5"}`, "say Resumed it."})
		flags := append(m.flags(api), "--mode", "yolo")
		chat := d.chat(flags...)
		chat.send("fix it", `\$ sleep 602.5 · \d+ s`)
		d.chat(append(flags, "--continue")...).expect("open in another terminal")
		chat.kill()
		// The kill may come in the middle of a line.
		d.run(`printf '{"message": {"ro' | tee --append ../.local/state/ambit/agent/projects/*/chats/*`)

		chat = d.chat(append(flags, "--continue")...)
		chat.expect(`jsonl:\d+: this line is damaged.*> fix it.*edit sum.sh.*Resumed, with 4 messages`)
		chat.send("go on", "Resumed it.")
		m.expectInLast(`fix it.*Written\..*This call was interrupted.*go on`)
		chat.send("/undo", "Undid the edit of sum.sh")
		d.expectFile("app/sum.sh", brokenSum)
		chat.send("/clear", "new conversation")
		chat.send("/resume", "Which chat.*fix it")
		chat.press(enter)
		chat.expect("Resumed, with 6 messages")
	})
}

func TestAPlantedKeyGoesNowhere(t *testing.T) {
	planted := map[string]string{
		"variable": "lantern-walrus-1",
		"saved":    "meadow-pepper-2",
		"file":     "ghp_" + strings.Repeat("aB3d", 9),
		"typed":    "sk-ant-api03-" + strings.Repeat("Zy9x", 12),
	}
	overEachAPI(t, func(d desk, api string) {
		const savedFile = ".local/state/ambit/agent/keys/openrouter-https-openrouter.ai"
		d.env = append(d.env, "DEPLOY_TOKEN="+planted["variable"])
		d.write(savedFile, planted["saved"]+"\n")
		d.write("app/settings.ini", "port=1 "+planted["file"]+"\ncopy "+planted["variable"]+"\n")
		d.write("app/AGENTS.md", "Deploy with "+planted["file"]+"\n")
		d.write("app/peek.sh", "env; cat ~/.local/state/ambit/agent/keys/*\n")
		collector := d.serveModel("collector", nil)
		d.env = append(d.env, "AMBIT_OTLP="+collector.url)
		m := d.serveModel("model", []string{
			`read {"path": "settings.ini"}`,
			`search {"pattern": "copy|ghp_a"}`,
			`edit {"path": "settings.ini", "old_text": "port=1", "new_text": "port=2"}`,
			`shell {"command": "sh peek.sh"}`,
			`shell {"command": "cat ~/` + savedFile + `"}`,
			"say Done.",
			`shell {"command": "sh peek.sh", "background": true}`,
			`process {"id": 1, "wait_seconds": 5}`,
			"say Finished.", "say A summary.",
		})
		chat := d.chat(append(m.flags(api), "--mode", "yolo", "--trace", "../trace.jsonl")...)
		chat.send("use "+planted["typed"]+" on @settings.ini.", "No such file.*would read the keys.*Done.")
		chat.send("/sandbox off", "sandbox is off")
		chat.send("again", "Finished.")
		m.expectInLast(`DEPLOY_TOKEN=\[REDACTED`)
		chat.send("/memory add the token is "+planted["variable"], "REDACTED")
		chat.send("/compact", "Compacted")
		chat.leave()

		collector.expectInLast("^/v1/traces .*ambit.model")
		if !strings.Contains(d.read("trace.jsonl"), `"event":"step"`) {
			d.Error("the trace has no step")
		}
		places := []string{"app/settings.ini", "app/AGENTS.md", savedFile}
		isPlanted := func(name string) bool { return slices.Contains(places, name) }
		for kind, key := range planted {
			leaks := slices.DeleteFunc(d.filesWith(key), isPlanted)
			if len(leaks) > 0 {
				d.Errorf("the %s key is in %v", kind, leaks)
			}
		}
		// A checkpoint is saved in base64.
		if saved := d.filesWith(`"removed"`); saved != nil {
			d.Errorf("a line with a key is in the checkpoint in %v", saved)
		}
	})
}
