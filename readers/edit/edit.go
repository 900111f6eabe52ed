// Package edit changes one value in a JSON, TOML or YAML file, and leaves every
// other byte as it was. Each result is parsed again, and is refused unless it
// says exactly what the file said, with that one change.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/readers/doc"
)

// File is a config's bytes, ready to be changed.
type File struct {
	Data []byte
	Root *doc.Node

	syntax    doc.Syntax
	liberties []doc.Liberty
	view
}

// Open refuses a file that does not parse as it stands.
func Open(data []byte, syntax doc.Syntax) (*File, error) {
	document, err := doc.Parse(data, syntax)
	if err != nil {
		return nil, err
	}
	for _, liberty := range document.Liberties {
		if !slices.Contains([]doc.LibertyKind{doc.Comment, doc.TrailingComma, doc.RepeatedKey}, liberty.Kind) {
			return nil, &doc.Error{Line: liberty.Line, Cause: `its runtime cannot read this as it is written; "ambit setup" says how to mend it`}
		}
	}
	if document.Root.Kind() != doc.Object {
		return nil, &doc.Error{Line: 1, Cause: "this is not a config: it should hold names with their settings"}
	}
	return &File{Data: data, Root: document.Root, syntax: document.Syntax, liberties: document.Liberties, view: newView(data)}, nil
}

// ambiguous refuses a path through a key that is written twice.
func (f *File) ambiguous(path []string) error {
	for _, liberty := range f.liberties {
		if liberty.Kind == doc.RepeatedKey && slices.Contains(path, liberty.Key) {
			return &doc.Error{Line: liberty.Line, Cause: fmt.Sprintf("%q is written twice; remove one", liberty.Key)}
		}
	}
	return nil
}

// splice replaces the text between two offsets.
type splice struct {
	from, to int
	text     string
}

var errUnsafe = errors.New("it is laid out in a way that Ambit cannot change without touching more; change it by hand")

// spliced applies splices, which are in order, and checks the result against want.
func (f *File) spliced(splices []splice, want *doc.Node) (*File, error) {
	var data []byte
	done := 0
	for _, s := range splices {
		if s.from < 0 || s.to < s.from || s.to > len(f.text) || f.fileOffset(s.from) < done {
			return nil, errUnsafe
		}
		data, done = slices.Concat(data, f.Data[done:f.fileOffset(s.from)], f.encode(s.text)), f.fileOffset(s.to)
	}
	after, err := Open(append(append([]byte{}, data...), f.Data[done:]...), f.syntax)
	if err != nil || !doc.Equal(after.Root, want) {
		return nil, errUnsafe
	}
	return after, nil
}

// Set puts value at path, with any objects on the way. A path that ends in
// doc.End adds to a list.
func (f *File) Set(path []string, value *doc.Node) (*File, error) {
	if err := f.ambiguous(path); err != nil {
		return nil, err
	}
	there := 0
	for there < len(path) && f.Root.At(path[:there+1]...) != nil {
		there++
	}
	parent, want := f.Root.At(path[:there]...), f.Root.With(path, value)
	if there < len(path) && !parent.Empty() && (parent.Scalar() || (parent.Kind() == doc.List) != (path[there] == doc.End)) {
		return nil, &doc.Error{Line: parent.Line(), Cause: fmt.Sprintf("%q does not hold what its runtime expects there", path[there-1])}
	}
	var splices []splice
	switch target := f.find(path[:there]); {
	case there == len(path) && target == nil:
		return nil, errUnsafe
	case there == len(path), target != nil && target.form == scalar && target.value < target.end, target != nil && target.form == flow && (parent.Kind() == doc.List) != (path[there] == doc.End):
		splices = []splice{{target.value, target.end, f.inline(want.At(path[:there]...), target)}}
	case target != nil && target.form == flow:
		splices = f.addToFlow(target, path[there], (*doc.Node)(nil).With(path[there+1:], value))
	case f.syntax == doc.TOML:
		splices = f.addToTOML(path, value)
	case f.syntax == doc.YAML && target != nil:
		splices = f.addToBlock(target, (*doc.Node)(nil).With(path[there:], value))
	default:
		splices = f.atEnd(want.JSON("", "  "), "\n")
	}
	after, err := f.spliced(splices, want)
	if err == nil && there < len(path) && !slices.Contains(path, doc.End) {
		// A key is added only where it can be taken out again without a trace.
		if undone, err := after.Undo(path, f); err != nil || !bytes.Equal(undone.Data, f.Data) {
			return nil, errUnsafe
		}
	}
	return after, err
}

// Remove takes out what is at path.
func (f *File) Remove(path []string) (*File, error) {
	if err := f.ambiguous(path); err != nil || f.Root.At(path...) == nil {
		return f, err
	}
	var splices []splice
	switch parent, target := f.find(path[:len(path)-1]), f.find(path); {
	case parent != nil && parent.form == flow && target != nil:
		splices = f.removeFromFlow(parent, target)
	case f.syntax == doc.TOML:
		splices = f.removeFromTOML(path)
	case target != nil:
		splices = []splice{f.withoutLines(target.start, target.end, false)}
	}
	return f.spliced(splices, f.Root.With(path, nil))
}

// Undo is Remove that also takes out what was added only to hold the value.
// before is the file as it was, and may be empty. If nothing else has changed
// since, the result is before, byte for byte.
func (f *File) Undo(path []string, before *File) (*File, error) {
	holdsOnlyIt := func(parent []string) bool {
		n := f.Root.At(parent...)
		return len(n.Items())+len(n.Members()) == 1 && before.Root.At(parent...) == nil
	}
	for len(path) > 1 && f.Root.At(path...) != nil && holdsOnlyIt(path[:len(path)-1]) {
		path = path[:len(path)-1]
	}
	after, err := f.Remove(path)
	if parent := path[:len(path)-1]; err == nil && after.Root.At(parent...).Empty() && before.Root.At(parent...).Empty() {
		now, then := after.find(parent), before.find(parent)
		switch hollow := now != nil && now.form == flow && strings.TrimSpace(after.text[now.value+1:now.end-1]) == ""; {
		case hollow && then != nil && strings.Trim(before.text[then.value:then.end], "{[ \t\nnul~]}") == "":
			return after.spliced([]splice{{now.value, now.end, before.text[then.value:then.end]}}, after.Root)
		case hollow && len(parent) == 0:
			return after.spliced([]splice{after.withoutLines(now.value, now.end, false)}, after.Root)
		}
	}
	return after, err
}

// span is where a member or an item stands in the text.
type span struct {
	key               string
	start, value, end int
	form              form
	children          []*span
}

type form uint8

const (
	scalar form = iota
	flow        // in brackets
	block       // by indentation
)

// find returns the span at path. A TOML table has none.
func (f *File) find(path []string) *span {
	var at *span
	switch f.syntax {
	case doc.TOML:
		at, path = f.findInTOML(path)
	case doc.YAML:
		at = f.yamlRoot()
	default:
		if start := f.skip(0); start < len(f.text) {
			at = f.scan(start)
		}
	}
	for _, key := range path {
		if at == nil {
			return nil
		}
		parent := at
		at = nil
		if i := slices.IndexFunc(parent.children, func(child *span) bool { return child.key == key }); i >= 0 {
			at = parent.children[i]
		}
	}
	return at
}

func (f *File) lineStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

func (f *File) lineEnd(at int) int {
	line, _, _ := strings.Cut(f.text[at:], "\n")
	return at + len(line)
}

func (f *File) indentAt(at int) string {
	line := f.text[f.lineStart(at):f.lineEnd(at)]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step is the file's own unit of indentation.
func (f *File) step() string {
	for line := range strings.Lines(f.text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.IndexAny(rest, "\n#/*-") != 0 && rest != "" {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}

// atEnd adds lines after the last that holds anything, with gap between.
func (f *File) atEnd(lines, gap string) []splice {
	last := len(strings.TrimRight(f.text, " \t\n"))
	if last == 0 {
		return []splice{{0, 0, lines + "\n"}}
	}
	return []splice{{f.lineEnd(last), f.lineEnd(last), gap + lines}}
}

// withoutLines removes whole lines, and with gap the blank one above them.
func (f *File) withoutLines(from, to int, gap bool) splice {
	if start := f.lineStart(from); strings.TrimSpace(f.text[start:from]) == "" {
		from = start
	}
	switch to = f.lineEnd(to); {
	case from == 0:
		return splice{0, min(to+1, len(f.text)), ""}
	case gap && strings.HasSuffix(f.text[:from], "\n\n"):
		return splice{from - 2, to, ""}
	}
	return splice{from - 1, to, ""}
}
