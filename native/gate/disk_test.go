package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ambit/core/filetree"
)

func TestGlob(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	for _, name := range []string{"a.md", ".b.md", "x/y/z/c.md", "x/.hidden/d.md", "x/node_modules/e.md"} {
		must(t, os.MkdirAll(filepath.Dir(root+"/"+name), 0o700))
		must(t, os.WriteFile(root+"/"+name, nil, 0o600))
	}
	for pattern, want := range map[string]string{
		"*.md":           "a.md",
		".*.md":          ".b.md",
		"[!b].md":        "a.md",
		"[[:alpha:]].md": "a.md x",
		"*/*/*/*.md":     "x/y/z/c.md",
		"*/.hidden/*":    "x/.hidden/d.md",
		"**/*.md":        "a.md x/y/z/c.md",
		"a.md/*":         "",
		"missing/*":      "",
	} {
		found, isComplete := filetree.Glob(newDisk(nil), root+"/"+pattern)
		slices.Sort(found)
		got := strings.ReplaceAll(strings.Join(found, " "), root+"/", "")
		if got != want || !isComplete {
			t.Errorf("%s finds %q, complete: %v", pattern, got, isComplete)
		}
	}

	nearLimit := newDisk(nil)
	nearLimit.listedNames = maxListedNames - 2
	if _, isComplete := filetree.Glob(nearLimit, root+"/*.md"); isComplete {
		t.Error("a listing that reached the limit counts as complete")
	}
	must(t, os.Symlink("loop", root+"/loop"))
	if _, isComplete := filetree.Glob(newDisk(nil), root+"/loop/*"); isComplete {
		t.Error("a folder that cannot be read counts as empty")
	}
}
