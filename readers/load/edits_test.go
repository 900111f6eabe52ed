package load_test

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// save writes an editor's changes to a made-up disk, with their backups.
func save(disk fstest.MapFS, editor *configedit.Editor) {
	for _, change := range editor.Changes() {
		name := strings.TrimPrefix(change.File, "/")
		if change.Before != nil && !change.AllAmbits {
			disk[fmt.Sprintf("%s%s%04d", name, configedit.BackupMark, len(disk))] = &fstest.MapFile{Data: change.Before}
		}
		if disk[name] = (&fstest.MapFile{Data: change.After}); change.After == nil {
			delete(disk, name)
		}
	}
}

func contents(disk fstest.MapFS) map[string][]byte {
	files := map[string][]byte{}
	for name, file := range disk {
		if !strings.Contains(path.Base(name), configedit.BackupMark) {
			files[name] = file.Data
		}
	}
	return files
}

func expectSame(t *testing.T, disk fstest.MapFS, before map[string][]byte) {
	t.Helper()
	for name, data := range contents(disk) {
		if was, had := before[name]; !had || !bytes.Equal(data, was) {
			t.Errorf("%s is now\n%s", name, data)
		}
	}
	if len(contents(disk)) < len(before) {
		t.Error("a file is gone")
	}
}

func eachRuntimesHome(t *testing.T, test func(*testing.T, setup.RuntimeID, host.Machine, fstest.MapFS)) {
	for _, id := range runtimes.IDs() {
		text, err := os.ReadFile("../../testdata/homes/" + id + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{"new": "", "used": string(text)} {
			t.Run(id+"/"+name, func(t *testing.T) {
				m := fixture.Parse(id, text).Machine
				test(t, setup.RuntimeID(id), m, m.FS.(fstest.MapFS))
			})
		}
	}
}

func TestEveryRuntimeIsConnectedAndDisconnectedWithoutATrace(t *testing.T) {
	eachRuntimesHome(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		disk["opt/my tools/ambit"] = &fstest.MapFile{}
		before, problems := contents(disk), len(load.Discover(m).Problems)
		connection := configedit.Connection{Program: "/opt/my tools/ambit", Gate: true, Ledger: true, Statusline: true}
		for round := range 2 {
			editor := configedit.New(m, id)
			if err := editor.Connect(connection); err != nil || (len(editor.Changes()) == 0) != (round == 1) {
				t.Fatalf("round %d: %v, and %d changes", round, err, len(editor.Changes()))
			}
			for _, change := range editor.Changes() {
				if strings.Contains(change.Diff, "PLANTED") {
					t.Errorf("the diff holds a key:\n%s", change.Diff)
				}
			}
			save(disk, editor)
		}
		found := load.Discover(m)
		if !slices.ContainsFunc(found.Declarations, func(d setup.Declaration) bool {
			return d.Name == "ambit" && d.Runtime == id && d.Launch.Command.Reveal() == connection.Program
		}) || len(found.Problems) > problems {
			t.Errorf("it is not read back cleanly: %v", found.Problems)
		}
		editor := configedit.New(m, id)
		if err := editor.Disconnect(connection); err != nil {
			t.Fatal(err)
		}
		save(disk, editor)
		expectSame(t, disk, before)
	})
}

func TestASwitchTurnsAServerOffAndLeavesNoTrace(t *testing.T) {
	eachRuntimesHome(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		editor := configedit.New(m, id)
		_ = editor.Connect(configedit.Connection{Program: "ambit"})
		save(disk, editor)
		ambit := func() *setup.Declaration {
			all := load.Discover(m).Declarations
			return &all[slices.IndexFunc(all, func(d setup.Declaration) bool { return d.Name == "ambit" && d.Runtime == id })]
		}
		if m.Dir = "/work"; !ambit().CanToggle || !ambit().Enabled() {
			return
		}
		before := contents(disk)
		for _, on := range []bool{false, true} {
			editor := configedit.New(m, id)
			err := editor.Switch(ambit(), on)
			if save(disk, editor); err != nil || ambit().Enabled() != on {
				t.Fatalf("it is not turned to %v: %v", on, err)
			}
		}
		expectSame(t, disk, before)
	})
}
