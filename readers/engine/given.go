package engine

import (
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// Given is a config that the person named or pasted, parsed.
type Given struct {
	// Name is what the findings call the file.
	Name   string
	Pasted bool
	File   *scan.File
	// Runtime, if set, is whose file it is.
	Runtime setup.RuntimeID
	// Likely is whose it is, unless its path or its own keys say otherwise.
	Likely setup.RuntimeID
	// Guesses is set if the caller shows a guess as one, and lets the person correct it.
	// A file such as mcp.json is then taken for that of the first runtime that has one of that name.
	Guesses bool
}

// ReadGiven reads configs, and looks for no other file. It notes in the findings what each was read as.
func (e *Engine) ReadGiven(configs []Given) {
	var known []*Reading
	for _, table := range e.tables {
		known = append(known, e.newReading(table))
	}
	unknown := e.newReading(&Table{
		ID:      setup.UnknownRuntime,
		Name:    "the runtime",
		Servers: ServerSyntax{Key: []string{"mcpServers"}, SplitsCommand: true},
	})
	for _, config := range configs {
		e.Found.Given = append(e.Found.Given, e.assignGiven(config, known, unknown))
	}
	for _, reading := range append(known, unknown) {
		if len(reading.Sources) > 0 {
			reading.read()
		}
	}
}

// assignGiven adds a config to the files of its runtime, and returns what it is read as.
func (e *Engine) assignGiven(config Given, known []*Reading, unknown *Reading) setup.GivenFile {
	var found owner
	switch reading := ownerOfText(config, known); {
	case reading != nil:
		// The runtime's own code reads the text. For the rest of the engine, it is an empty config.
		data := config.File.Data
		config.File = e.Parse(config.Name+".json", []byte("{}"))
		config.File.Data = data
		found = owner{reading: reading, file: File{Role: SettingsOnly}, basis: setup.OwnerByContent}
	case config.File.Document == nil:
		// A file that cannot be read shows no runtime to be there.
		e.AddProblem(config.File.Problem)
		return setup.GivenFile{Name: config.Name, Use: setup.NotRead}
	default:
		found = e.ownerOf(config, known)
	}
	if found.reading == nil {
		unknown.addGiven(config, File{})
		return setup.GivenFile{Name: config.Name, Use: setup.AsConfig}
	}
	found.reading.addGiven(config, found.file)
	return setup.GivenFile{
		Name:         config.Name,
		Use:          setup.AsConfig,
		Runtime:      found.reading.ID,
		Basis:        found.basis,
		TakesServers: found.takesServers(config),
	}
}

func ownerOfText(config Given, candidates []*Reading) *Reading {
	for _, reading := range candidates {
		if reading.OwnsText != nil && reading.OwnsText(string(doc.Decode(config.File.Data))) {
			return reading
		}
	}
	return nil
}

func (r *Reading) addGiven(config Given, file File) {
	file.Borrowed = false
	file.When = nil
	place := scan.Place{Path: config.Name, Scope: setup.User}
	if scan.IsInProject(file.Pattern) {
		place.Scope = setup.Project
	}
	if src := r.addSource(file, place, config.File); src != nil {
		src.Given = true
		src.Pasted = config.Pasted
	}
}
