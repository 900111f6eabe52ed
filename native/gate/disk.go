package gate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/readers/host"
)

// maxListedNames is how many names the wildcards and searches of one call may have the gate look at.
const maxListedNames = 50_000

// disk is the machine's files for the length of one decision. It is a filetree.Disk.
type disk struct {
	machine *host.Machine
	// folders holds each folder that has been listed, since a script often names one many times.
	folders     map[string]listing
	listedNames int
}

type listing struct {
	entries    []filetree.Entry
	isComplete bool
}

// NewDisk returns a machine's files for one search. It lists each folder once, and a limited number of names in all.
func NewDisk(m *host.Machine) filetree.Disk { return newDisk(m) }

func newDisk(m *host.Machine) *disk { return &disk{machine: m, folders: map[string]listing{}} }

// Stat describes a file. One that cannot be looked at counts as missing, since the agent could not change it either.
func (d *disk) Stat(file string) filetree.Info {
	info, err := os.Lstat(file)
	if err != nil {
		return filetree.Info{}
	}
	return filetree.Info{Kind: kindOf(info.Mode()), Size: info.Size(), Modified: info.ModTime()}
}

func kindOf(mode fs.FileMode) filetree.Kind {
	switch {
	case mode.IsRegular():
		return filetree.File
	case mode.IsDir():
		return filetree.Folder
	case mode&fs.ModeSymlink != 0:
		return filetree.Link
	}
	return filetree.Special
}

// ReadFile returns the start of a regular file, and "" for anything else.
func (d *disk) ReadFile(file string) string {
	const limit = 4 << 20
	data, _ := d.machine.ReadHead(file, limit)
	return string(data)
}

// List returns a folder's entries in the order of their names, as far as the call's allowance goes.
func (d *disk) List(folder string) (entries []filetree.Entry, isComplete bool) {
	listed, isKnown := d.folders[folder]
	if !isKnown {
		listed = readFolder(folder, maxListedNames-d.listedNames)
		d.listedNames += len(listed.entries)
		d.folders[folder] = listed
	}
	return listed.entries, listed.isComplete
}

// readFolder lists at most limit names. What is no folder has none.
func readFolder(folder string, limit int) listing {
	// With a slash at its end, a pipe is refused and not opened.
	opened, err := os.Open(folder + "/")
	if err != nil {
		return listing{isComplete: host.IsAbsent(err)}
	}
	defer opened.Close()
	found, err := opened.ReadDir(limit + 1)
	listed := listing{isComplete: len(found) <= limit && (err == nil || errors.Is(err, io.EOF))}
	for _, entry := range found[:min(len(found), limit)] {
		listed.entries = append(listed.entries, filetree.Entry{Name: entry.Name(), Kind: kindOf(entry.Type())})
	}
	slices.SortFunc(listed.entries, func(a, b filetree.Entry) int { return strings.Compare(a.Name, b.Name) })
	return listed
}
