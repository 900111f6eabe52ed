package modelstore

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
)

func (s reader) ollamaRoots() []string {
	if root := s.EnvPath("OLLAMA_MODELS", ""); root != "" {
		return []string{root}
	}
	return []string{"~/.ollama/models", s.ByOS("/usr/share/ollama/.ollama/models", "", "")}
}

// readOllama declares the models in Ollama's store, which need not be running.
func (s reader) readOllama() {
	seen := map[string]bool{}
	for _, at := range s.ollamaRoots() {
		for _, root := range s.Expand(at) {
			for _, manifests := range []string{"/manifests-v2/", "/manifests/"} {
				for _, file := range s.Glob(root.Path + manifests + "*/*/*/*") {
					if name := ollamaName(strings.TrimPrefix(file, root.Path+manifests)); !seen[name] {
						seen[name] = s.readOllamaModel(root.Path, file, name)
					}
				}
			}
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

// ollamaBlob is the file for a digest. A manifest is not trusted to name a path.
func ollamaBlob(root string, holder *doc.Node) string {
	hex, ok := strings.CutPrefix(holder.Get("digest").Text(), "sha256:")
	if !ok || len(hex) != 64 || strings.Trim(hex, "0123456789abcdefABCDEF") != "" {
		return ""
	}
	return root + "/blobs/sha256-" + hex
}

// quiet parses a file that Ambit can do without.
func (s reader) quiet(file string) *doc.Node {
	const largest = 1 << 20
	if data, err := s.ReadHead(file, largest); file != "" && err == nil {
		if document, err := doc.Parse(data, doc.JSON); err == nil {
			return document.Root
		}
	}
	return nil
}

func (s reader) readOllamaModel(root, file, name string) bool {
	manifest := s.quiet(file)
	for _, child := range manifest.Get("manifests").Items() {
		if child.Get("layers") == nil {
			child = s.quiet(ollamaBlob(root, child))
		}
		if child != nil && (manifest.Get("layers") == nil || s.Exists(ollamaBlob(root, child.Get("config")))) {
			manifest = child
		}
	}
	if manifest.GetFirst("layers", "config") == nil {
		s.Report(setup.Error, file, 1, `this is not a whole Ollama manifest; run "ollama pull" for the model again`)
		return false
	}
	config := s.quiet(ollamaBlob(root, manifest.Get("config")))
	var model setup.Model
	var template []byte
	for _, layer := range manifest.Get("layers").Items() {
		switch blob := ollamaBlob(root, layer); layer.Get("mediaType").Text() {
		case "application/vnd.ollama.image.model":
			if facts, ok := s.weightsFacts(blob); ok {
				model = facts
			}
		case "application/vnd.ollama.image.template":
			template, _ = s.ReadHead(blob, headerSize)
		}
	}
	if bytes.Contains(template, []byte(".Tools")) {
		model.CallsTools = new(true)
	}
	switch capabilities := config.Get("capabilities").Strings(); {
	case slices.Contains(capabilities, "embedding"):
		model.Role = catalog.Embedding
	case len(capabilities) > 0:
		model.Role, model.CallsTools = cmp.Or(model.Role, catalog.Chat), new(slices.Contains(capabilities, "tools"))
	case model.Role == "" && strings.Contains(config.Get("model_family").Text(), "bert"):
		model.Role = catalog.Embedding
	}
	if model.Provider = setup.LocalProvider; config.Get("remote_host").Text() != "" {
		model.Provider = "ollama-cloud"
	}
	s.Declare(setup.Declaration{Kind: node.Model, Name: name, Runtime: setup.Ollama, Scope: setup.User, File: file, Model: &model})
	return true
}
