package modelstore

import (
	"path"
	"strings"

	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

func (s reader) lmStudioModels() string {
	home := s.Absolute("~/.lmstudio")
	if pointer, _ := s.ReadHead(s.Absolute("~/.lmstudio-home-pointer"), headerSize); len(pointer) > 0 {
		home = s.Absolute(strings.TrimSpace(string(doc.Decode(pointer))))
	} else if older := s.Absolute("~/.cache/lm-studio"); s.Exists(older) {
		home = older
	}
	if moved := s.quiet(home + "/settings.json").Get("downloadsFolder").Text(); moved != "" {
		return s.Absolute(moved)
	}
	return home + "/models"
}

// readLMStudio declares a model for each folder of weights, however many
// quantizations and shards it holds.
func (s reader) readLMStudio() {
	if s.Home == "" {
		return
	}
	root := s.lmStudioModels()
	for _, dir := range s.Glob(root + "/*/*") {
		for _, name := range s.List(dir) {
			file := path.Join(dir, name)
			var model setup.Model
			switch lower := strings.ToLower(name); {
			case strings.HasSuffix(lower, ".gguf") && !strings.Contains(lower, "mmproj") && name[0] != '.':
				if facts, ok := s.weightsFacts(file); ok {
					model = facts
				}
			case strings.HasSuffix(lower, ".safetensors") && s.Exists(dir+"/config.json"):
				config := s.quiet(dir + "/config.json")
				model.ContextWindow = scan.TokenCount(config.Get("max_position_embeddings"))
				if strings.Contains(config.Get("model_type").Text(), "bert") {
					model.Role = catalog.Embedding
				}
			default:
				continue
			}
			model.Provider = setup.LocalProvider
			s.Declare(setup.Declaration{
				Kind: node.Model, Name: strings.TrimPrefix(dir, root+"/"), Runtime: setup.LMStudio, Scope: setup.User, File: file, Model: &model,
			})
			break
		}
	}
}
