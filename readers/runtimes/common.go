package runtimes

import (
	"path"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// This file has the small pieces that several tables are written with.

func shellAndEditor() []node.ID { return []node.ID{node.ShellExecution, node.FileEditing} }

func shellEditorAndLanguageServer() []node.ID { return append(shellAndEditor(), node.CodeIntelligence) }

func skillsOnly() []node.Kind { return []node.Kind{node.Skill} }

func skillsAndAgents() []node.Kind { return []node.Kind{node.Skill, node.Agent} }

func skillsAgentsAndCommands() []node.Kind { return []node.Kind{node.Skill, node.Agent, node.Command} }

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
