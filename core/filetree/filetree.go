// Package filetree works out which files a program would reach under a folder, by
// its filters and by ignore files. The disk comes in as a value, and is only read.
package filetree

import (
	"path"
	"strings"
	"time"

	"ambit/core/words"
)

// Kind is what a path names. A link is not followed to tell.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Folder
	Link
	// Special is a device, a pipe or a socket.
	Special
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// Info describes a file.
type Info struct {
	Kind     Kind
	Size     int64
	Modified time.Time
}

// Disk reads a machine's files. Its paths are absolute and use "/".
type Disk interface {
	Stat(file string) Info
	// List returns a folder's entries. They are not complete if the folder
	// cannot be read, or if the call has used up its allowance of names.
	List(folder string) (entries []Entry, isComplete bool)
	// ReadFile returns the start of a regular file, or "" if it cannot be read.
	ReadFile(file string) string
}

// Choice is what a program does with a file or a folder that it meets.
type Choice struct {
	// Takes is set if the program acts on it.
	Takes bool
	// Enters is set if the program goes on to what is inside a folder.
	Enters bool
}

// Filter returns a program's choice for a path from the folder that it starts in. That folder is "".
type Filter func(relative string, kind Kind) Choice

// Search is a program's way through a folder.
type Search struct {
	Disk Disk
	Root string
	// Filter is nil for a program that takes everything.
	Filter Filter
	// TakesSubtrees is set if taking a folder also takes all that is in it, as with "rm -r".
	TakesSubtrees bool
	// Ignored is nil for a program that heeds no ignore file.
	Ignored *Ignored
}

// choose returns the choice for a file under Root. isInTaken is set if a folder above it was taken whole.
func (s Search) choose(file string, kind Kind, isInTaken bool) Choice {
	switch {
	case file != s.Root && s.Ignored != nil && s.Ignored.Has(file, kind):
		return Choice{}
	case isInTaken, s.Filter == nil:
		return Choice{Takes: true, Enters: true}
	}
	choice := s.Filter(Relative(s.Root, file), kind)
	choice.Enters = choice.Enters || choice.Takes && s.TakesSubtrees
	return choice
}

// Reach returns what the search does with one file or folder, having come down to it from Root.
func (s Search) Reach(file string, kind Kind) Choice {
	choice, _ := s.reach(file, kind)
	return choice
}

// reach is Reach, and also reports whether the file is in a folder that is taken whole.
func (s Search) reach(file string, kind Kind) (choice Choice, isInTaken bool) {
	if !words.IsWithin(file, s.Root) {
		return Choice{}, false
	}
	if file != s.Root {
		parent, isParentInTaken := s.reach(path.Dir(file), Folder)
		if !parent.Enters {
			return Choice{}, false
		}
		isInTaken = isParentInTaken || parent.Takes && s.TakesSubtrees
	}
	return s.choose(file, kind, isInTaken), isInTaken
}

// Step is a visitor's answer for a file or a folder.
type Step uint8

// The steps.
const (
	Continue Step = iota
	// Skip leaves out what is in a folder.
	Skip
	Stop
)

// Visitor is called for each folder that a search enters, and for each other file that it takes.
type Visitor func(file string, kind Kind) Step

// Walk visits start, which is Root or lies under it, and then all that the search reaches below
// start, the shallowest first. It reports false if a folder on the way could not be listed whole.
func (s Search) Walk(start string, visit Visitor) (isComplete bool) {
	walk := walk{Search: s, visit: visit}
	kind := s.Disk.Stat(start).Kind
	choice, isInTaken := s.reach(start, kind)
	walk.meet(start, kind, choice, isInTaken)
	isComplete = true
	for len(walk.pending) > 0 && !walk.isStopped {
		folder := walk.pending[0]
		walk.pending = walk.pending[1:]
		entries, isListed := s.Disk.List(folder.path)
		isComplete = isComplete && isListed
		for _, entry := range entries {
			file := path.Join(folder.path, entry.Name)
			walk.meet(file, entry.Kind, s.choose(file, entry.Kind, folder.isTaken), folder.isTaken)
		}
	}
	return isComplete
}

type walk struct {
	Search
	visit     Visitor
	pending   []pendingFolder
	isStopped bool
}

type pendingFolder struct {
	path    string
	isTaken bool
}

func (w *walk) meet(file string, kind Kind, choice Choice, isInTaken bool) {
	isWanted := choice.Takes && kind != Missing
	if kind == Folder {
		isWanted = choice.Enters
	}
	if w.isStopped || !isWanted {
		return
	}
	step := w.visit(file, kind)
	w.isStopped = step == Stop
	if kind == Folder && step == Continue {
		w.pending = append(w.pending, pendingFolder{path: file, isTaken: isInTaken || choice.Takes && w.TakesSubtrees})
	}
}

// Relative returns the path of a file from a folder that holds it, or "" for the folder itself.
func Relative(folder, file string) string {
	return strings.TrimPrefix(strings.TrimPrefix(file, folder), "/")
}
