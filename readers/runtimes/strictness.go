package runtimes

import (
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// This file has the parts of an engine.Strictness that several runtimes share.

// leavesPaths is the Strictness of a runtime that is known only to start its servers with no shell.
func leavesPaths() engine.Strictness { return engine.Strictness{LeavesPaths: true} }

// textEntryShapes are those of a runtime that takes only strings as arguments, variables and headers.
func textEntryShapes() []engine.Shape {
	return append(engine.Strings("args.*", "env.*", "headers.*"), engine.Shape{Path: "args", Kind: doc.List})
}

// usualForeignFields are the ForeignFields of a runtime that reads "env" and "headers".
func usualForeignFields() map[string]string {
	return map[string]string{
		"environment":  "env",
		"envs":         "env",
		"http_headers": "headers",
		"header":       "headers",
		"arguments":    "args",
		"arg":          "args",
	}
}

func withField(foreignFields map[string]string, foreign, own string) map[string]string {
	foreignFields[foreign] = own
	return foreignFields
}

func needsNameAndDescription() engine.PromptRules {
	return engine.PromptRules{NeedsHeader: true, Fields: []string{"name", "description"}}
}
