package api

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/node"
	"ambit/core/setup"
)

// Sharing says which names a shared chart leaves out.
type Sharing struct {
	// Redact leaves out every name that is not from the curated tree.
	Redact bool
	// OwnNames are those of the person and the machine. A name that mentions one is left out.
	OwnNames []string
}

// ShareableChart returns the Chart in the form in which it may leave the machine. It has no credentials,
// and a name that may identify a person, an account or a machine is replaced by the node's category.
// The ids change with the names.
func (m *Map) ShareableChart(sharing Sharing) Chart {
	chart := m.Chart()
	chart.Nodes = where(chart.Nodes, func(n ChartNode) bool { return n.Kind != node.Credential })

	newIDs := m.renameForSharing(chart.Nodes, sharing)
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
func (m *Map) renameForSharing(nodes []ChartNode, sharing Sharing) map[node.ID]node.ID {
	newIDs := map[node.ID]node.ID{}
	for _, kind := range node.Kinds() {
		var ofKind []*ChartNode
		var idNames []string
		for i := range nodes {
			n := &nodes[i]
			if n.Kind != kind {
				continue
			}
			name, idName := m.sharedNames(*n, sharing)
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
func (m *Map) sharedNames(n ChartNode, sharing Sharing) (name, idName string) {
	if c := m.graph.Capability(n.ID); c != nil && !c.UserDefined {
		return n.Name, n.ID.Name()
	}
	if sharing.Redact || m.isIdentifying(n, sharing.OwnNames) {
		return n.Category, strings.Join(strings.Fields(n.Category), "-")
	}
	if n.Kind == node.Model {
		// A model's id starts with its provider, which may be a host.
		return n.Name, n.Name
	}
	return n.Name, n.ID.Name()
}

// isIdentifying reports whether the name or the id of n may identify a person, an account or a machine.
func (m *Map) isIdentifying(n ChartNode, ownNames []string) bool {
	identifies := func(name string) bool {
		isMentioned := func(ownName string) bool { return mentions(name, ownName) }
		return looksIdentifying(name) || slices.ContainsFunc(ownNames, isMentioned)
	}
	entry := m.graph.Entry(n.ID)
	if entry != nil && isNamedForItsHost(entry) {
		return true
	}
	switch n.Kind {
	case node.Runtime:
		return false
	case node.Device:
		return true
	case node.Provider:
		// The name of a known provider, such as "Z.ai", is Ambit's own. Any other is in the id too.
		return identifies(n.ID.Name())
	case node.Model:
		provider, _, _ := strings.Cut(n.ID.Name(), "/")
		if entry.Declarations[0].Model.Implied {
			return identifies(provider) || isNamedForItsHost(m.graph.Entry(node.Provider.ID(provider)))
		}
		// On Azure, a model is called by the name of the account's own deployment.
		return mentions(n.ID.Name(), "azure") || identifies(withoutBedrockVendor(n.Name))
	}
	return identifies(n.Name) || identifies(n.ID.Name())
}

// isNamedForItsHost reports whether Ambit made the entry's name from a host, or a person used the host as the name.
func isNamedForItsHost(entry *setup.Entry) bool {
	isOwnHost := func(d *setup.Declaration) bool {
		address := d.Address
		switch {
		case d.Launch != nil:
			address = d.Launch.URL
		case d.Model != nil:
			address = d.Model.BaseURL
		}
		return address.Reveal() != "" && strings.EqualFold(identity.Host(address), entry.Name)
	}
	return entry.NameIsDerived || slices.ContainsFunc(entry.Declarations, isOwnHost)
}

// withoutBedrockVendor returns a model's name without the region and vendor that Bedrock puts before
// it, as in "us.anthropic.claude-opus-4-v1:0", which would read as a domain.
func withoutBedrockVendor(name string) string {
	vendors := []string{"amazon.", "anthropic.", "cohere.", "deepseek.", "meta.", "mistral.", "openai.", "qwen."}
	withoutRegion := name
	for _, region := range []string{"us.", "eu.", "apac.", "global."} {
		withoutRegion = strings.TrimPrefix(withoutRegion, region)
	}
	for _, vendor := range vendors {
		model, hasVendor := strings.CutPrefix(withoutRegion, vendor)
		if hasVendor && strings.Contains(model, ":") {
			return model
		}
	}
	return name
}
