package engine

import (
	"fmt"

	"ambit/core/setup"
	"ambit/readers/doc"
)

// checkSyntax reports whether a file can be read, and warns of what in it the
// runtime's own parser would refuse.
func (r *Reading) checkSyntax(src *Source) bool {
	if src.Root == nil {
		r.AddProblem(src.parsed.Problem)
		return false
	}
	isGivenList := src.Given && src.Root.Kind() == doc.List
	if src.Root.Kind() != doc.Object && !isGivenList {
		r.Report(setup.Unreadable, src.Path, src.Root.Line(),
			"this is not an agent's config: its top level should be an object of keys and values")
		return false
	}
	for _, liberty := range src.parsed.Document.Liberties {
		mistake := Mistake{
			Code:    setup.FileRejected,
			Source:  src,
			Line:    liberty.Line,
			Message: r.objectionTo(src, liberty),
		}
		mistake.VoidsFile = liberty.Kind != doc.RepeatedKey || src.parsed.Document.Syntax != doc.JSON
		if liberty.Kind == doc.TrailingComma {
			mistake.Repair = &setup.Repair{
				Title:                 "Remove each comma before a closing bracket",
				RemovesTrailingCommas: true,
			}
		}
		if mistake.Message != "" {
			r.AddMistake(mistake)
		}
	}
	return true
}

// objectionTo says why the runtime would not take something that Ambit's parser does, or returns "".
func (r *Reading) objectionTo(src *Source, liberty doc.Liberty) string {
	isKnown := r.ID != setup.UnknownRuntime
	switch {
	case liberty.Kind == doc.RepeatedKey && src.parsed.Document.Syntax == doc.JSON:
		return fmt.Sprintf("%q is written twice, and only this last one counts; rename or remove one", liberty.Key)
	case liberty.Kind == doc.RepeatedKey:
		return fmt.Sprintf("%q is written twice, so %s rejects the file; rename or remove one", liberty.Key, r.Name)
	case liberty.Kind == doc.Comment && isKnown && src.Grammar < Comments:
		return r.Name + " reads this file as strict JSON and rejects a comment; remove it"
	case liberty.Kind == doc.TrailingComma && isKnown && src.Grammar < CommentsAndCommas:
		return r.Name + " rejects a comma before a closing bracket; remove it"
	case liberty.Kind == doc.Typography && !src.Pasted:
		return r.Name + " cannot read curly quotes or no-break spaces; retype them as plain ones"
	case liberty.Kind == doc.TabIndent:
		return r.Name + " rejects YAML that is indented with tabs; use spaces"
	case liberty.Kind == doc.Fragment && !src.Given:
		return r.Name + " cannot read a fragment or a Markdown fence; keep only the config, inside one pair of braces"
	}
	return ""
}
