package modelstore

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// ollamaRoots returns the folders in which Ollama may keep its models, as patterns for scan.Expand.
func (r reader) ollamaRoots() []string {
	root := r.EnvPath("OLLAMA_MODELS", "")
	if root != "" {
		return []string{root}
	}
	return []string{"~/.ollama/models", r.ByOS("/usr/share/ollama/.ollama/models", "", "")}
}

// readOllama declares the models in Ollama's store. Of several manifests for one name, the first whole one counts.
func (r reader) readOllama() {
	declared := map[string]bool{}
	for _, pattern := range r.ollamaRoots() {
		for _, root := range r.Expand(pattern) {
			r.readOllamaRoot(root.Path, declared)
		}
	}
}

// readOllamaRoot declares the models under root whose names are not in declared, and adds them to it.
func (r reader) readOllamaRoot(root string, declared map[string]bool) {
	for _, manifestsDir := range []string{root + "/manifests-v2/", root + "/manifests/"} {
		for _, file := range r.Glob(manifestsDir + "*/*/*/*") {
			name := ollamaName(strings.TrimPrefix(file, manifestsDir))
			if declared[name] {
				continue
			}
			manifest := r.ollamaManifest(root, file)
			if manifest.GetFirst("layers", "config") == nil {
				r.Report(setup.Unreadable, file, 1,
					`this is not a whole Ollama manifest; run "ollama pull" for the model again`)
				continue
			}
			r.declareModel(setup.Ollama, name, file, r.ollamaModel(root, manifest))
			declared[name] = true
		}
	}
}

// ollamaName turns host/namespace/model/tag into the name that "ollama list" shows.
func ollamaName(relative string) string {
	name := path.Dir(relative) + ":" + path.Base(relative)
	for _, host := range []string{"registry.ollama.ai/", "ollama.com/"} {
		if rest, ok := strings.CutPrefix(name, host); ok {
			return strings.TrimPrefix(rest, "library/")
		}
	}
	return name
}

// ollamaBlob returns the file that the digest in descriptor names, or "" if that
// is not a SHA-256 digest. A manifest is not trusted to name any other path.
func ollamaBlob(root string, descriptor *doc.Node) string {
	hex, ok := strings.CutPrefix(descriptor.Get("digest").Text(), "sha256:")
	if !ok || len(hex) != 64 || strings.Trim(hex, "0123456789abcdefABCDEF") != "" {
		return ""
	}
	return root + "/blobs/sha256-" + hex
}

// ollamaManifest parses a manifest. If the file lists the manifests of several variants,
// it returns the last whose config is on disk, or else the first that can be read.
func (r reader) ollamaManifest(root, file string) *doc.Node {
	manifest := r.optionalJSON(file)
	variants := manifest.Get("manifests").Items()
	for _, variant := range variants {
		if variant.Get("layers") == nil {
			variant = r.optionalJSON(ollamaBlob(root, variant))
		}
		if variant == nil {
			continue
		}
		if manifest.Get("layers") == nil || r.Exists(ollamaBlob(root, variant.Get("config"))) {
			manifest = variant
		}
	}
	return manifest
}

// ollamaModel describes a model from its layers and its config. Where the two disagree, the config wins.
func (r reader) ollamaModel(root string, manifest *doc.Node) setup.Model {
	model := r.modelOfLayers(root, manifest.Get("layers").Items())
	config := r.optionalJSON(ollamaBlob(root, manifest.Get("config")))
	capabilities := config.Get("capabilities").Strings()
	switch {
	case slices.Contains(capabilities, "embedding"):
		model.Role = catalog.Embedding
	case len(capabilities) > 0:
		model.Role = cmp.Or(model.Role, catalog.Chat)
		model.CallsTools = new(slices.Contains(capabilities, "tools"))
	case model.Role == "" && strings.Contains(config.Get("model_family").Text(), "bert"):
		model.Role = catalog.Embedding
	}
	model.Provider = setup.LocalProvider
	if config.Get("remote_host").Text() != "" {
		model.Provider = "ollama-cloud"
	}
	return model
}

// modelOfLayers returns what the weights and the prompt template say of a model.
func (r reader) modelOfLayers(root string, layers []*doc.Node) setup.Model {
	var model setup.Model
	var template []byte
	for _, layer := range layers {
		blob := ollamaBlob(root, layer)
		switch layer.Get("mediaType").Text() {
		case "application/vnd.ollama.image.model":
			if described, ok := r.readGGUF(blob); ok {
				model = described
			}
		case "application/vnd.ollama.image.template":
			template, _ = r.ReadHead(blob, headerSize)
		}
	}
	if bytes.Contains(template, []byte(".Tools")) {
		model.CallsTools = new(true)
	}
	return model
}
