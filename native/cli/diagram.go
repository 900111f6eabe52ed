package cli

import (
	"fmt"
	"strings"
	"unicode"

	"ambit/core/api"
	"ambit/core/graph"
	"ambit/core/node"
	"ambit/core/words"
	"ambit/native/term"
)

// diagram walks the graph for a drawing, which leaves actions out. Nodes go by
// number, so that a name is only ever a label.
func (p *page) diagram(g api.Graph, drawNode func(key, label string, n api.Node) string, drawEdge func(from, to string, kind api.EdgeKind) string) {
	keys := map[node.ID]string{}
	for i, n := range g.Nodes {
		label := string(n.ID)
		if n.Kind == node.Capability {
			label = words.Printable(n.Name)
		}
		if n.Kind != node.Action {
			keys[n.ID] = fmt.Sprintf("n%d", i)
			p.CodeBlock(2, drawNode(keys[n.ID], label, n), term.Plain)
		}
	}
	for _, edge := range g.Edges {
		if keys[edge.From] != "" && keys[edge.To] != "" {
			p.CodeBlock(2, drawEdge(keys[edge.From], keys[edge.To], edge.Kind), term.Plain)
		}
	}
}

func (p *page) dot(g api.Graph) {
	styles := map[graph.State]string{graph.Reached: "filled", graph.Next: "bold", graph.Blocked: "dashed"}
	p.CodeBlock(0, "digraph ambit {\n  rankdir=LR", term.Plain)
	p.diagram(g, func(key, label string, n api.Node) string {
		shape := "ellipse"
		if n.Kind == node.Capability {
			shape = "box"
		}
		return fmt.Sprintf(`%s [label="%s", shape=%s, style=%s]`, key, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(label), shape, styles[n.State])
	}, func(from, to string, kind api.EdgeKind) string {
		if kind == api.Optional {
			return from + " -> " + to + " [style=dotted]"
		}
		return from + " -> " + to
	})
	p.CodeBlock(0, "}", term.Plain)
}

func (p *page) mermaid(g api.Graph) {
	p.CodeBlock(0, "flowchart LR", term.Plain)
	p.CodeBlock(2, "classDef reached stroke-width:1px\nclassDef next fill:none,stroke-width:3px\nclassDef blocked fill:none,stroke-dasharray:4", term.Plain)
	p.diagram(g, func(key, label string, n api.Node) string {
		var escaped strings.Builder
		for _, r := range label {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -_.:/@", r) {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, "#%d;", r)
			}
		}
		if n.Kind == node.Capability {
			return fmt.Sprintf(`%s["%s"]:::%s`, key, escaped.String(), n.State)
		}
		return fmt.Sprintf(`%s(["%s"]):::%s`, key, escaped.String(), n.State)
	}, func(from, to string, kind api.EdgeKind) string {
		if kind == api.Optional {
			return from + " -.-> " + to
		}
		return from + " --> " + to
	})
}
