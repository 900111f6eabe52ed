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

// diagramNode is a node of a drawing. Its key is made of its number, so that a name
// from a config appears only as an escaped label.
type diagramNode struct {
	key          string
	label        string
	state        graph.State
	isCapability bool
}

// diagramEdge joins two nodes of a drawing by their keys.
type diagramEdge struct {
	from       string
	to         string
	isOptional bool
}

// diagramOf returns the nodes and edges to draw. Actions are left out.
func diagramOf(answer api.Graph) ([]diagramNode, []diagramEdge) {
	var nodes []diagramNode
	keys := map[node.ID]string{}
	for i, shown := range answer.Nodes {
		if shown.Kind == node.Action {
			continue
		}
		drawn := diagramNode{
			key:          fmt.Sprintf("n%d", i),
			label:        string(shown.ID),
			state:        shown.State,
			isCapability: shown.Kind == node.Capability,
		}
		if drawn.isCapability {
			drawn.label = words.Printable(shown.Name)
		}
		keys[shown.ID] = drawn.key
		nodes = append(nodes, drawn)
	}
	var edges []diagramEdge
	for _, edge := range answer.Edges {
		drawn := diagramEdge{from: keys[edge.From], to: keys[edge.To], isOptional: edge.Kind == api.Optional}
		if drawn.from != "" && drawn.to != "" {
			edges = append(edges, drawn)
		}
	}
	return nodes, edges
}

// statement writes one line inside a diagram's source.
func (p *page) statement(format string, args ...any) {
	p.CodeBlock(2, fmt.Sprintf(format, args...), term.Plain)
}

// dot writes the graph in the language of Graphviz.
func (p *page) dot(answer api.Graph) {
	styles := map[graph.State]string{graph.Reached: "filled", graph.Next: "bold", graph.Blocked: "dashed"}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	nodes, edges := diagramOf(answer)
	p.Line(plain("digraph ambit {"))
	p.statement("rankdir=LR")
	for _, drawn := range nodes {
		shape := "ellipse"
		if drawn.isCapability {
			shape = "box"
		}
		label := escaper.Replace(drawn.label)
		p.statement(`%s [label="%s", shape=%s, style=%s]`, drawn.key, label, shape, styles[drawn.state])
	}
	for _, edge := range edges {
		if edge.isOptional {
			p.statement("%s -> %s [style=dotted]", edge.from, edge.to)
		} else {
			p.statement("%s -> %s", edge.from, edge.to)
		}
	}
	p.Line(plain("}"))
}

// mermaid writes the graph as a Mermaid flowchart.
func (p *page) mermaid(answer api.Graph) {
	nodes, edges := diagramOf(answer)
	p.Line(plain("flowchart LR"))
	p.statement("classDef reached stroke-width:1px")
	p.statement("classDef next fill:none,stroke-width:3px")
	p.statement("classDef blocked fill:none,stroke-dasharray:4")
	for _, drawn := range nodes {
		label := escapeMermaid(drawn.label)
		if drawn.isCapability {
			p.statement(`%s["%s"]:::%s`, drawn.key, label, drawn.state)
		} else {
			p.statement(`%s(["%s"]):::%s`, drawn.key, label, drawn.state)
		}
	}
	for _, edge := range edges {
		if edge.isOptional {
			p.statement("%s -.-> %s", edge.from, edge.to)
		} else {
			p.statement("%s --> %s", edge.from, edge.to)
		}
	}
}

// escapeMermaid writes each character that could be Mermaid syntax as its numeric code.
func escapeMermaid(label string) string {
	var escaped strings.Builder
	for _, char := range label {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune(" -_.:/@", char) {
			escaped.WriteRune(char)
		} else {
			fmt.Fprintf(&escaped, "#%d;", char)
		}
	}
	return escaped.String()
}
