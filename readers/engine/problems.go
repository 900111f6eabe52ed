package engine

import (
	"fmt"
	"slices"
	"strconv"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// This file reports problems. The files whose names start with "check" look for them.

// Mistake is a problem in one of the runtime's files, on its way to being reported.
type Mistake struct {
	Code   setup.ProblemCode
	Source *Source
	Line   int
	// Entry is the kind and the name of what the mistake is about, if it is about an entry.
	Entry node.ID
	// Message ends with the fix.
	Message string
	// VoidsFile is set if the runtime loads no server from the file until the mistake is corrected.
	VoidsFile bool
	// Repair is nil unless the mistake has one right answer.
	Repair *setup.Repair
}

// AddMistake reports what the runtime would reject or ignore. A borrowed file is
// judged by its owner alone, so that one mistake is reported once.
func (r *Reading) AddMistake(mistake Mistake) {
	src := mistake.Source
	if src.Off != "" || r.isOwnedElsewhere(src) {
		return
	}
	problem := setup.NewProblem(mistake.Code, src.Path, max(mistake.Line, 1), secret.MaskKeys(mistake.Message))
	problem.Runtime = r.ID
	problem.VoidsFile = mistake.VoidsFile
	problem.Entry = node.ID(secret.MaskKeys(string(mistake.Entry)))
	if mistake.Repair != nil && r.mayRepair(src) {
		mistake.Repair.Runtime = r.ID
		mistake.Repair.Title = secret.MaskKeys(mistake.Repair.Title)
		problem = problem.WithRepair(mistake.Repair)
	}
	r.AddProblem(problem)
}

// isOwnedElsewhere reports whether another runtime owns a file, or has borrowed it first.
func (r *Reading) isOwnedElsewhere(src *Source) bool {
	if r.isBorrowedFromOwner(src) {
		return true
	}
	return src.Borrowed && slices.ContainsFunc(r.Found.Runtimes, func(other setup.Runtime) bool {
		return slices.Contains(other.Files, src.Path)
	})
}

func (r *Reading) isBorrowedFromOwner(src *Source) bool {
	return src.Borrowed && r.ownedFiles[src.Path]
}

// mayRepair reports whether a file is the person's to change, and one that package edit takes.
func (r *Reading) mayRepair(src *Source) bool {
	isWritable := r.RepairsGiven || r.Discovering && !r.isReadOnly(src.Path)
	isEditable := src.parsed != nil && src.parsed.Document != nil && src.parsed.Document.IsEditable()
	return isWritable && isEditable && !src.Borrowed && isUsersOwn(src)
}

// Warn is AddMistake for a mistake that is about no entry, and has no repair.
func (r *Reading) Warn(code setup.ProblemCode, src *Source, line int, format string, args ...any) {
	r.AddMistake(Mistake{Code: code, Source: src, Line: line, Message: fmt.Sprintf(format, args...)})
}

// WarnOf is AddMistake for a mistake in a server's entry. field is the value that is wrong, or nil for the whole entry.
func (r *Reading) WarnOf(code setup.ProblemCode, server *Server, field *doc.Node, format string, args ...any) {
	r.AddMistake(r.MistakeOf(code, server, field, format, args...))
}

// MistakeOf returns the mistake that WarnOf reports, for a caller that adds a repair.
func (r *Reading) MistakeOf(
	code setup.ProblemCode, server *Server, field *doc.Node, format string, args ...any,
) Mistake {
	mistake := Mistake{
		Code:    code,
		Source:  server.Source,
		Line:    server.Line,
		Entry:   node.Server.ID(server.Name),
		Message: fmt.Sprintf(format, args...),
	}
	if field.Line() == 0 {
		return mistake
	}
	if server.mergedWith == nil {
		mistake.Line = field.Line()
		return mistake
	}
	// The field of a merged entry may be in any of the runtime's files.
	for _, src := range r.Sources {
		if src.Parsed().PathOf(field) != nil {
			mistake.Source = src
			mistake.Line = field.Line()
		}
	}
	return mistake
}

// WithEdits returns the mistake with a repair. The paths of edits start at the value base. If base
// is not in the mistake's file as it is, as for an entry that is merged from two, there is no repair.
func (m Mistake) WithEdits(title string, base *doc.Node, edits ...setup.ValueEdit) Mistake {
	basePath := m.Source.Parsed().PathOf(base)
	if basePath == nil || len(edits) == 0 {
		return m
	}
	m.Repair = &setup.Repair{Title: title}
	for _, edit := range edits {
		edit.Path = slices.Concat(basePath, edit.Path)
		edit.OldJSON = secret.Hide(m.Source.Parsed().At(edit.Path...).JSON("", ""))
		m.Repair.Edits = append(m.Repair.Edits, edit)
	}
	return m
}

// SetTo returns the edit that puts a value at a path. value is what doc.NodeOf takes.
func SetTo(value any, path ...string) setup.ValueEdit {
	return setup.ValueEdit{Path: path, JSON: secret.Hide(doc.NodeOf(value).JSON("", ""))}
}

// RenameTo returns the edit that renames the key at a path.
func RenameTo(key string, path ...string) setup.ValueEdit {
	return setup.ValueEdit{Path: path, NewKey: key}
}

// quotedName is a server's name in a message.
func (s *Server) quotedName() string { return strconv.Quote(s.Name) }

// IsThorough reports whether the reading looks for the mistakes that do not change the map.
func (r *Reading) IsThorough() bool { return !r.serversOnly && !r.SkipsPermissions }

// checkEntry looks for the mistakes in a server's entry that do not change the map.
func (r *Reading) checkEntry(server *Server, isMeantToRun bool) {
	r.checkKeysInEntry(server)
	// A plugin's entry is not the person's to correct.
	if !isMeantToRun || server.Source.PluginDir != "" {
		return
	}
	r.checkForeignFields(server)
	r.checkPlaceholders(server)
	r.checkTildes(server)
	r.checkExpressions(server)
	r.checkArguments(server)
	r.checkPaths(server)
}

// entryValue is a value of an entry that reaches the server.
type entryValue struct {
	*doc.Node
	// name is that of the variable or header, or the flag before an argument.
	name string
	// label names the value in a message, as in: the variable TOKEN.
	label      string
	isArgument bool
}

// valuesOf returns the words of an entry's command, its URL, its variables and its headers.
func valuesOf(entry *doc.Node) []entryValue {
	fields := FieldsOf(entry)
	var values []entryValue
	previous := ""
	for i, word := range commandWordsOf(fields) {
		value := entryValue{Node: word, label: "an argument", isArgument: true}
		if i == 0 {
			value.label = "the command"
		}
		if isFlag(previous) {
			value.name = previous
		}
		values = append(values, value)
		previous = word.Text()
	}
	if fields.URL.IsScalar() {
		values = append(values, entryValue{Node: fields.URL, label: "the URL"})
	}
	for _, variable := range fields.Env.Members() {
		values = append(values, entryValue{Node: variable.Value, name: variable.Key, label: variable.Key})
	}
	for _, header := range fields.Headers.Members() {
		values = append(values, entryValue{Node: header.Value, name: header.Key, label: "the header " + header.Key})
	}
	return values
}

func commandWordsOf(fields EntryFields) []*doc.Node {
	all := slices.Concat([]*doc.Node{fields.Command}, fields.Command.Items(), fields.Args.Items())
	return slices.DeleteFunc(all, func(word *doc.Node) bool { return !word.IsScalar() })
}
