package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"ambit/core/words"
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
		w.writeMarked(node, 2, style, term.Bold)
	case *ast.Emphasis:
		w.writeMarked(node, 1, style, term.Italic)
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

// writeMarked writes text between marks in an added style. The marks stay where they are likelier to be
// code, as in __init__.py and 2*3*4.
func (w *inlineWriter) writeMarked(node ast.Node, markLength int, style, added term.Style) {
	start := max(0, node.Pos())
	marks := string(w.source[start:min(len(w.source), start+markLength)])
	followsWord := start > 0 && words.IsAlphanumericWith(string(w.source[start-1]), "")
	if marks != "__" && !followsWord {
		w.writeChildren(node, style.And(added))
		return
	}
	w.add(marks, style)
	w.writeChildren(node, style)
	w.add(marks, style)
}

// writeLink always shows the address, so that a link's text cannot hide where it leads.
func (w *inlineWriter) writeLink(link ast.Node, address string, style term.Style) {
	w.writeChildren(link, style)
	w.add(" ("+address+")", term.Dim)
}
