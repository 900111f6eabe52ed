package api

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"ambit/core/node"
	"ambit/core/setup"
)

// ShareableChart returns the Chart in the form in which it may leave the machine. It has
// no credentials, and a name that is a host or a path is replaced by the node's
// category. With redact, every name that is not from the curated tree is
// replaced. The ids change with the names.
func (m *Map) ShareableChart(redact bool) Chart {
	chart := m.Chart()
	chart.Nodes = where(chart.Nodes, func(n ChartNode) bool { return n.Kind != node.Credential })

	newIDs := m.renameForSharing(chart.Nodes, redact)
	newID := func(id node.ID) node.ID { return newIDs[id] }
	chart.BestSteps = each(chart.BestSteps, newID)
	chart.Keystones = each(chart.Keystones, newID)
	edges := []Edge{}
	for _, edge := range chart.Edges {
		// A credential has no new id, and its edges are dropped with it.
		if from, ok := newIDs[edge.From]; ok {
			edges = append(edges, Edge{From: from, To: newIDs[edge.To], Kind: edge.Kind})
		}
	}
	chart.Edges = edges

	// The entries are in the order of their real names, which would give those away in part.
	entries := chart.Nodes[len(m.graph.Capabilities):]
	slices.SortStableFunc(entries, func(x, y ChartNode) int { return cmp.Compare(x.ID, y.ID) })
	return chart
}

// renameForSharing gives nodes names and ids that are safe to share, and returns the new id for each old one.
func (m *Map) renameForSharing(nodes []ChartNode, redact bool) map[node.ID]node.ID {
	newIDs := map[node.ID]node.ID{}
	for _, kind := range node.Kinds() {
		var ofKind []*ChartNode
		var idNames []string
		for i := range nodes {
			n := &nodes[i]
			if n.Kind != kind {
				continue
			}
			name, idName := m.sharedNames(*n, redact)
			n.Name = name
			ofKind = append(ofKind, n)
			idNames = append(idNames, idName)
		}
		for i, id := range setup.UniqueIDs(kind, idNames) {
			newIDs[ofKind[i].ID] = id
			ofKind[i].ID = id
		}
	}
	return newIDs
}

// sharedNames returns the name that n shows in a shared chart, and the name that its id is made of.
func (m *Map) sharedNames(n ChartNode, redact bool) (name, idName string) {
	if c := m.graph.Capability(n.ID); c != nil && !c.UserDefined {
		return n.Name, n.ID.Name()
	}
	entry := m.graph.Entry(n.ID)
	revealsLocation := isPathOrURL(n.Name) || (entry != nil && entry.NameIsDerived)
	if redact || revealsLocation {
		return n.Category, strings.Join(strings.Fields(n.Category), "-")
	}
	if n.Kind == node.Model {
		// A model's id starts with its provider, which may be a host.
		return n.Name, n.Name
	}
	return n.Name, n.ID.Name()
}

// isPathOrURL tells a path or a URL from a name that merely has a slash, such as "openai/gpt-4.1".
func isPathOrURL(name string) bool {
	for _, prefix := range []string{"/", "~", "."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	for _, part := range []string{":/", "//", "/~", "/.", `\`} {
		if strings.Contains(name, part) {
			return true
		}
	}
	slashes := strings.Count(name, "/")
	return slashes > 2 || (slashes > 0 && hasFileExtension(name))
}

// hasFileExtension reports whether name ends in a dot and letters, as "a.gguf" does and "gpt-4.1" does not.
func hasFileExtension(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return len(extension) > 1 && strings.TrimFunc(extension, unicode.IsLetter) == ""
}
