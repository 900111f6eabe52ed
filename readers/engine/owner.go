package engine

import (
	"path"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// This file tells which runtime a given config belongs to.

// owner is the runtime that a given config belongs to. The zero value is for one that could be any runtime's.
type owner struct {
	reading *Reading
	// file is which of the runtime's files it is.
	file  File
	basis setup.OwnerBasis
}

// takesServers reports whether the owner is known to read servers from a config. Where the path does not tell,
// it is if the config has the key for them, or if the runtime has no other file of the user's in that syntax.
func (o owner) takesServers(config Given) bool {
	if o.file.Pattern != "" || o.file.Role == SettingsOnly {
		return o.file.Role != SettingsOnly
	}
	if config.File.Root().Get(o.reading.Servers.Key...) != nil {
		return true
	}
	others := slices.Clone(o.reading.PermissionFiles)
	for _, file := range o.reading.Files {
		if file.Role == SettingsOnly && file.Scope != setup.System {
			others = append(others, file.Pattern)
		}
	}
	return !slices.ContainsFunc(others, func(other string) bool {
		return !strings.Contains(other, "*") && doc.SyntaxOf(other) == config.File.Document.Syntax
	})
}

// ownerOf tells whose config this is: as the person says, else by its path, else by what it holds.
func (e *Engine) ownerOf(config Given, candidates []*Reading) owner {
	basis := setup.OwnerByPath
	stated := slices.IndexFunc(candidates, func(r *Reading) bool { return r.ID == config.Runtime })
	if stated >= 0 {
		candidates = candidates[stated : stated+1]
		basis = setup.OwnerStated
	}
	if !config.Pasted {
		if reading, file := e.ownerByPath(config.Name, candidates); reading != nil {
			return owner{reading: reading, file: file, basis: basis}
		}
	}
	reading := candidates[0]
	if stated < 0 {
		reading, basis = ownerBySigns(config, candidates)
	}
	if reading == nil {
		return owner{}
	}
	file := File{Grammar: reading.MainFile().Grammar}
	if settings, hasOne := reading.settingsFile(); hasOne && config.Guesses && looksLikeSettings(config) {
		file = File{Grammar: settings.Grammar, Role: SettingsOnly}
	}
	return owner{reading: reading, file: file, basis: basis}
}

// looksLikeSettings reports whether a config is a file of settings by its name or its keys.
// People put servers there too, and a runtime that keeps its settings apart ignores those.
func looksLikeSettings(config Given) bool {
	hasName := strings.HasPrefix(baseName(config), "settings.")
	return hasName || config.File.Root().GetFirst("permissions", "hooks") != nil
}

func baseName(config Given) string { return path.Base(strings.ReplaceAll(config.Name, `\`, "/")) }

// ownerByPath matches the whole path as this machine has it, and failing that
// the path's end as any machine might have it.
func (e *Engine) ownerByPath(name string, candidates []*Reading) (*Reading, File) {
	absolute := e.Absolute(strings.ReplaceAll(name, `\`, "/"))
	reading, file := firstFile(candidates, func(file File) bool {
		return !scan.IsInProject(file.Pattern) && words.MatchWildcard(e.Absolute(file.Pattern), absolute)
	})
	if reading != nil {
		return reading, file
	}
	return firstFile(candidates, func(file File) bool { return endsAlike(file.Pattern, absolute) })
}

func firstFile(candidates []*Reading, matches func(File) bool) (*Reading, File) {
	for _, reading := range candidates {
		for _, file := range reading.Files {
			// A file that two runtimes read is its owner's, unless the person names the other.
			isOwn := !file.Borrowed || file.Role == SettingsOnly || len(candidates) == 1
			if isOwn && file.Pattern != "" && file.Text == nil && matches(file) {
				return reading, file
			}
		}
	}
	return nil, File{}
}

// endsAlike compares a file's name and its last folder, which differ between systems only in case.
func endsAlike(pattern, name string) bool {
	pattern = strings.ToLower(pattern)
	name = strings.ToLower(name)
	if !words.MatchWildcard(path.Base(pattern), path.Base(name)) {
		return false
	}
	dir := path.Base(path.Dir(pattern))
	isInAnyFolder := dir == "." || dir == "~" || dir == "^"
	return isInAnyFolder || dir == path.Base(path.Dir(name))
}

// ownerBySigns tries the surest sign first. It returns nil for a config that could be any runtime's.
func ownerBySigns(config Given, candidates []*Reading) (*Reading, setup.OwnerBasis) {
	c := newClues(config)
	settingsOwner, settingsBasis := ownerOfSettings(config, candidates)
	signs := []struct {
		basis setup.OwnerBasis
		fits  func(*Reading) bool
	}{
		{setup.OwnerByPath, func(r *Reading) bool { return slices.Contains(r.FileNames, baseName(config)) }},
		{setup.OwnerByContent, func(r *Reading) bool { return c.root.GetFirst(r.UniqueKeys...) != nil }},
		{setup.OwnerByContent, func(r *Reading) bool { return r.OwnsDocument != nil && r.OwnsDocument(c.root) }},
		{settingsBasis, func(r *Reading) bool { return r == settingsOwner && c.Guesses }},
		{setup.OwnerLikely, func(r *Reading) bool { return c.isLikely(r) && (c.fitsItsFiles(r) || !c.Guesses) }},
		{setup.OwnerGuessed, func(r *Reading) bool { return c.hasItsName(r) && c.hasItsEntry(r) }},
		{setup.OwnerGuessed, func(r *Reading) bool { return c.hasItsName(r) && c.Guesses }},
		{setup.OwnerLikely, c.isLikely},
		{setup.OwnerGuessed, c.hasItsEntry},
	}
	for _, sign := range signs {
		if i := slices.IndexFunc(candidates, sign.fits); i >= 0 {
			return candidates[i], sign.basis
		}
	}
	if len(c.entries) > 0 {
		return nil, ""
	}
	return settingsOwner, settingsBasis
}

// clues are what a config shows of whose it is.
type clues struct {
	Given
	root *doc.Node
	// entries are its servers, where they stand under the key that most runtimes have, or under none.
	entries []*doc.Node
}

func newClues(config Given) clues {
	root := config.File.Root()
	values := slices.Concat(ValuesOf(root.Get("mcpServers")), ValuesOf(root), []*doc.Node{root})
	entries := slices.DeleteFunc(values, func(value *doc.Node) bool { return !IsEntry(value) })
	return clues{Given: config, root: root, entries: entries}
}

// isLikely reports whether a runtime is the person's own, and could read the config.
func (c clues) isLikely(r *Reading) bool {
	if len(c.entries) == 0 {
		// Among several files, the settings of another runtime are as likely, and their keys tell.
		return r.ID == c.Likely && !c.Guesses
	}
	return r.ID == c.Likely && r.keepsServersAs(c.File.Document.Syntax)
}

// hasItsName reports whether the config has the name and the key of one of a runtime's files of servers.
func (c clues) hasItsName(r *Reading) bool {
	return c.root.Get(r.Servers.Key...) != nil && r.keepsServersIn(baseName(c.Given))
}

// fitsItsFiles reports whether the config is like a runtime's file of servers, or like its file of settings.
func (c clues) fitsItsFiles(r *Reading) bool {
	_, hasSettingsFile := r.settingsFile()
	return c.hasItsName(r) || hasSettingsFile && looksLikeSettings(c.Given)
}

// hasItsEntry reports whether one of the config's servers has a field that points to a runtime.
func (c clues) hasItsEntry(r *Reading) bool {
	return r.OwnsEntry != nil && slices.ContainsFunc(c.entries, r.OwnsEntry)
}

// keepsServersIn reports whether the runtime reads servers from a file of its own with that name.
// A name such as config.json is too common to count.
func (r *Reading) keepsServersIn(name string) bool {
	return !strings.HasPrefix(name, "config.") && slices.ContainsFunc(r.Files, func(file File) bool {
		return !file.Borrowed && file.Role != SettingsOnly && path.Base(file.Pattern) == name
	})
}

// keepsServersAs reports whether the runtime reads servers from a file in that syntax.
func (r *Reading) keepsServersAs(syntax doc.Syntax) bool {
	return slices.ContainsFunc(r.Files, func(file File) bool {
		return file.Role != SettingsOnly && doc.SyntaxOf(file.Pattern) == syntax
	})
}

// ownerOfSettings tells whose settings a file has. It goes by the file's folder, and then by its keys.
func ownerOfSettings(config Given, candidates []*Reading) (*Reading, setup.OwnerBasis) {
	root := config.File.Root()
	var owners []*Reading
	for _, reading := range candidates {
		if reading.OwnsSettings != nil && reading.OwnsSettings(root) {
			owners = append(owners, reading)
		}
	}
	if len(owners) == 0 {
		return nil, ""
	}
	folder := path.Base(path.Dir(strings.ReplaceAll(config.Name, `\`, "/")))
	if i := slices.IndexFunc(candidates, func(r *Reading) bool { return r.hasDotFolder(folder) }); i >= 0 {
		return candidates[i], setup.OwnerByPath
	}
	if i := slices.IndexFunc(owners, func(r *Reading) bool { return r.ID == config.Likely }); i >= 0 {
		return owners[i], setup.OwnerLikely
	}
	if len(owners) == 1 && config.Likely == "" {
		return owners[0], setup.OwnerByContent
	}
	// Later runtimes copy the keys of earlier ones, so their own signs say more.
	return owners[len(owners)-1], setup.OwnerGuessed
}

// hasDotFolder reports whether one of the runtime's own files lies in a hidden folder of that name.
func (r *Reading) hasDotFolder(name string) bool {
	isHidden := strings.HasPrefix(name, ".") && name != "."
	return isHidden && slices.ContainsFunc(r.Files, func(file File) bool {
		return !file.Borrowed && path.Base(path.Dir(file.Pattern)) == name
	})
}
