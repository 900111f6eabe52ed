package configedit

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/engine"
)

// This file makes a change that was worked out earlier in a file that may have been edited since.

// StoredChange is a Change as it is kept in the private folder, to be made later or taken back.
type StoredChange struct {
	File    string          `json:"file"`
	Runtime setup.RuntimeID `json:"runtime,omitempty"`
	// Before and After are kept in files of their own. nil stands for no file.
	Before, After  []byte `json:"-"`
	WrittenByAmbit bool   `json:"written_by_ambit,omitempty"`
	// Addition and Undone say which backups the change keeps for an undo, and which it frees.
	Addition string   `json:"addition,omitempty"`
	Undone   []string `json:"undone,omitempty"`
}

// Stored returns what it takes to make the change again, or to take it back.
func (c *Change) Stored() StoredChange {
	return StoredChange{
		File:           c.File,
		Runtime:        c.runtime,
		Before:         c.Before,
		After:          c.After,
		WrittenByAmbit: c.WrittenByAmbit,
		Addition:       c.addition,
		Undone:         c.undone,
	}
}

// Inverse returns the change that takes this one back.
func (s StoredChange) Inverse() StoredChange {
	inverse := s
	inverse.Before = s.After
	inverse.After = s.Before
	inverse.Addition = ""
	if len(s.Undone) > 0 {
		inverse.Addition = s.Undone[0]
	}
	inverse.Undone = nil
	if s.Addition != "" {
		inverse.Undone = []string{s.Addition}
	}
	return inverse
}

// Reapply makes a stored change in its file as that is now. Every edit that was made since stays.
// If one of them touched the same value, Reapply changes nothing and returns an error.
func (e *Editor) Reapply(stored StoredChange) error {
	e = e.For(stored.Runtime)
	change, err := e.open(stored.File)
	if err != nil {
		return err
	}
	current := change.After
	if SameContent(current, stored.After) {
		return nil
	}
	change.WrittenByAmbit = stored.WrittenByAmbit
	change.addition = stored.Addition
	change.undone = stored.Undone
	change.masking = edit.Masking{HidesRemoved: true, HidesAdded: true}
	// Merging comes first even where nothing has changed since, because its steps are what the diff shows.
	err = e.mergeFiles(stored)
	switch {
	case SameContent(current, stored.Before):
		if (err != nil || len(change.versions) == 1) && !stored.WrittenByAmbit {
			change.versions = [][]byte{current, stored.After}
		}
		change.After = stored.After
		return nil
	case err != nil:
		return err
	}
	if spliced := spliceLines(current, stored); spliced != nil && saysTheSame(stored.File, spliced, change.After) {
		change.After = spliced
	}
	if stored.After == nil && change.After != nil {
		e.removeIfEmpty(stored.File)
	}
	return nil
}

// SameContent reports whether two versions of a file are the same. nil stands for no file.
func SameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func saysTheSame(file string, a, b []byte) bool {
	first, errOfFirst := edit.Open(a, syntaxOf(file))
	second, errOfSecond := edit.Open(b, syntaxOf(file))
	return errOfFirst == nil && errOfSecond == nil && doc.Equal(first.Root, second.Root)
}

// spliceLines swaps the very lines that a change swapped, so that comments and order come back too.
// It returns nil unless current has those lines, with one more on each side, exactly once.
func spliceLines(current []byte, stored StoredChange) []byte {
	before := bytes.SplitAfter(stored.Before, []byte("\n"))
	after := bytes.SplitAfter(stored.After, []byte("\n"))
	for len(before) > 2 && len(after) > 2 && slices.EqualFunc(before[:2], after[:2], bytes.Equal) {
		before = before[1:]
		after = after[1:]
	}
	lastTwo := func(lines [][]byte) [][]byte { return lines[len(lines)-2:] }
	for len(before) > 2 && len(after) > 2 && slices.EqualFunc(lastTwo(before), lastTwo(after), bytes.Equal) {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	oldLines := bytes.Join(before, nil)
	if len(oldLines) == 0 || bytes.Count(current, oldLines) != 1 {
		return nil
	}
	return bytes.Replace(current, oldLines, bytes.Join(after, nil), 1)
}

func (e *Editor) mergeFiles(stored StoredChange) error {
	base, errOfBase := edit.Open(stored.Before, syntaxOf(stored.File))
	wanted, errOfWanted := edit.Open(stored.After, syntaxOf(stored.File))
	if errOfBase != nil || errOfWanted != nil || doc.SyntaxOf(stored.File) == doc.UnknownSyntax {
		return fmt.Errorf("%s has been edited since, and was not changed", stored.File)
	}
	return merger{Editor: e, file: stored.File, layout: wanted}.merge(nil, base.Root, wanted.Root)
}

// merger makes in one file the changes that lead from one value to another.
type merger struct {
	*Editor
	file string
	// layout is a version of the file that shows what to leave of a list or an object that becomes empty.
	layout *edit.File
	// overrules is set to change even a value that is no longer the one that the change started from.
	overrules bool
}

func (m merger) merge(path []string, base, wanted *doc.Node) error {
	if doc.Equal(base, wanted) {
		return nil
	}
	config, err := m.parse(m.file)
	if err != nil {
		return err
	}
	current := config.Root.At(path...)
	allAre := func(kind doc.Kind) bool {
		return !slices.ContainsFunc([]*doc.Node{base, wanted, current}, func(value *doc.Node) bool {
			return !value.IsEmpty() && value.Kind() != kind
		})
	}
	switch {
	case doc.Equal(current, wanted):
		return nil
	case allAre(doc.Object) && (len(path) == 0 || !isWholeEntry(base, wanted, current)):
		return m.mergeMembers(path, base, wanted)
	case allAre(doc.List) && !isCommandLine(path):
		return m.mergeItems(path, base, wanted)
	case !m.overrules && !doc.Equal(current, base) && (wanted != nil || !isSameServer(current, base)):
		return m.conflictAt(path, current)
	}
	return m.edit(m.file, func(config *edit.File) (*edit.File, error) {
		if wanted == nil {
			return config.Undo(path, m.layout)
		}
		return config.Set(path, wanted)
	})
}

// isWholeEntry reports whether a change adds or removes a server, which is never merged field by field.
func isWholeEntry(base, wanted, current *doc.Node) bool {
	return engine.IsEntry(base) != engine.IsEntry(wanted) || engine.IsEntry(base) && current == nil
}

// isCommandLine reports whether the list at a path holds a command's words, whose order matters.
func isCommandLine(path []string) bool {
	return len(path) > 0 && (path[len(path)-1] == "args" || path[len(path)-1] == "command")
}

func isSameServer(a, b *doc.Node) bool {
	return engine.IsEntry(a) && engine.IsEntry(b) && identityOf(a) == identityOf(b)
}

func (m merger) conflictAt(path []string, current *doc.Node) error {
	return fmt.Errorf("%s:%d: %q has been edited since, and nothing was changed; edit it by hand",
		m.file, max(current.Line(), 1), strings.Join(path, "."))
}

func (m merger) mergeMembers(path []string, base, wanted *doc.Node) error {
	for _, member := range slices.Concat(wanted.Members(), base.Members()) {
		if err := m.merge(pathTo(path, member.Key), base.At(member.Key), wanted.At(member.Key)); err != nil {
			return err
		}
	}
	return nil
}

// mergeItems removes the items that only base has, and appends those that only wanted has.
func (m merger) mergeItems(path []string, base, wanted *doc.Node) error {
	for _, item := range base.Items() {
		if indexOfItem(wanted, item) >= 0 {
			continue
		}
		err := m.edit(m.file, func(config *edit.File) (*edit.File, error) {
			list := config.Root.At(path...)
			index := indexOfItem(list, item)
			namesake := indexOfNamesake(list, item)
			if index < 0 && namesake >= 0 && isSameServer(list.Items()[namesake], item) {
				index = namesake
			}
			if index < 0 {
				return config, nil
			}
			return config.Undo(pathTo(path, strconv.Itoa(index)), m.layout)
		})
		if err != nil {
			return err
		}
	}
	for _, item := range wanted.Items() {
		if indexOfItem(base, item) >= 0 {
			continue
		}
		if err := m.appendItem(path, item); err != nil {
			return err
		}
	}
	return nil
}

func (m merger) appendItem(path []string, item *doc.Node) error {
	config, err := m.parse(m.file)
	if err != nil {
		return err
	}
	list := config.Root.At(path...)
	if indexOfItem(list, item) >= 0 {
		return nil
	}
	if namesake := indexOfNamesake(list, item); namesake >= 0 {
		return m.conflictAt(pathTo(path, item.Get("name").Text()), list.Items()[namesake])
	}
	return m.edit(m.file, func(config *edit.File) (*edit.File, error) {
		return config.Set(pathTo(path, doc.ListEnd), item)
	})
}

func indexOfItem(list, item *doc.Node) int {
	return slices.IndexFunc(list.Items(), func(other *doc.Node) bool { return doc.Equal(other, item) })
}

// indexOfNamesake finds the item of a list that has the same "name" as item, if that has one.
func indexOfNamesake(list, item *doc.Node) int {
	name := item.Get("name").Text()
	return slices.IndexFunc(list.Items(), func(other *doc.Node) bool {
		return name != "" && other.Get("name").Text() == name
	})
}
