package runtimes

import (
	"path"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/hook"
	"ambit/readers/host"
)

// This file has the small pieces that several tables are written with.

func shellAndEditor() []node.ID { return []node.ID{node.ShellExecution, node.FileEditing} }

func shellEditorAndLanguageServer() []node.ID { return append(shellAndEditor(), node.CodeIntelligence) }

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

// excludedListSwitch is the Switch of the runtimes that list the servers which are off in "mcp.excluded".
func excludedListSwitch() engine.Switch {
	return engine.Switch{List: []string{"mcp", "excluded"}, Hint: `list it in "mcp.excluded"`}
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

// toolUseEvents are the Events of the runtimes that have "PreToolUse", and an event of its own for a failed call.
func toolUseEvents() map[string]hook.Kind {
	return map[string]hook.Kind{
		"PreToolUse":         hook.Before,
		"PostToolUse":        hook.After,
		"PostToolUseFailure": hook.Failed,
		"PermissionRequest":  hook.Asked,
		"SessionStart":       hook.Started,
		"SessionEnd":         hook.Ended,
	}
}

// toolUseLedger are those of toolUseEvents that the ledger records.
func toolUseLedger() []HookEvent {
	return []HookEvent{
		{"PostToolUse", "*"},
		{"PostToolUseFailure", "*"},
		{"PermissionRequest", "*"},
		{"SessionEnd", ""},
	}
}

// hasAny reports whether an object has any of keys.
func hasAny(object *doc.Node, keys ...string) bool { return object.GetFirst(keys...) != nil }

// withAnyKey is hasAny as a function of the object alone.
func withAnyKey(keys ...string) func(*doc.Node) bool {
	return func(object *doc.Node) bool { return hasAny(object, keys...) }
}

func hasKeyStarting(object *doc.Node, prefix string) bool {
	return slices.ContainsFunc(object.Members(), func(member doc.Member) bool {
		return strings.HasPrefix(member.Key, prefix)
	})
}

// withEnding is the IsLog of a runtime whose logs are all the files with one ending.
func withEnding(ending string) func(string) bool {
	return func(name string) bool { return path.Ext(name) == ending }
}

// editorUserDirs are the user folders of VS Code, and of the editors that take its extensions.
func editorUserDirs(m *host.Machine) []string {
	settings := m.DesktopSettings()
	var dirs []string
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		dirs = append(dirs, settings+"/"+editor+"/User")
	}
	return append(dirs, "~/.vscode-server/data/User")
}
