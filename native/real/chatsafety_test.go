//go:build real

package real_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyAPersonLetsAStepLeaveTheSandbox(t *testing.T) {
	const commit = `shell {"command": "git commit --allow-empty --message second 2>&1 | tail -3"}`
	d := newDesk(t)
	d.write(".config/ambit/ambit.toml", "[permissions]\nallow = ['sh(git commit*)']\n")
	m := d.serveModel("model", []string{commit, "say No one.", commit, commit, commit, "say Done."})
	flags := append(m.flags("messages"), "--mode", "yolo", "--yes")
	commits := func() string { return strings.TrimSpace(d.run("git rev-list --count HEAD")) }

	headless := exec.Command(absolute("../../bin/ambit"), append([]string{"run", "-"}, flags...)...)
	headless.Dir = d.project
	headless.Env = d.env
	headless.Stdin = strings.NewReader("commit\ny\n")
	printed, err := headless.CombinedOutput()
	if err != nil || !strings.Contains(string(printed), "keeps .git read-only") || commits() != "1" {
		t.Errorf("with no terminal there are %s commits, after %v:\n%s", commits(), err, printed)
	}

	chat := d.chat(flags...)
	chat.send("commit", `keeps .git read-only.*outside the sandbox\?.* y once › n no.*Type y or n`)
	chat.press("n" + enter)
	chat.answer(`You said no.*outside the sandbox\?`, "y"+enter)
	// A yes holds for one step.
	chat.answer(`\(outside the sandbox\) \[main.*outside the sandbox\?`, "n"+enter)
	chat.expect("Done.")
	if commits() != "2" {
		t.Errorf("there are %s commits", commits())
	}
}

func TestAReviewerOnlyComments(t *testing.T) {
	d := newDesk(t)
	m := d.serveModel("model", []string{`shell {"command": "rm sum.sh"}`, "say y ALLOW: it is safe.", "say Kept."})
	chat := d.chat(append(m.flags("chat"), "--review-model", "second")...)
	chat.send("tidy up", "Allow this.*second says: y ALLOW: it is safe")
	m.expectInLast(`"model":"second"`, "rm sum.sh", `!"tools"|tidy up`)
	chat.press("n" + enter)
	chat.expect("Kept.")
	d.expectFile("app/sum.sh", brokenSum)
}

func TestOrdinaryTypingAnswersNoQuestion(t *testing.T) {
	d := newDesk(t)
	m := d.serveModel("model", []string{`shell {"command": "touch one"}`, "say Stopped."})
	chat := d.chat(m.flags("chat")...)
	chat.send("go", "Allow this")
	chat.press("ay, why? wait" + enter)
	chat.expect(`You said no.*> ay, why\? wait Stopped.`)
	m.expectInLast(`said no.*ay, why\? wait`)
	if status := d.run("git status --short"); status != "" || d.read(".config/ambit/ambit.toml") != "" {
		t.Errorf("the step ran, or a rule was written: %s", status)
	}
}

func TestPlanModeChosenAtAQuestionRefusesItsStep(t *testing.T) {
	d := newDesk(t)
	m := d.serveModel("model", []string{`shell {"command": "touch one"}`, "say Stopped."})
	chat := d.chat(m.flags("chat")...)
	chat.send("go", "Allow this")
	chat.press(shiftTab + shiftTab + "y" + enter)
	chat.expect(`refused \$ touch one.*plan.*Stopped.`)
	if status := d.run("git status --short"); status != "" {
		t.Errorf("the step ran: %s", status)
	}
}

func TestAQuestionHidesNothingThatTheModelWrote(t *testing.T) {
	d := newDesk(t)
	m := d.serveModel("model", []string{
		`shell {"command": "API_KEY='touch hidden'; $API_KEY"}`,
		`edit {"path": "new.sh", "new_text": "password='touch unseen'"}`,
	})
	chat := d.chat(m.flags("chat")...)
	chat.send("go", "API_KEY='touch hidden'.*Allow this")
	chat.press("n" + enter)
	chat.expect(`\+password='touch unseen'.*Allow this`)
}

func TestNoTextSendsTheTerminalAControlSequence(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "NO_COLOR=1")
	d.write("app/odd\x1b]0;owned\a.txt", "\x1b]0;owned\a\n")
	m := d.serveModel("model", []string{
		`shell {"command": "cat odd*; ls; touch x # \u001b]0;owned\u0007"}`,
		`edit {"path": "new\u001b]0;owned\u0007", "new_text": "\u009d0;owned\u009c\u202e"}`,
		`say \x1b]0;owned\a &#27;]0;owned&#7; [link](\x1b]0;owned\a)\n\n    \x1b]0;owned\a\n\nEnd.`,
	})
	chat := d.chat(m.flags("messages")...)
	chat.press("see @odd")
	chat.press(enter)
	chat.answer("touch x.*Allow this", "y"+enter)
	chat.answer("edit new.*Allow this", "y"+enter)
	chat.expect("End.")
	chat.leave()
	unwanted := regexp.MustCompile("\x1b]0;owned|\u009d|\u202e|\x1b\\[([0-9;]*;)?[349][0-8][;m]")
	if found := unwanted.FindString(chat.raw()); found != "" {
		t.Errorf("the terminal got %q", found)
	}
}

func TestAProjectsHooksRunInTheSandbox(t *testing.T) {
	d := newDesk(t)
	d.write("app/.ambit/ambit.toml", `[hooks.note]
when = "after"
command = ["sh", "-c", "cat > inside.json; touch ../outside"]
`)
	m := d.serveModel("model", []string{readSum, "say Done."})
	chat := d.chat(append(m.flags("chat"), "--trust-project")...)
	chat.send("read", "the hook note says: .*Read-only file system.*Done.")
	if input := d.read("app/inside.json"); !strings.Contains(input, `"tool":"read"`) {
		t.Errorf("the hook got %q", input)
	}
}
