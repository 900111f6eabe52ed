package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
)

// fileAccess is one use of a file, with every path that leads to the file.
type fileAccess struct {
	shell.FileAccess
	// paths starts with the path as it is written. The real path follows, and then what its wildcards find.
	paths []string
	// realPath is the path with its links followed.
	realPath string
	// pattern is the real path with its wildcards. It is empty for a path that is meant literally, or is not known.
	pattern string
	// hasUnlistedFiles is set if the wildcards may stand for more files than are in paths.
	hasUnlistedFiles bool
	// takesSubtrees is set if the program itself is recursive. Recursive is also set for a path that ends in "**".
	takesSubtrees bool
}

// findLeavesOut reports whether the access is to what find selects, and a file is surely not among that.
func (p *Policy) findLeavesOut(access fileAccess, file string) bool {
	if !access.Selection.IsFromFind() || p.Disk == nil {
		return false
	}
	search := access.Selection.Search(p.Disk, p.Resolve(access.Selection.Folder), access.takesSubtrees)
	if !words.IsWithin(file, search.Root) {
		return false
	}
	kind := p.Disk.Stat(file).Kind
	choice := search.Reach(file, kind)
	return !choice.Takes && (kind != filetree.Folder || !choice.Enters)
}

// locate finds the paths of an access whose path is meant literally.
func (p *Policy) locate(access shell.FileAccess) fileAccess {
	written := path.Clean(access.Path)
	if !shell.IsKnown(access.Path) {
		return fileAccess{FileAccess: access, paths: []string{written}, realPath: written}
	}
	realPath := p.followLinks(access, access.Path)
	return fileAccess{FileAccess: access, paths: slices.Compact([]string{written, realPath}), realPath: realPath}
}

// followLinks returns the real path that an access affects, given one file that its path stands for.
func (p *Policy) followLinks(access shell.FileAccess, file string) string {
	// Removing a link leaves its target alone, unless the path ends in a slash.
	if access.Effect == shell.Removes && !strings.HasSuffix(access.Path, "/") {
		dir, name := path.Split(file)
		return path.Join(p.Resolve(dir), name)
	}
	return p.Resolve(file)
}

// absolutePath makes a path from a tool call absolute. It may start with "~", and on Windows hold backslashes.
func (p *Policy) absolutePath(file string) string {
	if p.CaseInsensitive {
		file = strings.ReplaceAll(file, `\`, "/")
	}
	if file == "~" || strings.HasPrefix(file, "~/") {
		return p.Home + file[1:]
	}
	return shell.AbsolutePath(p.Dir, file)
}

// foldCase returns a path in lower case if the file system ignores case, and otherwise as it is.
func (p *Policy) foldCase(file string) string {
	if p.CaseInsensitive {
		return strings.ToLower(file)
	}
	return file
}

// isAbsolute reports whether a path is absolute, on Unix or on Windows.
func isAbsolute(file string) bool {
	return shell.AbsolutePath("/project", file) == file
}
