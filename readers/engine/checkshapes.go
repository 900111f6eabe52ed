package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
)

// This file finds the values that a runtime rejects, and the fields that it ignores.

// misfit is a value that does not have its Shape.
type misfit struct {
	Shape
	value *doc.Node
	// name is the value's own key, or that of the list that it is in.
	name   string
	isItem bool
}

func misfitsIn(root *doc.Node, shapes []Shape) []misfit {
	var misfits []misfit
	for _, shape := range shapes {
		misfits = append(misfits, misfit{Shape: shape, value: root}.findAlong(strings.Split(shape.Path, "."))...)
	}
	return misfits
}

// findAlong follows the rest of a shape's path from m's value.
func (m misfit) findAlong(path []string) []misfit {
	if m.value.Kind() == doc.Null {
		return nil
	}
	if len(path) == 0 {
		if m.value.Kind() == m.Kind && (m.OneOf == "" || words.InList(m.OneOf, m.value.Text())) {
			return nil
		}
		return []misfit{m}
	}
	if path[0] != "*" {
		return misfit{Shape: m.Shape, value: m.value.Get(path[0]), name: path[0]}.findAlong(path[1:])
	}
	var misfits []misfit
	for _, member := range m.value.Members() {
		misfits = append(misfits, misfit{Shape: m.Shape, value: member.Value, name: member.Key}.findAlong(path[1:])...)
	}
	for _, item := range m.value.Items() {
		inList := misfit{Shape: m.Shape, value: item, name: m.name, isItem: true}
		misfits = append(misfits, inList.findAlong(path[1:])...)
	}
	return misfits
}

// describe says what is wrong with the value, and then the fix.
func (m misfit) describe() string {
	subject := strconv.Quote(m.name)
	if m.isItem {
		subject = "an item of " + subject
	}
	if m.OneOf != "" {
		choices := strings.Fields(m.OneOf)
		for i, choice := range choices {
			choices[i] = strconv.Quote(choice)
		}
		return subject + " has a value that it does not take; write " + words.List(choices, "or")
	}
	nouns := map[doc.Kind]string{
		doc.Bool:   "true or false",
		doc.Number: "a number",
		doc.String: "a text",
		doc.List:   "a list",
		doc.Object: "a table",
	}
	fix := "write it as " + nouns[m.Kind]
	switch {
	case m.corrected() == nil:
	case m.Kind == doc.String:
		fix = "put it in quotes"
	default:
		fix = "take its quotes away"
	}
	return fmt.Sprintf("%s is %s, and not %s; %s", subject, nouns[m.value.Kind()], nouns[m.Kind], fix)
}

// corrected returns the value with quotes added or taken away, or nil if that does not make it fit.
func (m misfit) corrected() *doc.Node {
	if m.OneOf != "" || !m.value.IsScalar() {
		return nil
	}
	if m.Kind == doc.String {
		return doc.NodeOf(m.value.Text())
	}
	if unquoted := doc.ParseValue(m.value.Text()); unquoted.IsScalar() && unquoted.Kind() == m.Kind {
		return unquoted
	}
	return nil
}

func (m misfit) withRepair(mistake Mistake) Mistake {
	corrected := m.corrected()
	if corrected == nil {
		return mistake
	}
	edit := setup.ValueEdit{JSON: secret.Hide(corrected.JSON("", ""))}
	return mistake.WithEdits(fmt.Sprintf("Correct the quotes of %q", m.name), m.value, edit)
}

// checkEntryShapes reports the values of an entry that the runtime rejects, and turns off a server that it skips.
func (r *Reading) checkEntryShapes(server *Server) {
	onBadEntry := r.Strictness.OnBadEntry
	if server.Off != "" && onBadEntry == SkipsServer {
		return
	}
	for _, wrong := range misfitsIn(server.Entry, r.Strictness.EntryShapes) {
		code := setup.ValueRejected
		outcome := "skips " + server.quotedName() + ", because"
		switch onBadEntry {
		case SkipsServer:
			server.Off = r.Name + " rejects a value in its entry"
		case SkipsAllServers:
			outcome = "starts none of its servers, because in " + server.quotedName() + ","
		case DoesNotStart:
			code = setup.WontStart
			outcome = "does not start, because in " + server.quotedName() + ","
		}
		mistake := r.MistakeOf(code, server, wrong.value, "%s %s %s", r.Name, outcome, wrong.describe())
		mistake.VoidsFile = onBadEntry == SkipsAllServers
		r.AddMistake(wrong.withRepair(mistake))
	}
}

// checksShapeOf reports whether checkEntryShapes judges a field, so that no other check need.
func (r *Reading) checksShapeOf(field string) bool {
	return slices.ContainsFunc(r.Strictness.EntryShapes, func(shape Shape) bool { return shape.Path == field })
}

func (r *Reading) checkSettingShapes(src *Source) {
	for _, wrong := range misfitsIn(src.Root, r.Strictness.SettingShapes) {
		r.AddMistake(wrong.withRepair(Mistake{
			Code:    setup.WontStart,
			Source:  src,
			Line:    wrong.value.Line(),
			Message: r.Name + " does not start, because " + wrong.describe(),
		}))
	}
}

// checkForeignFields reports the fields that were copied from another runtime's config, and that this one drops.
func (r *Reading) checkForeignFields(server *Server) {
	for _, field := range server.Entry.Members() {
		own := r.Strictness.ForeignFields[field.Key]
		if own == "" || field.Value.IsEmpty() {
			continue
		}
		mistake := r.MistakeOf(setup.KeyIgnored, server, field.Value,
			"%s ignores %q of %q; it reads %q", r.Name, field.Key, server.Name, own)
		// A time is in another unit under another name, so only a table or a list is sure to mean the same.
		if !field.Value.IsScalar() && server.Entry.Get(own) == nil {
			mistake = mistake.WithEdits(fmt.Sprintf("Rename %q to %q", field.Key, own), field.Value, RenameTo(own))
		}
		r.AddMistake(mistake)
	}
}
