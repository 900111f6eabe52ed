package load_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/core/rulesync"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/fixture"
	"ambit/readers/load"
)

func randomWishes(random *rand.Rand) []permission.Wish {
	rules := strings.Split("sh(git *), sh(git push*), sh(git push --force*), sh(npm test), sh(npm test *), sh(npm *), "+
		"sh(make*), sh(cargo * --release), edit(src/**), edit(docs/*.md), read(.env), read(secrets/**), "+
		"fetch(example.com), fetch(*.example.com), mcp(tracker/*), mcp(tracker/close_issue)", ", ")
	decisions := []permission.Decision{permission.Allow, permission.Ask, permission.Deny}
	var wishes []permission.Wish
	for _, index := range random.Perm(len(rules))[:5] {
		parsed, _ := rule.Parse(rules[index]) // they are all well formed
		wishes = append(wishes, permission.Wish{Decision: decisions[random.IntN(3)], Rule: parsed})
	}
	return wishes
}

// callsToWatch are not the calls on which a translation is checked, so that they show what that check misses.
func callsToWatch() []permission.Call {
	commands := strings.Split("git, git log -3, gitk, git push, git push -u origin x, git push --force-with-lease, "+
		"npm test, npm test x, npm tests, npm ci, make, make all, makepkg, cargo build, cargo build --release, "+
		"ls src, pwd, terraform plan", ", ")
	return slices.Concat(
		permission.Calls(rule.Shell, commands...),
		permission.Calls(rule.Edit, "src/a/b.ts", "srcs/b.ts", "lib/src/b.ts", "docs/a.md", "docs/a/b.md", "a.md"),
		permission.Calls(rule.Read, ".env", "a/.env", ".env.example", "secrets/a", "a/secrets/b", "README.md"),
		permission.Calls(rule.Fetch, "https://example.com/", "https://a.example.com/", "https://example.com.test/"),
		[]permission.Call{
			{Kind: rule.Server, Server: "tracker", Subject: "close_issue"},
			{Kind: rule.Server, Server: "tracker", Subject: "close_issues"},
		},
	)
}

// syncInto writes wishes into a home's files, and returns what it takes to undo that.
func syncInto(t *testing.T, home fixture.Home, wishes []permission.Wish) []proposal.UndoRecord {
	runtime := runtimeOfHome(home)
	files := load.NewPermissionFiles(home.Machine)
	target := rulesync.Target{Files: files, Runtime: runtime, Dir: home.Machine.Dir, Before: readPermissions(t, home)}
	plan, err := target.Sync(wishes)
	if err != nil {
		t.Fatal(err)
	}
	var edits []permission.Edit
	for _, written := range plan.Written {
		edits = append(edits, written.Edits...)
	}
	editor := configedit.New(home.Machine, setup.RuntimeID(runtime))
	written, err := editor.EditRules(edits)
	if err != nil {
		t.Fatal(err)
	}
	for i, record := range written {
		change := editor.FilesRead()[slices.IndexFunc(editor.FilesRead(), func(read *configedit.Change) bool {
			return read.File == record.File
		})]
		if change.Before != nil {
			written[i].Backup = change.BackupDir + "/" + change.PlanBackups(home.Machine.List(change.BackupDir)).Write
		}
	}
	save(diskOf(home), editor)
	return written
}

func diskOf(home fixture.Home) fstest.MapFS {
	disk, _ := home.Machine.FS.(fstest.MapFS)
	return disk
}

func undoIn(t *testing.T, home fixture.Home, written []proposal.UndoRecord) {
	editor := configedit.New(home.Machine, setup.RuntimeID(runtimeOfHome(home)))
	for _, record := range slices.Backward(written) {
		if err := editor.Undo(record); err != nil {
			t.Fatal(err)
		}
	}
	save(diskOf(home), editor)
}

// forEachSync runs test with several sets of wishes, each on a fresh copy of each home whose rules Ambit writes.
func forEachSync(t *testing.T, test func(*testing.T, fixture.Home, []permission.Wish)) {
	for seed := range uint64(12) {
		for _, home := range permissionHomes(t) {
			if readPermissions(t, home).Translate != nil {
				t.Run(home.Name, func(t *testing.T) { test(t, home, randomWishes(rand.New(rand.NewPCG(seed, 0)))) })
			}
		}
	}
}

func TestSyncChangesOnlyWhatTheRulesAreAbout(t *testing.T) {
	changes := 0
	forEachSync(t, func(t *testing.T, home fixture.Home, wishes []permission.Wish) {
		before := readPermissions(t, home)
		syncInto(t, home, wishes)
		after := readPermissions(t, home)
		for _, call := range callsToWatch() {
			was := before.PredictWithoutHooks(call).Decision
			now := after.PredictWithoutHooks(call).Decision
			if was == now {
				continue
			}
			changes++
			var wished []permission.Decision
			for _, wish := range wishes {
				if rulesync.Covers(before.Folders, wish, call) {
					wished = append(wished, wish.Decision)
				}
			}
			isLooserThanWished := slices.ContainsFunc(wished, now.IsLooserThan)
			if wished == nil || now.IsLooserThan(was) && isLooserThanWished {
				t.Errorf("%s went from %s to %s with %v", call, was, now, wishes)
			}
		}
	})
	if changes == 0 {
		t.Error("no rule had any effect")
	}
}

func TestSyncIsDoneOnceAndUndoneWithoutATrace(t *testing.T) {
	forEachSync(t, func(t *testing.T, home fixture.Home, wishes []permission.Wish) {
		original := contents(diskOf(home))
		written := syncInto(t, home, wishes)
		if again := syncInto(t, home, wishes); again != nil {
			t.Fatalf("%v are written again: %v", wishes, again)
		}
		undoIn(t, home, written)
		checkUnchanged(t, diskOf(home), original)
	})
}

func TestUndoingASyncKeepsALaterEdit(t *testing.T) {
	forEachSync(t, func(t *testing.T, home fixture.Home, wishes []permission.Wish) {
		before := readPermissions(t, home)
		written := syncInto(t, home, wishes)
		const laterEdit = " \n"
		for _, record := range written {
			file := diskOf(home)[strings.TrimPrefix(record.File, "/")]
			file.Data = slices.Concat([]byte(laterEdit), file.Data)
		}
		undoIn(t, home, written)
		for _, record := range written {
			file := diskOf(home)[strings.TrimPrefix(record.File, "/")]
			if record.Backup != "" && !bytes.HasPrefix(file.Data, []byte(laterEdit)) {
				t.Errorf("%s is now\n%s", record.File, file.Data)
			}
		}
		after := readPermissions(t, home)
		for _, call := range callsToWatch() {
			if was, now := before.Predict(call).Decision, after.Predict(call).Decision; was != now {
				t.Errorf("%s was %s and is %s, after undoing %v", call, was, now, wishes)
			}
		}
	})
}
