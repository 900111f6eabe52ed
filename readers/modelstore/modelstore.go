// Package modelstore finds the models that Ollama and LM Studio keep on disk.
// Neither program needs to be running.
package modelstore

import (
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// Store is a program that keeps models, and the folders that it keeps them in.
type Store struct {
	ID   setup.RuntimeID
	Name string
	Dirs []string
}

// Stores lists where Discover looks.
func Stores(s *scan.Scan) []Store {
	r := reader{s}
	return []Store{
		{ID: setup.Ollama, Name: "Ollama", Dirs: r.ollamaRoots()},
		{ID: setup.LMStudio, Name: "LM Studio", Dirs: []string{r.lmStudioRoot()}},
	}
}

// Discover declares the models in every store.
func Discover(s *scan.Scan) {
	r := reader{s}
	r.readOllama()
	r.readLMStudio()
}

// reader reads the stores, and declares their models to the Scan.
type reader struct{ *scan.Scan }

const (
	// headerSize is how much is read of a file of which only the start matters.
	headerSize = 16 << 10
	// maxJSONSize is how much is read of a manifest or a settings file.
	maxJSONSize = 1 << 20
)

// optionalJSON parses a file that Ambit can do without. For a missing or broken one it returns nil and reports nothing.
func (r reader) optionalJSON(file string) *doc.Node {
	if file == "" {
		return nil
	}
	data, err := r.ReadHead(file, maxJSONSize)
	if err != nil {
		return nil
	}
	document, parseErr := doc.Parse(data, doc.JSON)
	if parseErr != nil {
		return nil
	}
	return document.Root
}

func (r reader) declareModel(store setup.RuntimeID, name, file string, model setup.Model) {
	r.Declare(setup.Declaration{
		Kind:    node.Model,
		Name:    name,
		Runtime: store,
		Scope:   setup.User,
		File:    file,
		Model:   &model,
	})
}
