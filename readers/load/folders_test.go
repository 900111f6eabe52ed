package load_test

import (
	"strings"
	"testing"

	"ambit/readers/fixture"
)

func TestOneFolderIsReadForEachOfItsEndings(t *testing.T) {
	m := fixture.Parse("endings", `
-- home/u/.config/Code/User/mcp.json --
{}
-- home/u/.config/Code/User/prompts/plan.agent.md --
-- home/u/.config/Code/User/prompts/review.prompt.md --
`).Machine
	got := listing(discoverMap(m), m.Home)
	for _, id := range []string{"agent:plan", "command:review"} {
		if !strings.Contains(got, id) {
			t.Errorf("%s is missing from\n%s", id, got)
		}
	}
}
