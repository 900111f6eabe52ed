package host

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func TestTheProjectIsTheNearestRealRepository(t *testing.T) {
	head := &fstest.MapFile{Data: []byte("ref: refs/heads/topic\n")}
	emptyFolder := &fstest.MapFile{Mode: fs.ModeDir}
	worktreeLink := &fstest.MapFile{Data: []byte("gitdir: ../w\n")}
	for _, c := range []struct {
		name         string
		disk         fstest.MapFS
		ceiling      string
		root, branch string
	}{
		{"no repository", fstest.MapFS{}, "", "/a/b/c", ""},
		{"a repository above", fstest.MapFS{"a/.git/HEAD": head}, "", "/a", "topic"},
		{"an empty .git", fstest.MapFS{"a/.git": emptyFolder}, "", "/a/b/c", ""},
		{
			"an empty .git in a repository", fstest.MapFS{"a/.git/HEAD": head, "a/b/.git": emptyFolder},
			"", "/a", "topic",
		},
		{"a .git file that names nothing", fstest.MapFS{"a/.git": {Data: []byte("notes")}}, "", "/a/b/c", ""},
		{"a worktree", fstest.MapFS{"a/b/.git": worktreeLink, "a/w/HEAD": head}, "", "/a/b", "topic"},
		{"a repository at the ceiling", fstest.MapFS{"a/.git/HEAD": head}, "/a", "/a/b/c", ""},
		{"a repository under the ceiling", fstest.MapFS{"a/b/.git/HEAD": head}, "/a", "/a/b", "topic"},
	} {
		m := Machine{FS: c.disk, Dir: "/a/b/c", Env: map[string]string{CeilingVariable: c.ceiling}}
		root := m.ProjectRoot()
		branch := m.Branch(m.Dir)
		if root != c.root || branch != c.branch {
			t.Errorf("%s: the root is %q and the branch %q", c.name, root, branch)
		}
	}
}

func TestNoFolderAboveTheCeilingCounts(t *testing.T) {
	m := Machine{Dir: "/a/b/c", Env: map[string]string{CeilingVariable: "/a"}}
	if above := m.FindProject().Above; !slices.Equal(above, []string{"/a/b"}) {
		t.Errorf("the folders above are %q", above)
	}
}
