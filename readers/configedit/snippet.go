package configedit

import (
	"cmp"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/core/tree"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// Snippet writes a way to a capability for the first of the preferred runtimes that has a place
// for it, or for any runtime if none is preferred. It reports false if there is no such runtime.
func Snippet(all runtimes.Runtimes, way tree.Way, preferred []setup.RuntimeID) (api.Snippet, bool) {
	snippet := api.Snippet{Title: way.Title, Note: way.Note, Language: "sh", Text: way.Run}
	if !way.ChangesConfig() {
		return snippet, true
	}
	for _, runtime := range preferredOrAll(all, preferred) {
		setting := settingFor(runtime, way)
		if setting.Text == "" {
			continue
		}
		snippet.Runtime = runtime.ID
		snippet.RuntimeName = runtime.Name
		snippet.File = setting.File
		snippet.Text = setting.Text
		snippet.Language = cmp.Or(string(doc.SyntaxOf(setting.File)), "markdown")
		if way.Server != nil && runtime.PassesVariables() {
			snippet.Variables = portable.FromCatalog(*way.Server).Variables()
		}
		return snippet, true
	}
	return snippet, false
}

func preferredOrAll(all runtimes.Runtimes, preferred []setup.RuntimeID) runtimes.Runtimes {
	if len(preferred) == 0 {
		return all
	}
	var ordered runtimes.Runtimes
	for _, id := range preferred {
		if runtime := all.Find(id); runtime != nil {
			ordered = append(ordered, runtime)
		}
	}
	return ordered
}

// settingFor writes a way in a runtime's own syntax. It is empty where the runtime has no such thing.
func settingFor(runtime *runtimes.Runtime, way tree.Way) runtimes.Setting {
	switch {
	case way.Server != nil:
		return serverSetting(runtime, *way.Server)
	case way.Skill != nil:
		return skillSetting(runtime, way.Skill)
	case way.Agent != nil:
		return agentSetting(runtime, way.Agent)
	case way.Hosted:
		return runtime.Writing.HostedModel
	}
	return runtimes.Setting{}
}

func serverSetting(runtime *runtimes.Runtime, server tree.Server) runtimes.Setting {
	setting := runtimes.Setting{File: runtime.MainFile().Pattern}
	key := runtime.Servers.Key[0]
	entry := runtime.ServerEntry(runtime.FromCatalog(server), runtime.Servers.Key)
	byName := runtimes.Fields{{Name: key, Value: runtimes.Fields{{Name: server.Name, Value: entry}}}}
	syntax := syntaxOf(setting.File)
	switch {
	case syntax == doc.JSON:
		setting.Text = byName.JSON()
	case syntax == doc.TOML:
		setting.Text = "[" + key + "." + server.Name + "]\n" + entry.TOML()
	case runtime.Writing.AsList:
		setting.Text = runtimes.Fields{{Name: key, Value: []runtimes.Fields{entry}}}.YAML()
	default:
		setting.Text = byName.YAML()
	}
	return setting
}

// FolderFor returns the folder for a new skill, agent or command.
// It prefers a folder that is the user's, and that no other runtime reads.
func FolderFor(runtime *runtimes.Runtime, kind node.Kind) (engine.Folder, bool) {
	var folders []engine.Folder
	for _, folder := range runtime.Folders {
		if folder.Kind != kind {
			continue
		}
		if !folder.Borrowed && !scan.IsInProject(folder.Pattern) {
			return folder, true
		}
		folders = append(folders, folder)
	}
	if len(folders) == 0 {
		return engine.Folder{}, false
	}
	return folders[0], true
}

func skillSetting(runtime *runtimes.Runtime, skill *tree.Prompt) runtimes.Setting {
	folder, ok := FolderFor(runtime, node.Skill)
	if !ok {
		return runtimes.Setting{}
	}
	return runtimes.Setting{File: folder.Pattern + "/" + skill.Name + "/SKILL.md", Text: markdown(skill, "")}
}

func agentSetting(runtime *runtimes.Runtime, agent *tree.Prompt) runtimes.Setting {
	var model string
	if agent.SmallModel {
		model = runtime.Writing.SmallModel
	}
	folder, ok := FolderFor(runtime, node.Agent)
	if !ok || agent.SmallModel && model == "" {
		return runtimes.Setting{}
	}
	setting := runtimes.Setting{File: folder.Pattern + "/" + agent.Name + cmp.Or(folder.Ending, ".md")}
	header := promptHeader(agent, model)
	switch doc.SyntaxOf(setting.File) {
	case doc.TOML:
		setting.Text = append(header, runtimes.Field{Name: "developer_instructions", Value: agent.Body}).TOML()
	case doc.JSON:
		setting.Text = append(header, runtimes.Field{Name: "prompt", Value: agent.Body}).JSON()
	default:
		setting.Text = markdown(agent, model)
	}
	return setting
}

func promptHeader(prompt *tree.Prompt, model string) runtimes.Fields {
	return runtimes.Fields{
		{Name: "name", Value: prompt.Name},
		{Name: "description", Value: prompt.Description},
		{Name: "model", Value: model},
	}
}

func markdown(prompt *tree.Prompt, model string) string {
	return "---\n" + promptHeader(prompt, model).YAML() + "\n---\n" + prompt.Body
}
