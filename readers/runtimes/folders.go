package runtimes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

func skillsOnly() []node.Kind { return []node.Kind{node.Skill} }

func skillsAndAgents() []node.Kind { return []node.Kind{node.Skill, node.Agent} }

func skillsAgentsAndCommands() []node.Kind { return []node.Kind{node.Skill, node.Agent, node.Command} }

// tomlCommands returns the "commands" folder under each of roots, for commands that are TOML files.
func tomlCommands(roots ...string) []engine.Folder {
	var folders []engine.Folder
	for _, root := range roots {
		folders = append(folders, engine.Folder{Kind: node.Command, Pattern: root + "/commands", Ending: ".toml"})
	}
	return folders
}

// readExtensions declares a plugin for each of the runtime's files that is
// called manifestName, with what lies in the folders beside that file.
func readExtensions(r *engine.Reading, manifestName string, foldersUnder func(roots ...string) []engine.Folder) {
	for src, name := range r.Each("name") {
		if path.Base(src.Path) != manifestName {
			continue
		}
		src.Via = r.Add(src, engine.Item{Kind: node.Plugin, Name: name.Text(), Line: name.Line()})
		src.PluginDir = path.Dir(src.Path)
		if r.Discovering {
			r.ReadFolders(foldersUnder(src.PluginDir), src)
		}
	}
}

// turnOffExtensions turns off the extensions that the file which "extensions disable" writes has off here.
func turnOffExtensions(r *engine.Reading, dir, manifestName string) {
	enablement, file := r.LoadRelated(dir + "/extensions/extension-enablement.json")
	for src, name := range r.Each("name") {
		overrides := enablement.Get(name.Text(), "overrides").Strings()
		if path.Base(src.Path) == manifestName && isExtensionOff(overrides, cmp.Or(r.Dir, r.Home)) {
			src.Off = "its extension is turned off in " + file
		}
	}
}

// isExtensionOff applies the last override that fits a folder. An override is
// a path between slashes, with "*" after it for its sub-folders and "!" before it for off.
func isExtensionOff(overrides []string, folder string) bool {
	folder = "/" + strings.Trim(folder, "/") + "/"
	for _, override := range slices.Backward(overrides) {
		pattern, isOff := strings.CutPrefix(override, "!")
		if words.MatchWildcard(pattern, folder) {
			return isOff
		}
	}
	return false
}

// distrustedFolder is the level, in a trustedFolders.json, of a folder that is not trusted.
const distrustedFolder = "DO_NOT_TRUST"

// folderTrustLevel returns the level of the deepest folder that holds the working directory, or "".
func folderTrustLevel(r *engine.Reading, folders *doc.Node) string {
	var deepest, level string
	for _, member := range folders.Members() {
		folder := r.Absolute(member.Key)
		if member.Value.Text() == "TRUST_PARENT" {
			folder = path.Dir(folder)
		}
		isDeeper := len(folder) > len(deepest)
		winsTie := folder == deepest && member.Value.Text() == distrustedFolder
		if words.IsWithin(r.Dir, folder) && (isDeeper || winsTie) {
			deepest = folder
			level = member.Value.Text()
		}
	}
	return level
}
