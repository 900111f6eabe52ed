package load_test

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/fixture"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// save writes an editor's changes to a made-up disk, with their backups.
func save(disk fstest.MapFS, editor *configedit.Editor) {
	for _, change := range editor.Changes() {
		name := strings.TrimPrefix(change.File, "/")
		saveBackup(disk, change)
		if change.After == nil {
			delete(disk, name)
			continue
		}
		disk[name] = &fstest.MapFile{Data: change.After}
	}
}

func saveBackup(disk fstest.MapFS, change configedit.Change) {
	dir := strings.TrimPrefix(change.BackupDir, "/")
	plan := change.PlanBackups((&host.Machine{FS: disk}).List(change.BackupDir))
	if plan.Write != "" {
		disk[dir+"/"+plan.Write] = &fstest.MapFile{Data: change.Before}
	}
	for oldName, newName := range plan.Rename {
		disk[dir+"/"+newName] = disk[dir+"/"+oldName]
		delete(disk, dir+"/"+oldName)
	}
	for _, name := range plan.Remove {
		delete(disk, dir+"/"+name)
	}
}

func isBackup(name string) bool { return strings.Contains(name, "/ambit/backups/") }

// contents returns the files on disk, apart from backups.
func contents(disk fstest.MapFS) map[string][]byte {
	files := map[string][]byte{}
	for name, file := range disk {
		if !isBackup(name) {
			files[name] = file.Data
		}
	}
	return files
}

func checkUnchanged(t *testing.T, disk fstest.MapFS, before map[string][]byte) {
	t.Helper()
	for name, data := range contents(disk) {
		if original, ok := before[name]; !ok || !bytes.Equal(data, original) {
			t.Errorf("%s is now\n%s", name, data)
		}
	}
	if len(contents(disk)) < len(before) {
		t.Error("a file is gone")
	}
}

// forEachRuntime runs test twice for each runtime: in an empty home, and in the runtime's fixture.
func forEachRuntime(t *testing.T, test func(*testing.T, setup.RuntimeID, host.Machine, fstest.MapFS)) {
	for _, id := range runtimes.IDs() {
		text, err := os.ReadFile(homesDir + id + ".txtar")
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

// ambitServer returns the declaration of Ambit's own server in a runtime.
func ambitServer(t *testing.T, m host.Machine, id setup.RuntimeID) *setup.Declaration {
	t.Helper()
	all := load.Discover(m).Declarations
	i := slices.IndexFunc(all, func(d setup.Declaration) bool { return d.Name == "ambit" && d.Runtime == id })
	if i < 0 {
		t.Fatal("the runtime has no server named ambit")
	}
	return &all[i]
}

// connect returns an editor that holds the changes for a connection.
func connect(t *testing.T, m host.Machine, id setup.RuntimeID, connection configedit.Connection) *configedit.Editor {
	t.Helper()
	editor := configedit.New(m, id)
	if err := editor.Connect(connection); err != nil {
		t.Fatal(err)
	}
	for _, change := range editor.Changes() {
		if strings.Contains(change.Diff(), "PLANTED") {
			t.Errorf("the diff holds a key:\n%s", change.Diff())
		}
	}
	return editor
}

func TestEveryRuntimeIsConnectedAndDisconnectedWithoutATrace(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		disk["opt/my tools/ambit"] = &fstest.MapFile{}
		before := contents(disk)
		problemsBefore := load.Discover(m).Problems
		connection := configedit.Connection{Program: "/opt/my tools/ambit", Gate: true, Ledger: true, Statusline: true}

		editor := connect(t, m, id, connection)
		if len(editor.Changes()) == 0 {
			t.Fatal("connecting changes nothing")
		}
		save(disk, editor)
		repeated := connect(t, m, id, connection).Changes()
		if len(repeated) > 0 {
			t.Fatalf("connecting again changes %d files", len(repeated))
		}

		command := ambitServer(t, m, id).Launch.Command.Reveal()
		problems := load.Discover(m).Problems
		if command != connection.Program || len(problems) > len(problemsBefore) {
			t.Errorf("the server is read back as %q, with the problems %v", command, problems)
		}

		editor = configedit.New(m, id)
		if err := editor.Disconnect(connection); err != nil {
			t.Fatal(err)
		}
		save(disk, editor)
		checkUnchanged(t, disk, before)
	})
}

// A moved program is followed, and all that the person has added to its entry stays.
func TestConnectingAgainChangesOnlyTheProgram(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		save(disk, connect(t, m, id, configedit.Connection{Program: "/old/ambit"}))
		server := ambitServer(t, m, id)
		config := disk[strings.TrimPrefix(server.File, "/")]
		config.Data = withEntryField(t, config.Data, server, "note", "mine")
		want := bytes.ReplaceAll(config.Data, []byte("/old/"), []byte("/new/"))

		changes := connect(t, m, id, configedit.Connection{Program: "/new/ambit"}).Changes()
		if len(changes) != 1 || !bytes.Equal(changes[0].After, want) {
			t.Errorf("%d files change, and the first becomes\n%s", len(changes), changes[0].After)
		}
	})
}

// withEntryField adds a field to the entry of Ambit's own server, wherever in the file that is.
func withEntryField(t *testing.T, data []byte, server *setup.Declaration, field, value string) []byte {
	t.Helper()
	config, err := edit.Open(data, cmp.Or(doc.SyntaxOf(server.File), doc.JSON))
	if err != nil {
		t.Fatal(err)
	}
	config, err = config.Set(append(pathOfEntry(config.Root), field), doc.NodeOf(value))
	if err != nil {
		t.Fatal(err)
	}
	return config.Data
}

// pathOfEntry returns the path of the innermost object that names /old/ambit.
func pathOfEntry(node *doc.Node) []string {
	holdsEntry := func(child *doc.Node) bool {
		text := child.JSON("", "")
		return strings.Contains(text, "/old/ambit") && strings.Contains(text, "{")
	}
	for _, member := range node.Members() {
		if holdsEntry(member.Value) {
			return append([]string{member.Key}, pathOfEntry(member.Value)...)
		}
	}
	if i := slices.IndexFunc(node.Items(), holdsEntry); i >= 0 {
		return append([]string{strconv.Itoa(i)}, pathOfEntry(node.Items()[i])...)
	}
	return nil
}
