package load

import (
	"slices"
	"sync"

	"ambit/core/permission"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// PermissionFiles implements api.PermissionFiles. It parses each file once, so it is for one question.
type PermissionFiles struct {
	machine host.Machine
	parsed  func() *scan.Scan
}

// NewPermissionFiles returns the permissions of the runtimes on a machine. It has read nothing yet.
func NewPermissionFiles(m host.Machine) *PermissionFiles {
	m.Resolve = cached(m.Resolve)
	return &PermissionFiles{machine: m, parsed: sync.OnceValue(func() *scan.Scan { return scan.New(m) })}
}

// cached spares a replay from following the same links for every call. resolve may be nil.
func cached(resolve func(string) string) func(string) string {
	if resolve == nil {
		return nil
	}
	var known sync.Map
	return func(file string) string {
		stored, _ := known.Load(file)
		resolved, isKnown := stored.(string)
		if !isKnown {
			resolved = resolve(file)
			known.Store(file, resolved)
		}
		return resolved
	}
}

// Read returns a runtime's settings in a folder, as they would be after some edits. It writes nothing.
func (f *PermissionFiles) Read(runtime, dir string, edits ...permission.Edit) (*permission.Settings, error) {
	return f.readAfter(runtime, dir, func(editor *configedit.Editor) error {
		_, err := editor.EditRules(edits)
		return err
	})
}

// ReadUndone is Read for the settings as they would be after a proposal's rollback.
func (f *PermissionFiles) ReadUndone(applied proposal.Proposal, dir string) (*permission.Settings, error) {
	return f.readAfter(string(applied.Runtime), dir, func(editor *configedit.Editor) error {
		for _, written := range slices.Backward(applied.Written) {
			if err := editor.Undo(written); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *PermissionFiles) readAfter(
	runtime, dir string, change func(*configedit.Editor) error,
) (*permission.Settings, error) {
	editor := configedit.New(f.machine, setup.RuntimeID(runtime))
	if err := change(editor); err != nil {
		return nil, err
	}
	s := f.parsed().InFolder(dir)
	for _, changed := range editor.Changes() {
		s.Assume(changed.File, changed.After)
	}
	return newEngine(s).PermissionsOf(setup.RuntimeID(runtime)), nil
}
