package runtimes

import (
	"path"

	"ambit/core/node"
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
