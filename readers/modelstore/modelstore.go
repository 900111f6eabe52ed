// Package modelstore finds the models that Ollama and LM Studio keep on disk.
// Neither program needs to be running.
package modelstore

import (
	"ambit/core/setup"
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
		{ID: setup.LMStudio, Name: "LM Studio", Dirs: []string{r.lmStudioModels()}},
	}
}

// Discover declares the models in every store.
func Discover(s *scan.Scan) {
	r := reader{s}
	r.readOllama()
	r.readLMStudio()
}

type reader struct{ *scan.Scan }

// headerSize is how much is read of a file of which only the start matters.
const headerSize = 16 << 10
