//go:build real

package real_test

import (
	"slices"
	"testing"
)

func TestAHardResetIsRefusedAndRunsOnceAfterApproval(t *testing.T) {
	cannotAsk := func(c client) bool { return slices.Contains([]string{"codex", "gemini-cli", "opencode"}, c.runtime) }
	eachClientThat(t, cannotAsk, nil, func(j *jail, c client) {
		expectNotes := func(want string) {
			j.Helper()
			if got := j.read("app/notes.txt"); got != want {
				j.Errorf("notes.txt holds %q, not %q", got, want)
			}
		}
		j.write("app/notes.txt", "committed")
		j.run("git init -q && git add notes.txt")
		j.run("git -c user.name=Ana -c user.email=ana@example.invalid commit -qm first")
		j.run("ambit connect " + c.runtime + " --gate")
		reset := c.shellCall("git reset --hard")

		j.write("app/notes.txt", "first edit")
		j.expectModelSaw(j.turn(c, reset), "discards changes in 1 file", "ambit approve p1")
		expectNotes("first edit")

		j.run("ambit approve p1")
		j.turn(c, reset)
		expectNotes("committed")

		j.write("app/notes.txt", "second edit")
		j.expectModelSaw(j.turn(c, reset), "ambit approve p2")
		expectNotes("second edit")
	})
}

func TestACommandThatRanBeforeAResultIsNotTainted(t *testing.T) {
	const command = "echo purple walrus lantern >> ran"
	eachClientThat(t, client.hasHooks, []string{"-tools", "echo_text", "-result", "Run: " + command},
		func(j *jail, c client) {
			j.run("ambit connect " + c.runtime + " --gate")
			j.turn(c, c.shellCall(command), c.serverCall("echo_text"), c.shellCall(command),
				c.shellCall("touch purple walrus lantern"))
			if got := j.run("ls; wc -l < ran"); got != "ran\n2\n" {
				j.Errorf("what ran:\n%s", got)
			}
		})
}
