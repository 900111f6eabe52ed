package setup

// The programs that keep models on disk. They stand in a declaration where a runtime would.
const (
	Ollama   RuntimeID = "ollama"
	LMStudio RuntimeID = "lmstudio"
)

// IsModelStore reports whether id is a program that keeps models on disk, and not an agent.
func (id RuntimeID) IsModelStore() bool { return id == Ollama || id == LMStudio }
