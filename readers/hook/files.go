package hook

import (
	"cmp"
	"slices"

	"ambit/core/authority"
	"ambit/core/shell"
	"ambit/readers/builtin"
)

// filesOf returns the files that a call to a built-in tool reads or changes.
func filesOf(kind builtin.Kind, input toolInput) []authority.File {
	if kind == builtin.ReadOrWrite {
		kind = builtin.Write
		if input.Text("command") == "view" {
			kind = builtin.Read
		}
	}
	switch kind {
	case builtin.Read, builtin.Subagent:
		return filesRead(input)
	case builtin.ReadMany:
		return filesAt(withoutBraces(input.paths(builtin.Paths)), authority.File{Effect: shell.Reads})
	case builtin.Write:
		return filesWritten(input)
	case builtin.Delete:
		deleted := authority.File{Effect: shell.Removes, Recursive: true, Destroys: true}
		return filesAt(input.paths(builtin.Path), deleted)
	case builtin.Patch:
		return filesPatched(cmp.Or(input.rawText, input.text(builtin.PatchText)))
	}
	return nil
}

// filesAt returns a copy of file for each path.
func filesAt(paths []string, file authority.File) []authority.File {
	var files []authority.File
	for _, name := range paths {
		file.Path = name
		files = append(files, file)
	}
	return files
}

func filesRead(input toolInput) []authority.File {
	paths := input.paths(builtin.Path)
	globs := withoutBraces(input.paths(builtin.Glob))
	read := authority.File{Effect: shell.Reads, Recursive: true}
	folders := paths
	if input.value(builtin.Pattern) != nil {
		read.Selection = shell.SearchToolSelection(globs)
		if paths == nil {
			folders = []string{"."}
		}
	}
	return slices.Concat(
		filesAt(folders, read),
		filesAt(globsUnder(paths, searchedGlobs(globs)), authority.File{Effect: shell.Reads}),
		filesAt(input.paths(builtin.OutputDir), authority.File{Effect: shell.Writes}),
	)
}

func filesWritten(input toolInput) []authority.File {
	var files []authority.File
	indexOfPath := map[string]int{}
	for _, edit := range input.edits() {
		paths := edit.paths(builtin.Path)
		if paths == nil {
			// An item of a list of edits need not repeat the call's file.
			paths = input.paths(builtin.Path)
		}
		for _, name := range paths {
			if _, isListed := indexOfPath[name]; !isListed {
				indexOfPath[name] = len(files)
				files = append(files, authority.File{Path: name, Effect: shell.Writes})
			}
			addEdit(&files[indexOfPath[name]], edit)
		}
	}
	return files
}

func addEdit(file *authority.File, edit toolInput) {
	if content, isWhole := edit.value(builtin.Content).(string); isWhole {
		file.Content = &content
		file.Destroys = true
	}
	replacement := authority.Replacement{Old: edit.text(builtin.OldText), New: edit.text(builtin.NewText)}
	if replacement.Old != "" {
		file.Replacements = append(file.Replacements, replacement)
		return
	}
	// An edit that replaces nothing creates the file or inserts into it, depending on the tool.
	file.Patch += replacement.New
}

func filesPatched(patch string) []authority.File {
	var files []authority.File
	for _, access := range shell.PatchedFiles(patch) {
		file := authority.File{Path: access.Path, Effect: access.Effect, Destroys: access.Destroys, Patch: patch}
		files = append(files, file)
	}
	return files
}
