// Package markdown lays a model's Markdown out for a terminal. Every piece of it
// becomes a term.Text, so that no control character passes, not even as an HTML entity.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extensionast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"ambit/native/term"
)

// Write writes Markdown to a page.
func Write(p *term.Page, text string) {
	r := renderer{source: []byte(escapePipesInCells(strings.ReplaceAll(text, "\r", "")))}
	document := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse(r.source)
	for _, line := range r.children(document, p.Width, true) {
		p.Line(line)
	}
}

// CutSettled splits Markdown that is still arriving. settled has the blocks that no later text can change.
func CutSettled(text string) (settled, rest string) {
	fence := ""
	offset := 0
	cut := 0
	followsBlank := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		isIndented := line[0] == ' ' || line[0] == '\t'
		if fence == "" && followsBlank && trimmed != "" && !isIndented {
			cut = offset
		}
		fence = fenceAfter(fence, trimmed)
		followsBlank = trimmed == ""
		offset += len(line)
	}
	return text[:cut], text[cut:]
}

// fenceAfter returns the fence of the code block that is open after a line, or "". open is the one before the line.
func fenceAfter(open, line string) string {
	fence := line[:len(line)-len(strings.TrimLeft(line, "`~"))]
	switch {
	case open == "" && len(fence) >= 3 && !strings.Contains(line[len(fence):], "`"):
		return fence
	case open != "" && fence == line && strings.HasPrefix(fence, open):
		return ""
	}
	return open
}

type renderer struct {
	source []byte
}

// children returns the lines of a node's blocks, with a blank line between them if isLoose is set.
func (r renderer) children(parent ast.Node, width int, isLoose bool) []term.Text {
	var lines []term.Text
	for child := range parent.Children() {
		block := r.block(child, width)
		if isLoose && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}

func (r renderer) block(node ast.Node, width int) []term.Text {
	switch node := node.(type) {
	case *ast.Heading:
		return wrapAll(r.inlineLines(node, term.Bold), width)
	case *ast.CodeBlock:
		return indented(verbatim(node.Value.Str(r.source), term.Cyan), spaces(2), spaces(2))
	case *ast.HTMLBlock:
		return verbatim(node.Value.Str(r.source), term.Plain)
	case *ast.Blockquote:
		bar := term.Dim.Of("│ ")
		return indented(r.children(node, width-bar.Width(), true), bar, bar)
	case *ast.List:
		return r.list(node, width)
	case *ast.ThematicBreak:
		return []term.Text{term.Dim.Of("───")}
	case *ast.LinkReferenceDefinition:
		return wrapAll([]term.Text{term.Dim.Of(node.Destination.Value(r.source))}, width)
	case *extensionast.Table:
		return r.table(node, width)
	}
	return wrapAll(r.inlineLines(node, term.Plain), width)
}

func (r renderer) list(list *ast.List, width int) []term.Text {
	var lines []term.Text
	number := list.Start
	for item := range list.Children() {
		bullet := term.Dim.Of("- ")
		if list.IsOrdered() {
			bullet = term.Dim.Of(fmt.Sprint(number, ". "))
		}
		number++
		if !list.IsTight && len(lines) > 0 {
			lines = append(lines, nil)
		}
		body := r.children(item, width-bullet.Width(), !list.IsTight)
		if len(body) == 0 {
			body = []term.Text{nil}
		}
		lines = append(lines, indented(body, bullet, spaces(bullet.Width()))...)
	}
	return lines
}

func verbatim(code string, style term.Style) []term.Text {
	var lines []term.Text
	for line := range strings.Lines(code) {
		lines = append(lines, style.Of(term.ExpandTabs(strings.TrimSuffix(line, "\n"))))
	}
	return lines
}

func wrapAll(lines []term.Text, width int) []term.Text {
	var wrapped []term.Text
	for _, line := range lines {
		wrapped = append(wrapped, line.Wrap(width)...)
	}
	return wrapped
}

// indented puts first before the first of lines, and rest before each of the others that is not blank.
func indented(lines []term.Text, first, rest term.Text) []term.Text {
	for i, line := range lines {
		switch {
		case i == 0:
			lines[i] = slices.Concat(first, line)
		case len(line) > 0:
			lines[i] = slices.Concat(rest, line)
		}
	}
	return lines
}

func spaces(count int) term.Text { return term.Plain.Of(strings.Repeat(" ", max(0, count))) }
