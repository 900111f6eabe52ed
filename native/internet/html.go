package internet

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"ambit/core/words"
)

// pageText returns what a reader would see of a page, a line for each block, with the address after each link.
func pageText(document *html.Node, base *url.URL) string {
	writer := textWriter{base: base}
	writer.write(document)
	writer.endLine()
	return strings.Join(writer.lines, "\n")
}

type textWriter struct {
	base  *url.URL
	lines []string
	// line is the block that has not ended yet.
	line strings.Builder
}

const (
	unseenElements = "script style noscript template svg iframe nav footer"
	blockElements  = `title p div br li tr dt dd h1 h2 h3 h4 h5 h6 section article header main aside blockquote
		ul ol table figure form hr`
)

func (w *textWriter) write(node *html.Node) {
	switch {
	case node.Type == html.TextNode:
		w.line.WriteString(node.Data)
	case node.Type == html.CommentNode, words.InList(unseenElements, node.Data):
	case node.Data == "pre":
		w.endLine()
		w.lines = append(w.lines, "```", strings.Trim(innerText(node), "\n"), "```")
	case words.InList(blockElements, node.Data):
		w.endLine()
		w.writeChildren(node)
		w.endLine()
	default:
		w.writeChildren(node)
		w.line.WriteString(w.suffixOf(node))
	}
}

func (w *textWriter) writeChildren(node *html.Node) {
	for child := range node.ChildNodes() {
		w.write(child)
	}
}

// suffixOf returns what follows the text of a link or of a table's cell.
func (w *textWriter) suffixOf(node *html.Node) string {
	if node.Data == "td" || node.Data == "th" {
		return " | "
	}
	href := attribute(node, "href")
	target, err := w.base.Parse(href)
	if node.Data != "a" || href == "" || href[0] == '#' || err != nil || !strings.HasPrefix(target.Scheme, "http") {
		return ""
	}
	return " (" + target.String() + ")"
}

func (w *textWriter) endLine() {
	if line := words.OneLine(w.line.String()); line != "" {
		w.lines = append(w.lines, line)
	}
	w.line.Reset()
}

func innerText(node *html.Node) string {
	var text strings.Builder
	for descendant := range node.Descendants() {
		if descendant.Type == html.TextNode {
			text.WriteString(descendant.Data)
		}
	}
	return text.String()
}

func attribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func hasClass(node *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(node, "class")), class)
}
