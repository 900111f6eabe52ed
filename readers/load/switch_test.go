package load_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/plan"
)

// switches returns whether each server of a runtime that has a switch is on.
func switches(m host.Machine, id setup.RuntimeID) map[plan.ServerName]bool {
	isOn := map[plan.ServerName]bool{}
	for _, d := range load.Discover(m).Declarations {
		if d.Runtime == id && d.Switch != nil {
			isOn[plan.ServerName{Runtime: id, File: d.File, Name: d.Name}] = d.Enabled()
		}
	}
	return isOn
}

func flip(t *testing.T, m host.Machine, name plan.ServerName, on bool) {
	t.Helper()
	editor, err := plan.Switch(m, name, on)
	if err != nil {
		t.Fatal(err)
	}
	save(m.FS.(fstest.MapFS), editor)
	if isOn, hasSwitch := switches(m, name.Runtime)[name]; isOn != on || !hasSwitch {
		t.Fatalf("%v is on: %v, and has a switch: %v", name, isOn, hasSwitch)
	}
}

func TestEverySwitchThatIsShownMoves(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, _ fstest.MapFS) {
		for name, isOn := range switches(m, id) {
			flip(t, m, name, !isOn)
			flip(t, m, name, isOn)
		}
	})
}

// In whatever order servers are turned off and on, and Ambit is connected and
// disconnected between, the files end as they began, and few backups are left.
func TestSwitchesLeaveNoTrace(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, id setup.RuntimeID, m host.Machine, disk fstest.MapFS) {
		before := contents(disk)
		isOn := switches(m, id)
		maps.DeleteFunc(isOn, func(_ plan.ServerName, on bool) bool { return !on })
		names := slices.SortedFunc(maps.Keys(isOn), func(a, b plan.ServerName) int {
			return strings.Compare(a.File+a.Name, b.File+b.Name)
		})
		if len(names) == 0 {
			return
		}
		connection := configedit.Connection{Program: "ambit", Gate: true}
		random := rand.New(rand.NewPCG(5, 6))
		for step := range 14 {
			name := names[random.IntN(len(names))]
			isOn[name] = !isOn[name]
			flip(t, m, name, isOn[name])
			if step == 3 {
				save(disk, connect(t, m, id, connection))
			}
		}
		for _, name := range names {
			flip(t, m, name, true)
		}
		editor := configedit.New(m, id)
		if err := editor.Disconnect(connection); err != nil {
			t.Fatal(err)
		}
		save(disk, editor)

		checkUnchanged(t, disk, before)
		checkOneBackupEach(t, disk)
	})
}

func checkOneBackupEach(t *testing.T, disk fstest.MapFS) {
	t.Helper()
	byDir := map[string]string{}
	for name := range disk {
		dir := name[:strings.LastIndexByte(name, '/')+1]
		if other := byDir[dir]; isBackup(name) && other != "" {
			t.Errorf("both %s and %s are kept", name, other)
		}
		byDir[dir] = name
	}
}
