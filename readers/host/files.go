package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/tools/txtar"

	"ambit/core/words"
	"ambit/readers/doc"
)

var errNotRegular = errors.New("it is not a regular file")

// fsName is a path as fs.FS takes it.
func fsName(file string) string { return cmp.Or(strings.TrimPrefix(file, "/"), ".") }

// InMemory returns a disk that has only some files, by their paths. A path that no disk could have is left out.
func InMemory(contents map[string][]byte) fs.FS {
	archive := &txtar.Archive{}
	for file, data := range contents {
		if name := fsName(file); name != "." && fs.ValidPath(name) {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
		}
	}
	disk, _ := txtar.FS(archive) // it fails only for a path that is not valid
	return disk
}

// Stat describes a file or folder.
func (m *Machine) Stat(file string) (fs.FileInfo, error) {
	if m.FS == nil {
		return nil, fs.ErrNotExist
	}
	return fs.Stat(m.FS, fsName(file))
}

// Exists reports whether a file or folder is there.
func (m *Machine) Exists(file string) bool {
	_, err := m.Stat(file)
	return err == nil
}

// CheckLinks returns an error if file is missing because it, or a folder on its path, is a link to nothing.
func (m *Machine) CheckLinks(file string) error {
	for name := file; m.FS != nil && name != path.Dir(name); name = path.Dir(name) {
		info, err := fs.Lstat(m.FS, fsName(name))
		if err != nil {
			continue
		}
		if info.Mode()&fs.ModeSymlink == 0 || m.Exists(name) {
			return nil
		}
		target, _ := fs.ReadLink(m.FS, fsName(name)) // it was a link just now
		if name == file {
			return fmt.Errorf("it is a link to %s, which is not there", target)
		}
		return fmt.Errorf("%s is a link to %s, which is not there", name, target)
	}
	return nil
}

// ReadFolder returns the names in a folder, sorted. What is no folder has none.
func (m *Machine) ReadFolder(dir string) ([]string, error) {
	info, err := m.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := fs.ReadDir(m.FS, fsName(dir))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// List is ReadFolder for a caller that has no one to tell of a folder that cannot be read.
func (m *Machine) List(dir string) []string {
	names, _ := m.ReadFolder(dir)
	return names
}

// ListUpTo returns at most limit names of a folder in no order, or all if limit is 0. It also
// reports whether those are all. What is no folder, or cannot be read, has none.
func (m *Machine) ListUpTo(dir string, limit int) (names []string, isWhole bool) {
	if info, err := m.Stat(dir); err != nil || !info.IsDir() {
		return nil, true
	}
	opened, err := m.FS.Open(fsName(dir))
	if err != nil {
		return nil, false
	}
	defer opened.Close()
	folder, isFolder := opened.(fs.ReadDirFile)
	if !isFolder {
		return nil, false
	}
	entries, err := folder.ReadDir(limit)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, errors.Is(err, io.EOF) || err == nil && (limit == 0 || len(names) < limit)
}

// IsProgram reports whether a file is there and may be run.
func (m *Machine) IsProgram(file string) bool {
	const anyoneRuns = 0o111
	info, err := m.Stat(file)
	return err == nil && info.Mode().IsRegular() && (!m.HasModes || info.Mode()&anyoneRuns != 0)
}

// Glob is ExpandStars over List.
func (m *Machine) Glob(pattern string) []string { return ExpandStars(pattern, m.List) }

// ExpandStars expands each "*" of pattern, which stands for part of one name that is not hidden.
// list gives the names in a folder. A pattern with no "*" is returned as it is, whether or not it exists.
func ExpandStars(pattern string, list func(dir string) []string) []string {
	star := strings.IndexByte(pattern, '*')
	if star < 0 {
		return []string{pattern}
	}
	dir := pattern[:strings.LastIndexByte(pattern[:star], '/')+1]
	namePattern, rest, goesDeeper := strings.Cut(pattern[len(dir):], "/")
	var matches []string
	for _, name := range list(path.Clean(dir)) {
		// A name with a "*" of its own would be expanded again below.
		if name[0] == '.' || strings.Contains(name, "*") || !words.MatchWildcard(namePattern, name) {
			continue
		}
		if goesDeeper {
			matches = append(matches, ExpandStars(dir+name+"/"+rest, list)...)
		} else {
			matches = append(matches, dir+name)
		}
	}
	return matches
}

// Open opens a regular file and tells its size. It refuses a pipe or a device,
// since opening one can block for ever.
func (m *Machine) Open(file string) (opened fs.File, size int64, err error) {
	info, err := m.Stat(file)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errNotRegular
	}
	opened, err = m.FS.Open(fsName(file))
	return opened, info.Size(), err
}

// ReadFile returns a whole file, or a *doc.Error for one over doc.MaxSize.
func (m *Machine) ReadFile(file string) ([]byte, error) {
	opened, size, err := m.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if size > doc.MaxSize {
		return nil, doc.TooLargeError()
	}
	return readUpTo(opened, size)
}

// ReadHead returns the first limit bytes of a file, or all of a shorter one.
func (m *Machine) ReadHead(file string, limit int64) ([]byte, error) {
	opened, size, err := m.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return readUpTo(opened, min(size, limit))
}

// readUpTo accepts a file that has shrunk since its size was taken.
func readUpTo(opened io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	count, err := io.ReadFull(opened, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:count], err
}

// IsAbsent reports whether err means that no file is there. That includes a
// path in which one of the folders is a file.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) ||
		errors.Is(err, fs.ErrInvalid) ||
		strings.HasSuffix(err.Error(), "not a directory")
}
