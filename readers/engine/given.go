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

// Given is a config that the person named or pasted, parsed.
type Given struct {
	// Name is what the findings call the file.
	Name   string
	Pasted bool
	File   *scan.File
	// Runtime, if set, is whose file it is.
	Runtime setup.RuntimeID
	// Likely is whose it is, unless its path or its own keys say otherwise.
	Likely setup.RuntimeID
}

// ReadGiven reads configs, and looks for no other file.
func (e *Engine) ReadGiven(configs []Given) {
	var known []*Reading
	for _, table := range e.tables {
		known = append(known, e.newReading(table))
	}
	unknown := e.newReading(&Table{
		ID:      setup.UnknownRuntime,
		Name:    "the runtime",
		Servers: ServerSyntax{Key: []string{"mcpServers"}, SplitsCommand: true},
	})
	for _, config := range configs {
		if owner := ownerOfText(config, known); owner != nil {
			// The runtime's own code reads the text. For the rest of the engine, it is an empty config.
			data := config.File.Data
			config.File = e.Parse(config.Name+".json", []byte("{}"))
			config.File.Data = data
			owner.addGiven(config, File{Role: SettingsOnly})
			continue
		}
		// A file that cannot be read shows no runtime to be there.
		if config.File.Document == nil {
			e.AddProblem(config.File.Problem)
			continue
		}
		reading, file := e.ownerOf(config, known)
		if reading == nil {
			reading = unknown
		}
		reading.addGiven(config, file)
	}
	for _, reading := range append(known, unknown) {
		if len(reading.Sources) > 0 {
			reading.read()
		}
	}
}

func ownerOfText(config Given, candidates []*Reading) *Reading {
	for _, reading := range candidates {
		if reading.OwnsText != nil && reading.OwnsText(string(doc.Decode(config.File.Data))) {
			return reading
		}
	}
	return nil
}

func (r *Reading) addGiven(config Given, file File) {
	file.Borrowed = false
	file.When = nil
	place := scan.Place{Path: config.Name, Scope: setup.User}
	if scan.IsInProject(file.Pattern) {
		place.Scope = setup.Project
	}
	if src := r.addSource(file, place, config.File); src != nil {
		src.Given = true
		src.Pasted = config.Pasted
	}
}

// ownerOf tells whose config this is, and which of that runtime's files: as the
// person says, else by its path, else by what it holds. It returns nil for text
// that could be any runtime's.
func (e *Engine) ownerOf(config Given, candidates []*Reading) (*Reading, File) {
	stated := slices.IndexFunc(candidates, func(r *Reading) bool { return r.ID == config.Runtime })
	if stated >= 0 {
		candidates = candidates[stated : stated+1]
	}
	if !config.Pasted {
		if reading, file := e.ownerByPath(config.Name, candidates); reading != nil {
			return reading, file
		}
	}
	reading := candidates[0]
	if stated < 0 {
		reading = ownerByContent(config, candidates)
	}
	if reading == nil {
		return nil, File{}
	}
	return reading, File{Grammar: reading.MainFile().Grammar}
}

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

// ownerByContent tries the surest sign first.
func ownerByContent(config Given, candidates []*Reading) *Reading {
	root := config.File.Root()
	entries := slices.Concat(ValuesOf(root.Get("mcpServers")), ValuesOf(root), []*doc.Node{root})
	entries = slices.DeleteFunc(entries, func(value *doc.Node) bool { return !IsEntry(value) })
	signs := []func(*Reading) bool{
		func(r *Reading) bool { return slices.Contains(r.FileNames, path.Base(config.Name)) },
		func(r *Reading) bool { return root.GetFirst(r.UniqueKeys...) != nil },
		func(r *Reading) bool { return r.OwnsDocument != nil && r.OwnsDocument(root) },
		func(r *Reading) bool { return r.ID == config.Likely },
		func(r *Reading) bool { return r.OwnsEntry != nil && slices.ContainsFunc(entries, r.OwnsEntry) },
	}
	for _, sign := range signs {
		if i := slices.IndexFunc(candidates, sign); i >= 0 {
			return candidates[i]
		}
	}
	if len(entries) > 0 {
		return nil
	}
	return ownerOfSettings(config, candidates)
}

// ownerOfSettings is for a file with no servers. It goes by the file's folder, and then by its keys.
func ownerOfSettings(config Given, candidates []*Reading) *Reading {
	root := config.File.Root()
	var owners []*Reading
	for _, reading := range candidates {
		if reading.OwnsSettings != nil && reading.OwnsSettings(root) {
			owners = append(owners, reading)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	folder := path.Base(path.Dir(strings.ReplaceAll(config.Name, `\`, "/")))
	if i := slices.IndexFunc(candidates, func(r *Reading) bool { return r.hasDotFolder(folder) }); i >= 0 {
		return candidates[i]
	}
	// Later runtimes copy the keys of earlier ones, so their own signs say more.
	return owners[len(owners)-1]
}

// hasDotFolder reports whether one of the runtime's own files lies in a hidden folder of that name.
func (r *Reading) hasDotFolder(name string) bool {
	isHidden := strings.HasPrefix(name, ".") && name != "."
	return isHidden && slices.ContainsFunc(r.Files, func(file File) bool {
		return !file.Borrowed && path.Base(path.Dir(file.Pattern)) == name
	})
}
