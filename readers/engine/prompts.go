package engine

import (
	"path"
	"strings"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
)

// Prompt is a skill, a command or an agent that a runtime offers to the model or to the person.
type Prompt struct {
	*setup.Declaration
	// Fields are its header, or its entry in a config.
	Fields *doc.Node
	// Body is the start of its text.
	Body string
}

// Description returns the description in its header, on one line.
func (p Prompt) Description() string {
	return words.OneLine(p.Fields.Get("description").Text())
}

// FolderName returns the name of a skill's folder, and otherwise the declared name.
func FolderName(d *setup.Declaration) string {
	if d.Kind == node.Skill {
		return path.Base(path.Dir(d.File))
	}
	return d.Name
}

// promptKey tells an agent from all others of its runtime.
type promptKey struct{ file, name string }

// ReadPromptsOf reads one runtime alone, installed or not. It returns its settings, and each skill,
// command and agent that is on and that it has a tool for. The Reading is nil for an unknown runtime.
func (e *Engine) ReadPromptsOf(id setup.RuntimeID) (*Reading, []Prompt) {
	table := e.tableOf(id)
	if table == nil {
		return nil, nil
	}
	reading := e.newReading(table)
	reading.agentSettings = map[promptKey]*doc.Node{}
	reading.openFiles()
	if reading.InstalledAt() != nil {
		reading.readFiles()
		reading.declareModels(reading.InstalledAt())
		reading.markUnusedDeclarations()
	} else {
		reading.ReadFolders(reading.Folders, &Source{})
	}
	var prompts []Prompt
	for i := range e.Found.Declarations {
		d := &e.Found.Declarations[i]
		if !d.Enabled() || d.UnusedReason != "" {
			continue
		}
		switch d.Kind {
		case node.Agent:
			prompts = append(prompts, Prompt{Declaration: d, Fields: reading.agentSettings[promptKey{d.File, d.Name}]})
		case node.Skill, node.Command:
			prompts = append(prompts, reading.readPromptFile(d))
		}
	}
	return reading, prompts
}

func (r *Reading) readPromptFile(d *setup.Declaration) Prompt {
	if !strings.HasSuffix(d.File, ".md") {
		settings, _ := r.LoadRelated(d.File)
		return Prompt{Declaration: d, Fields: settings}
	}
	head, _ := r.ReadHead(d.File, frontMatterSize) // a file that cannot be read has been reported, and has no header
	parsed := doc.ParseFrontMatter(head)
	return Prompt{Declaration: d, Fields: parsed.Fields, Body: parsed.Body}
}

// MainModel returns the model that the runtime's files choose for a session, and its window if they give it.
func (r *Reading) MainModel() (name string, window int) {
	for _, d := range r.Found.Declarations {
		if d.Kind == node.Model && d.Enabled() && !d.Model.Implied && d.Model.UsedFor == MainJob {
			return d.Name, d.Model.ContextWindow
		}
	}
	return "", 0
}
