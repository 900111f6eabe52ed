package export

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ambit/core/filetree"
	"ambit/core/manifest"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/engine"
	"ambit/readers/runtimes"
)

// This file exports the person's own skills, agents, commands and plugins. A project's travel with the project.

// SharedSkills is the folder of the skills that belong to no one runtime.
const SharedSkills = "~/.agents/skills"

// The most files of one skill, and the most bytes of one file, that a manifest holds.
const (
	maxFiles    = 20
	maxFileSize = 64 << 10
)

// foldersOf returns the folders in which the person keeps items of a kind for one runtime, which may be nil.
func foldersOf(runtime *runtimes.Runtime, kind node.Kind) []engine.Folder {
	if runtime == nil {
		return []engine.Folder{{Kind: node.Skill, Pattern: SharedSkills}}
	}
	return slices.DeleteFunc(slices.Clone(runtime.Folders), func(folder engine.Folder) bool {
		return folder.Kind != kind || folder.Borrowed
	})
}

func (e *exporter) itemsOf(id setup.RuntimeID) []manifest.Item {
	var items []manifest.Item
	for _, entry := range e.setup.Entries {
		if !manifest.IsItemKind(entry.ID.Kind()) {
			continue
		}
		for _, d := range entry.Declarations {
			if item, isOwn := e.itemOf(id, d); isOwn {
				item.Provides = providedBy(entry)
				items = append(items, item)
				break
			}
		}
	}
	return items
}

// itemOf reports false for a declaration that is not the person's own for that runtime.
func (e *exporter) itemOf(id setup.RuntimeID, d *setup.Declaration) (item manifest.Item, isOwn bool) {
	item = manifest.Item{Kind: d.Kind, Name: d.Name}
	if d.Scope != setup.User || d.Via != "" || d.Runtime != id && id != setup.SharedRuntime {
		return item, false
	}
	if d.Kind == node.Plugin {
		item.ByHand = "a plugin is installed by its runtime"
		return item, d.Runtime == id && d.Enabled()
	}
	for _, folder := range foldersOf(e.all.Find(id), d.Kind) {
		dir := e.Absolute(folder.Pattern)
		if !words.IsWithin(d.File, dir) {
			continue
		}
		item.Files = map[string][]string{}
		top := d.File
		if d.Kind == node.Skill {
			top = path.Dir(d.File)
		}
		if err := e.addFiles(item.Files, dir, top); err != nil {
			item.Files = nil
			item.ByHand = err.Error()
		}
		return item, true
	}
	return item, false
}

// addFiles adds a file, or all that a folder holds, by its path from dir.
func (e *exporter) addFiles(files map[string][]string, dir, file string) error {
	const maxDepth = 8
	info, err := e.Stat(file)
	switch {
	case err != nil:
		return errors.New("one of its files cannot be read")
	case len(files) >= maxFiles,
		info.Size() > maxFileSize && !info.IsDir(),
		strings.Count(filetree.Relative(dir, file), "/") > maxDepth:
		return errors.New("it is too large")
	case !info.IsDir():
		return e.addFile(files, dir, file)
	}
	for _, name := range e.List(file) {
		if name[0] == '.' {
			continue
		}
		if err := e.addFiles(files, dir, path.Join(file, name)); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) addFile(files map[string][]string, dir, file string) error {
	data, err := e.ReadFile(file)
	switch {
	case err != nil:
		return errors.New("one of its files cannot be read")
	case engine.IsScript(file) || bytes.HasPrefix(data, []byte("#!")):
		return errors.New("it has scripts")
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return errors.New("it has a file that is not text")
	case secret.Mask(string(data)) != string(data):
		return errors.New("it may hold a key")
	}
	withoutHome := e.describer
	withoutHome.ProjectRoot = ""
	files[filetree.Relative(dir, file)] = strings.Split(withoutHome.WithoutFolders(string(data)), "\n")
	return nil
}
