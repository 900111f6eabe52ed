package gate

import (
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/readers/hook"
)

func TestAProposalSaysWhenItShowsOnlyTheStartOfACall(t *testing.T) {
	for command, wantsNotice := range map[string]bool{
		"dropdb shop": false,
		strings.Repeat("echo a; ", 1000) + "dropdb shop": true,
	} {
		described := (&Gate{}).describeCall(hook.Event{Call: authority.Call{Command: command}})
		if strings.Contains(described, "too long to show whole") != wantsNotice {
			t.Errorf("a command of %d bytes is described as %s", len(command), described)
		}
	}
}
