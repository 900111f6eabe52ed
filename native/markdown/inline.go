package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"ambit/native/term"
)

// inlineWriter collects the text of one block. It keeps the block's line breaks, as a reader of a chat expects.
type inlineWriter struct {
	source []byte
	lines  []term.Text
}

func (r renderer) inlineLines(block ast.Node, style term.Style) []term.Text {
	writer := inlineWriter{source: r.source, lines: []term.Text{nil}}
	writer.writeChildren(block, style)
	return writer.lines
}

func (w *inlineWriter) add(text string, style term.Style) {
	last := len(w.lines) - 1
	w.lines[last] = append(w.lines[last], style.Of(strings.NewReplacer("\n", " ", "\t", " ").Replace(text))...)
}

func (w *inlineWriter) writeChildren(parent ast.Node, style term.Style) {
	for child := range parent.Children() {
		w.write(child, style)
	}
}

func (w *inlineWriter) write(node ast.Node, style term.Style) {
	switch node := node.(type) {
	case *ast.Text:
		w.add(node.Value.Value(w.source), style)
		if node.SoftLineBreak() || node.HardLineBreak() {
			w.lines = append(w.lines, nil)
		}
	case *ast.CodeSpan:
		w.add(node.Value.Value(w.source), style.And(term.Cyan))
	case *ast.Strong:
		w.writeChildren(node, style.And(term.Bold))
	case *ast.Emphasis:
		w.writeChildren(node, style.And(term.Italic))
	case *ast.Link:
		w.writeLink(node, node.Destination.Value(w.source), style)
	case *ast.Image:
		w.writeLink(node, node.Destination.Value(w.source), style)
	case *ast.AutoLink:
		w.add(node.Label.Value(w.source), style)
	case *ast.RawHTML:
		// In a reply about code, "List<T>" is far likelier than a tag.
		w.add(node.Value.Value(w.source), style)
	default:
		w.writeChildren(node, style)
	}
}

// writeLink always shows the address, so that a link's text cannot hide where it leads.
func (w *inlineWriter) writeLink(link ast.Node, address string, style term.Style) {
	w.writeChildren(link, style)
	w.add(" ("+address+")", term.Dim)
}
