package authority

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the floor's rules about Ambit's own files, through which an agent could change its limits.

func (p *Policy) changesOwnFile(access fileAccess) bool {
	if !access.Changes() {
		// A program that is given the path of the database, such as sqlite3, can write to it.
		return access.Effect == shell.Mentions && p.reachesDatabase(access)
	}
	if p.reachesDatabase(access) || slices.ContainsFunc(access.paths, p.isInAmbitFolder) {
		return true
	}
	own := p.OwnFiles
	ownFiles := []string{own.ConfigDir, own.ConfigDir + "/ambit.toml", own.StateDir, own.KeyFile}
	ownFiles = append(ownFiles, own.Programs...)
	return slices.ContainsFunc(ownFiles, func(file string) bool { return p.reaches(access, file) })
}

// reachesDatabase reports whether an access is to the database, or to a file that SQLite keeps beside it.
func (p *Policy) reachesDatabase(access fileAccess) bool {
	database := p.OwnFiles.Database
	if database == "" {
		return false
	}
	return p.reaches(access, database) || p.reaches(access, database+"-wal") || p.reaches(access, database+"-shm")
}

// isInAmbitFolder reports whether a file is in a project's ".ambit" folder, or in Ambit's folder for the database.
func (p *Policy) isInAmbitFolder(file string) bool {
	return strings.Contains(p.foldCase(file)+"/", "/.ambit/") ||
		words.IsWithin(file, dedicatedFolder(p.OwnFiles.Database))
}

func (p *Policy) readsKey(access fileAccess) bool {
	if p.OwnFiles.KeyFile == "" {
		return false
	}
	if p.reaches(access, p.OwnFiles.KeyFile) {
		return true
	}
	mayReadWholeFolder := access.Recursive || access.Effect == shell.Mentions
	return mayReadWholeFolder && p.reaches(access, dedicatedFolder(p.OwnFiles.KeyFile))
}

func (p *Policy) readsAgentDir(access fileAccess) bool {
	own := p.OwnFiles
	searchesStateDir := access.Recursive && access.Effect == shell.Reads && slices.Contains(access.paths, own.StateDir)
	return searchesStateDir || p.reaches(access, own.AgentDir)
}

// dedicatedFolder returns the folder of one of Ambit's files if that is named "ambit", and otherwise "".
// The user may keep the database in a folder that also holds other files, which an agent is free to use.
func dedicatedFolder(file string) string {
	folder := path.Dir(file)
	if path.Base(folder) != "ambit" {
		return ""
	}
	return folder
}

// reaches reports whether an access is to a guarded file or, if that is a folder, to something in it.
func (p *Policy) reaches(access fileAccess, guarded string) bool {
	if guarded == "" {
		return false
	}
	guardedPaths := slices.Compact([]string{p.foldCase(guarded), p.foldCase(p.Resolve(guarded))})
	removesFolder := access.Recursive && access.Effect == shell.Removes
	for _, guardedPath := range guardedPaths {
		for _, accessed := range access.paths {
			accessed = p.foldCase(accessed)
			if words.IsWithin(accessed, guardedPath) || wildcardSelects(accessed, guardedPath) {
				return true
			}
			if removesFolder && words.IsWithin(guardedPath, accessed) {
				return true
			}
		}
	}
	return false
}

// wildcardSelects reports whether a path with "*" matches a file. A search of every
// subfolder for any name, such as "**/*.json", is too broad to be aimed at that file.
func wildcardSelects(pattern, file string) bool {
	if !strings.Contains(pattern, "*") {
		return false
	}
	isBroadSearch := strings.Contains(pattern, "**") && strings.HasPrefix(path.Base(pattern), "*")
	return !isBroadSearch && doublestar.MatchUnvalidated(pattern, file)
}
