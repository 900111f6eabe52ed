//go:build unix

package cli_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ambit/core/api"
)

var addEverywhere = []string{"add", "notes", "--to", "all", "--no-check", "--", "notes-mcp"}

func newHomeWithFourAgents(t *testing.T) testHome {
	home := newTestHome(t)
	home.write(".claude.json", `{"numStartups": 1}`)
	home.write(".cursor/mcp.json", "{}\n")
	home.write(".codex/config.toml", "# Mine.\n")
	home.write(".qwen/settings.json", "{}\n")
	return home
}

// configs returns every file and folder outside Ambit's own, so that a lock or a temporary file shows too.
func (h testHome) configs() map[string]string {
	files := map[string]string{}
	must(h.t, fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".local":
			return fs.SkipDir
		case entry.IsDir():
			files[name] = ""
		default:
			files[name] = h.read(name)
		}
		return nil
	}))
	return files
}

// killBeforeCodex runs a command until it has changed Claude
// Code's file and waits for Codex's folder, and kills it there.
func (h testHome) killBeforeCodex(args ...string) {
	folder, err := os.Open(h.path(".codex"))
	must(h.t, err)
	defer folder.Close()
	must(h.t, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX))
	command := h.command(args...)
	must(h.t, command.Start())
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if temporary, _ := filepath.Glob(h.path(".codex/.config.toml.*.tmp")); temporary != nil {
			break
		}
		if time.Since(start) > time.Minute {
			h.t.Fatal("the command never reached Codex's file")
		}
	}
	must(h.t, command.Process.Kill())
	_ = command.Wait()
}

func TestTheNextCommandUndoesAChangeThatWasKilledHalfway(t *testing.T) {
	t.Parallel()
	home := newHomeWithFourAgents(t)
	before := home.configs()
	home.killBeforeCodex(addEverywhere...)
	if !strings.Contains(home.read(".claude.json"), "notes") {
		t.Fatal("the command was killed before its first file")
	}
	// The runtime goes on writing its own file meanwhile.
	home.write(".claude.json", strings.Replace(home.read(".claude.json"), `"numStartups": 1`, `"numStartups": 2`, 1))
	before[".claude.json"] = `{"numStartups": 2}`
	home.expectOutput("an earlier change was interrupted, and is now undone", "status")
	if after := home.configs(); !maps.Equal(after, before) {
		t.Errorf("the home has\n%q", after)
	}

	// A rollback that is killed leaves the proposal applied, to be rolled back again.
	home.run(addEverywhere...)
	added := home.configs()
	home.killBeforeCodex("rollback", "p1")
	home.expectOutput("applied", "proposals")
	if after := home.configs(); !maps.Equal(after, added) {
		t.Errorf("the home has\n%q", after)
	}
	home.run("rollback", "p1")
	if after := home.configs(); !maps.Equal(after, before) {
		t.Errorf("the home has\n%q", after)
	}
}

func TestAChangeIsWholeOrAbsentWheneverItIsKilled(t *testing.T) {
	t.Parallel()
	whole := newHomeWithFourAgents(t)
	before := whole.configs()
	duration := whole.timeRun(addEverywhere...)
	random := rand.New(rand.NewPCG(17, 1))
	for range 12 {
		home := newHomeWithFourAgents(t)
		home.killAfter(time.Duration(random.Int64N(int64(duration))), addEverywhere...)
		var proposals api.Proposals
		home.readAnswer("proposals", &proposals)
		want := before
		if len(proposals.Proposals) > 0 {
			want = whole.configs()
		}
		if got := home.configs(); !maps.Equal(got, want) {
			t.Errorf("with %d proposals, the home has\n%q", len(proposals.Proposals), got)
		}
	}
}
