// Package edit changes one value in a JSON, TOML or YAML file, and leaves every other byte as it was. Each result
// is parsed again, and is refused unless it says exactly what the file said, with that one change.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/readers/doc"
)

// File is a config's bytes, ready to be changed. A change returns a new File.
type File struct {
	Data []byte
	Root *doc.Node

	syntax    doc.Syntax
	liberties []doc.Liberty
	view
}

var errUnsafe = errors.New(
	"this change cannot be made without altering other parts of the file; edit the file by hand")

// Open parses a config for editing. It refuses one that parses only after a repair.
func Open(data []byte, syntax doc.Syntax) (*File, error) {
	document, err := doc.Parse(data, syntax)
	if err != nil {
		return nil, err
	}
	if repair := document.FirstRepair(); repair != nil {
		const cause = `its runtime cannot parse this file; run "ambit doctor" to see how to fix it`
		return nil, &doc.Error{Line: repair.Line, Cause: cause}
	}
	if document.Root.Kind() != doc.Object {
		const cause = "this is not a config: its top level should be an object of keys and values"
		return nil, &doc.Error{Line: 1, Cause: cause}
	}
	return &File{
		Data:      data,
		Root:      document.Root,
		syntax:    document.Syntax,
		liberties: document.Liberties,
		view:      newView(data),
	}, nil
}

// Set puts value at path, with any objects on the way. A path that ends in doc.ListEnd adds to a list.
func (f *File) Set(path []string, value *doc.Node) (*File, error) {
	if err := f.checkNoRepeatedKey(path); err != nil {
		return nil, err
	}
	existing := f.existingPrefix(path)
	if len(existing) == len(path) {
		return f.replace(path, value)
	}
	splices, err := f.add(existing, path[len(existing):], value)
	if err != nil {
		return nil, err
	}
	after, err := f.apply(splices, f.Root.With(path, value))
	if err != nil || slices.Contains(path, doc.ListEnd) {
		return after, err
	}
	// A key is added only where it can be taken out again without a trace.
	undone, err := after.Undo(path, f)
	if err != nil || !bytes.Equal(undone.Data, f.Data) {
		return nil, errUnsafe
	}
	return after, nil
}

// checkNoRepeatedKey refuses a path through a key that is written twice, since it is unclear which one is meant.
func (f *File) checkNoRepeatedKey(path []string) error {
	for _, liberty := range f.liberties {
		if liberty.Kind == doc.RepeatedKey && slices.Contains(path, liberty.Key) {
			return &doc.Error{Line: liberty.Line, Cause: fmt.Sprintf("%q is written twice; remove one", liberty.Key)}
		}
	}
	return nil
}

// existingPrefix returns as much of path as leads to a value.
func (f *File) existingPrefix(path []string) []string {
	for i := range path {
		if f.Root.At(path[:i+1]...) == nil {
			return path[:i]
		}
	}
	return path
}

// replace writes value over the one at path.
func (f *File) replace(path []string, value *doc.Node) (*File, error) {
	target := f.find(path)
	if target == nil {
		return nil, errUnsafe
	}
	return f.apply(f.overwrite(target, value), f.Root.With(path, value))
}

// add returns the splices that put value at newPath, which does not exist yet, inside the value at parentPath.
func (f *File) add(parentPath, newPath []string, value *doc.Node) ([]splice, error) {
	parent := f.Root.At(parentPath...)
	isList := parent.Kind() == doc.List
	needsList := newPath[0] == doc.ListEnd
	isWrongKind := parent.IsScalar() || isList != needsList
	if isWrongKind && !parent.IsEmpty() {
		cause := fmt.Sprintf("%q is not the object or list that its runtime expects", parentPath[len(parentPath)-1])
		return nil, &doc.Error{Line: parent.Line(), Cause: cause}
	}
	target := f.find(parentPath)
	// A scalar here is a null that is written out, or a YAML alias.
	isWrittenScalar := target != nil && target.style == scalarStyle && target.valueStart < target.end
	switch {
	case isWrittenScalar, target.isFlow() && isWrongKind:
		return f.overwrite(target, parent.With(newPath, value)), nil
	case target.isFlow():
		return f.addToFlow(target, newPath[0], nest(newPath[1:], value)), nil
	case f.syntax == doc.TOML:
		return f.addToTOML(slices.Concat(parentPath, newPath), value), nil
	case f.syntax == doc.YAML && target != nil:
		return f.addToYAMLBlock(target, nest(newPath, value)), nil
	}
	// What is left is a JSON file that holds no value yet.
	root := f.Root.With(slices.Concat(parentPath, newPath), value)
	return f.appendLines(root.JSON("", "  "), "\n"), nil
}

// nest wraps value in the objects and lists that lead to it along path.
func nest(path []string, value *doc.Node) *doc.Node {
	var nothing *doc.Node
	return nothing.With(path, value)
}

// Remove takes out what is at path. It changes nothing if nothing is there.
func (f *File) Remove(path []string) (*File, error) {
	if err := f.checkNoRepeatedKey(path); err != nil {
		return f, err
	}
	if f.Root.At(path...) == nil {
		return f, nil
	}
	parent := f.find(parentOf(path))
	target := f.find(path)
	var splices []splice
	switch {
	case parent.isFlow() && target != nil:
		splices = f.removeFromFlow(parent, target)
	case f.syntax == doc.TOML:
		splices = f.removeFromTOML(path)
	case target != nil:
		splices = []splice{f.deleteLines(target.start, target.end)}
	}
	return f.apply(splices, f.Root.With(path, nil))
}

func parentOf(path []string) []string { return path[:len(path)-1] }

// Undo is Remove that also takes out what was added only to hold the value. before is the file as it was, and may
// be empty. If nothing else has changed since, the result is before, byte for byte.
func (f *File) Undo(path []string, before *File) (*File, error) {
	path = f.outermostAdded(path, before)
	after, err := f.Remove(path)
	if err != nil {
		return after, err
	}
	return after.restoreEmpty(parentOf(path), before)
}

// outermostAdded shortens path for as long as its parent holds nothing else and was not in the file before.
func (f *File) outermostAdded(path []string, before *File) []string {
	if f.Root.At(path...) == nil {
		return path
	}
	for len(path) > 1 {
		parent := f.Root.At(parentOf(path)...)
		hasOneChild := len(parent.Items())+len(parent.Members()) == 1
		wasThere := before.Root.At(parentOf(path)...) != nil
		if wasThere || !hasOneChild {
			break
		}
		path = parentOf(path)
	}
	return path
}

// emptyValueCharacters are those of every way to write an empty value: {}, [], null and ~.
const emptyValueCharacters = "{}[] \t\nnul~"

// restoreEmpty writes the value at path as it was written before, if a removal has left it a pair of bare brackets.
func (f *File) restoreEmpty(path []string, before *File) (*File, error) {
	if !f.Root.At(path...).IsEmpty() || !before.Root.At(path...).IsEmpty() {
		return f, nil
	}
	current := f.find(path)
	if !current.isFlow() || strings.TrimSpace(f.insideBrackets(current)) != "" {
		return f, nil
	}
	original := before.find(path)
	if original != nil {
		text := before.text[original.valueStart:original.end]
		if strings.Trim(text, emptyValueCharacters) == "" {
			return f.apply([]splice{{from: current.valueStart, to: current.end, text: text}}, f.Root)
		}
	}
	if len(path) == 0 {
		return f.apply([]splice{f.deleteLines(current.valueStart, current.end)}, f.Root)
	}
	return f, nil
}
