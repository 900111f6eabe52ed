package authority

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/shell"
)

// The floor's rules about an agent that would change its own limits.

// reaches reports whether a touch is of file or, where file is a folder, of something in it.
func (p *Policy) reaches(t touch, file string) bool {
	if file == "" {
		return false
	}
	return slices.ContainsFunc(slices.Compact([]string{p.fold(file), p.fold(p.Resolve(file))}), func(file string) bool {
		return slices.ContainsFunc(t.paths, func(touched string) bool {
			touched = p.fold(touched)
			return Within(touched, file) || t.Recursive && t.Effect == shell.Removes && Within(file, touched) ||
				strings.Contains(touched, "*") && (!strings.Contains(touched, "**") || path.Base(touched)[0] != '*') && doublestar.MatchUnvalidated(touched, file)
		})
	})
}

func (p *Policy) changesOwnFile(t touch) bool {
	database := slices.ContainsFunc([]string{"", "-wal", "-shm"}, func(end string) bool { return p.Own.Database != "" && p.reaches(t, p.Own.Database+end) })
	if !t.Changes() {
		// Whatever is handed the database, sqlite3 above all, can write it.
		return database && t.Effect == shell.Mentions
	}
	return database || slices.ContainsFunc(append([]string{p.Own.Config, p.Own.Config + "/ambit.toml", p.Own.State, p.Own.Key}, p.Own.Programs...), func(file string) bool { return p.reaches(t, file) }) ||
		slices.ContainsFunc(t.paths, func(file string) bool {
			return strings.Contains(p.fold(file)+"/", "/.ambit/") || path.Base(path.Dir(p.Own.Database)) == "ambit" && Within(file, path.Dir(p.Own.Database))
		})
}

func (p *Policy) readsKey(t touch) bool {
	folder := path.Dir(p.Own.Key)
	return p.Own.Key != "" && (p.reaches(t, p.Own.Key) || path.Base(folder) == "ambit" && (t.Recursive || t.Effect == shell.Mentions) && p.reaches(t, folder))
}
