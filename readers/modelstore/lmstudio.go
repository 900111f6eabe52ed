package modelstore

import (
	"path"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// lmStudioHome returns LM Studio's own folder. A pointer file can move it, and older versions use another one.
func (r reader) lmStudioHome() string {
	pointer, _ := r.ReadHead(r.Absolute("~/.lmstudio-home-pointer"), headerSize)
	if len(pointer) > 0 {
		return r.Absolute(strings.TrimSpace(string(doc.Decode(pointer))))
	}
	olderHome := r.Absolute("~/.cache/lm-studio")
	if r.Exists(olderHome) {
		return olderHome
	}
	return r.Absolute("~/.lmstudio")
}

// lmStudioRoot returns the folder that LM Studio downloads models to.
func (r reader) lmStudioRoot() string {
	home := r.lmStudioHome()
	downloads := r.optionalJSON(home + "/settings.json").Get("downloadsFolder").Text()
	if downloads != "" {
		return r.Absolute(downloads)
	}
	return home + "/models"
}

// readLMStudio declares one model for each folder of weights, however many
// quantizations and shards it holds.
func (r reader) readLMStudio() {
	if r.Home == "" {
		return
	}
	root := r.lmStudioRoot()
	for _, dir := range r.Glob(root + "/*/*") {
		for _, name := range r.List(dir) {
			if model, ok := r.lmStudioModel(dir, name); ok {
				model.Provider = setup.LocalProvider
				r.declareModel(setup.LMStudio, strings.TrimPrefix(dir, root+"/"), path.Join(dir, name), model)
				break
			}
		}
	}
}

// lmStudioModel returns what a file in dir says of its model. It returns false if the file holds no model's weights.
func (r reader) lmStudioModel(dir, name string) (setup.Model, bool) {
	lowerName := strings.ToLower(name)
	// An "mmproj" file is the vision projector of the model beside it.
	isGGUFModel := strings.HasSuffix(lowerName, ".gguf") && !strings.Contains(lowerName, "mmproj")
	if isGGUFModel && !strings.HasPrefix(name, ".") {
		// A file whose header cannot be read is still a model, and its name may tell what kind.
		model, _ := r.readGGUF(path.Join(dir, name))
		return model, true
	}
	configFile := dir + "/config.json"
	if !strings.HasSuffix(lowerName, ".safetensors") || !r.Exists(configFile) {
		return setup.Model{}, false
	}
	config := r.optionalJSON(configFile)
	model := setup.Model{ContextWindow: scan.TokenCount(config.Get("max_position_embeddings"))}
	if strings.Contains(config.Get("model_type").Text(), "bert") {
		model.Role = catalog.Embedding
	}
	return model, true
}
