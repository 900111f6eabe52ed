package configedit

import (
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// RepairGiven works out the repairs of some problems of one file that is on no disk, such as a pasted text.
// It returns the change, which is nil if there is none, and the error of each repair that could not be made.
func RepairGiven(data []byte, syntax doc.Syntax, problems []setup.Problem) (*Change, []error) {
	// The editor tells a file's syntax by its name.
	file := "/given." + string(syntax)
	editor := New(host.Machine{FS: host.InMemory(map[string][]byte{file: data})}, "")
	errs := make([]error, len(problems))
	for i, problem := range problems {
		problem.File = file
		errs[i] = editor.Try(func() error { return editor.Repair(problem) })
	}
	changes := editor.Changes()
	if len(changes) == 0 {
		return nil, errs
	}
	return &changes[0], errs
}
