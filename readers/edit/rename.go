package edit

import (
	"slices"
	"strings"

	"ambit/readers/doc"
)

// Rename gives the last key of path another name. Its value stays as it is written.
func (f *File) Rename(path []string, newKey string) (*File, error) {
	newPath := slices.Concat(parentOf(path), []string{newKey})
	if err := f.checkNoRepeatedKey(path); err != nil {
		return nil, err
	}
	start, end := f.keyRange(path)
	oldKey := path[len(path)-1]
	offset := strings.LastIndex(f.text[start:end], oldKey)
	if offset < 0 || f.Root.At(newPath...) != nil {
		return nil, errUnsafe
	}
	renaming := splice{from: start + offset, to: start + offset + len(oldKey), text: newKey}
	return f.apply([]splice{renaming}, f.Root.With(newPath, f.Root.At(path...)).With(path, nil))
}

// keyRange returns the offsets of the text that ends with the last key of path. They are zero if there is none.
func (f *File) keyRange(path []string) (start, end int) {
	if f.syntax == doc.TOML {
		for _, s := range f.statements() {
			if slices.Equal(s.path, path) {
				_, keyEnd := f.scanDottedKey(s.start)
				return s.start, keyEnd
			}
		}
	}
	if member := f.find(path); member != nil {
		return member.start, member.valueStart
	}
	return 0, 0
}

// RemoveTrailingComma takes out the first comma that stands before a closing bracket. It returns f if there is none.
func (f *File) RemoveTrailingComma() (*File, error) {
	comma := f.trailingCommaIn(f.find(nil))
	if comma < 0 {
		return f, nil
	}
	return f.apply([]splice{{from: comma, to: comma + 1}}, f.Root)
}

func (f *File) trailingCommaIn(value *span) int {
	if !value.isFlow() || len(value.children) == 0 {
		return -1
	}
	for _, child := range value.children {
		if comma := f.trailingCommaIn(child); comma >= 0 {
			return comma
		}
	}
	return f.commaAfter(value.children[len(value.children)-1])
}
