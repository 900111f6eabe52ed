package cli_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

func TestKillingApplyLeavesTheOldFileOrTheNew(t *testing.T) {
	t.Parallel()
	const rounds = 24
	const config = ".cursor/mcp.json"
	home := newTestHome(t)
	original := `{"note": "` + strings.Repeat("x", 1<<17) + `", "mcpServers": {"a": {"command": "a"}}}`
	proposals := 0
	approveNext := func() string {
		proposals++
		id := strconv.Itoa(proposals)
		home.write(config, original)
		home.run("propose", "secret-management", "--purpose", id)
		home.run("approve", id)
		return id
	}

	fullTime := home.timeRun("apply", approveNext())
	applied := home.read(config)
	for round := range rounds {
		id := approveNext()
		home.killAfter(fullTime*time.Duration(round)/rounds, "apply", id)
		if killed := home.read(config); killed != original && killed != applied {
			t.Fatalf("round %d was killed with %d bytes of something else", round, len(killed))
		}
		// The next command undoes an edit that was written and not yet recorded.
		home.run("proposals", id)
		if home.read(config) == applied {
			home.run("rollback", id)
		}
		left := home.read(config)
		if left != original {
			t.Fatalf("round %d left %d bytes of something else", round, len(left))
		}
	}
}

func TestAChangedApprovalIsRefused(t *testing.T) {
	t.Parallel()
	for _, change := range []string{
		`draft = replace(draft, '@dopplerhq', '@other')`,
		`course = json_set(course, '$.expires', '2999-01-01T00:00:00Z')`,
		`course = json_set(course, '$.decided_by', 'Bo')`,
	} {
		home := newTestHome(t)
		home.write(".cursor/mcp.json", "{}")
		home.run("propose", "secret-management")
		home.run("approve", "p1")

		db, err := sqlite3.Open(home.path(".local/share/ambit/graph.db"))
		must(t, err)
		must(t, db.Exec("UPDATE proposals SET "+change))
		must(t, db.Close())

		printed, err := home.command("apply", "p1").CombinedOutput()
		if err == nil || !strings.Contains(string(printed), "has changed") {
			t.Errorf("after %s: %s", change, printed)
		}
	}
}
