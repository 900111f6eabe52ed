package api

import (
	"cmp"
	"fmt"
	"slices"

	"ambit/core/health"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/weight"
)

// How many of a server's largest tools are listed.
const (
	heaviestToolsOfEach = 3  // when every server is weighed
	heaviestToolsOfOne  = 10 // when one server is named
)

// Weights answers: how much of the model's context is taken before the first word, and by what?
// Every figure is an estimate, in tokens.
type Weights struct {
	Origin
	Estimate bool `json:"estimate"`
	// Runtimes has the heaviest first, and leaves out one to whose requests nothing is added.
	Runtimes []RuntimeWeight `json:"runtimes"`
	// Unweighed lists the servers whose tools Ambit has not seen yet.
	Unweighed []Ref `json:"unweighed"`
	// NeverCalled lists the servers with no recorded call, although their runtimes have recorded other calls.
	NeverCalled []Ref `json:"never_called"`
	// Unread has an error for each file that could not be weighed.
	Unread []string `json:"unread"`
	// Saving is the one thing to turn off that would save most, if there is any.
	Saving *Saving `json:"saving"`
}

// Weight measures the whole definitions of the tools that the runtime's filters let through.
type Weight struct {
	Tools  int `json:"tools"`
	Tokens int `json:"tokens"`
	// NameTokens is what is sent in their place, where the runtime loads a tool only when the model needs it.
	NameTokens int `json:"name_tokens,omitempty"`
}

// RuntimeWeight is what a person's files add to each request of one runtime.
type RuntimeWeight struct {
	ID   setup.RuntimeID `json:"id"`
	Name string          `json:"name"`
	// Total is the sum of Parts, which has the largest first.
	Total int          `json:"total_tokens"`
	Parts []PartWeight `json:"parts"`
	// IsObserved is set if Ambit's rules for this runtime are held against the real client.
	IsObserved bool `json:"observed"`
	// Model is empty, and Window and WindowShare are zero, where they are not known.
	Model       string  `json:"model"`
	Window      int     `json:"window"`
	WindowShare float64 `json:"window_share"`
	RecentCost
	// Evidence says what the claims of no use rest on. It is null if no log tells of this runtime.
	Evidence *UseEvidence `json:"evidence"`
	Weight
	// Servers has the largest first.
	Servers []ServerWeight `json:"servers"`
}

// PartWeight is one part of a request, with its cost and its use.
type PartWeight struct {
	weight.Part
	// Cost is the part's share of the runtime's.
	Cost *float64 `json:"cost_usd"`
	// NeverUsed is set if the logs show that it was not called.
	NeverUsed bool `json:"never_used"`
	// IsNew is set if its file has changed since the last session that the logs tell of.
	IsNew bool `json:"new"`
	// UnusedTools names the tools that were not called of a server that was, the largest first.
	UnusedTools []string `json:"unused_tools,omitempty"`

	// requests is how many of the recent ones had it.
	requests int
	// isUsed is set if IsInUse is, or if the logs show a call. With NeverUsed unset too, they cannot tell.
	isUsed bool
}

// ServerWeight is the size of one server's tool list in one runtime.
type ServerWeight struct {
	Ref
	Weight
	// Filtered counts the tools that the runtime keeps from the model.
	Filtered int          `json:"filtered"`
	Heaviest []ToolWeight `json:"heaviest"`
}

// ToolWeight is the size of one tool's definition.
type ToolWeight struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// Weigh measures the server that name refers to. If name is empty, it measures all that each runtime sends.
func (m *Map) Weigh(name string) (Weights, error) {
	if name == "" {
		return m.weigh(nil), nil
	}
	id, err := m.resolve(name)
	if err != nil {
		return Weights{}, err
	}
	entry := m.graph.Entry(id)
	if entry == nil || !m.isActiveServer(entry) {
		return Weights{}, fmt.Errorf("%s is not an enabled server, so it has no tool list to weigh", id)
	}
	return m.weigh(entry), nil
}

func (m *Map) isActiveServer(entry *setup.Entry) bool {
	return entry.ID.Kind() == node.Server && m.graph.IsActive(entry)
}

// weigh measures every runtime's request, or only one server's part of each.
func (m *Map) weigh(only *setup.Entry) Weights {
	isAskedAbout := func(id node.ID) bool { return only == nil || id == only.ID }
	uses := m.useByRuntime()
	pricer := m.Pricer()
	weights := Weights{
		Origin:      m.origin(),
		Estimate:    true,
		Runtimes:    []RuntimeWeight{},
		Unweighed:   []Ref{},
		NeverCalled: where(m.neverCalledServers(uses), func(ref Ref) bool { return isAskedAbout(ref.ID) }),
		Unread:      []string{},
	}
	for _, server := range where(m.graph.Entries, m.isActiveServer) {
		if isAskedAbout(server.ID) && m.recordOf(server).ToolsIn("") == nil {
			weights.Unweighed = append(weights.Unweighed, entryRef(server))
		}
	}
	for _, runtime := range m.graph.Runtimes {
		if m.options.FirstRequest == nil || m.in != "" && runtime.ID != m.in {
			continue
		}
		row, unread := m.weighRuntime(runtime, only, pricer)
		weights.Unread = append(weights.Unread, unread...)
		if len(row.Parts) > 0 {
			m.addRecentCost(&row, pricer)
			m.markUse(&row, uses[runtime.ID])
			weights.Runtimes = append(weights.Runtimes, row)
		}
	}
	slices.Sort(weights.Unread)
	weights.Unread = slices.Compact(weights.Unread)
	slices.SortStableFunc(weights.Runtimes, func(x, y RuntimeWeight) int { return cmp.Compare(y.Total, x.Total) })
	weights.Saving = m.largestSaving(weights.Runtimes)
	return weights
}

func (m *Map) weighRuntime(
	runtime setup.Runtime, only *setup.Entry, pricer *ledger.Pricer,
) (row RuntimeWeight, unread []string) {
	windowOf := func(model string) int {
		if price := pricer.PriceOf(model); price != nil {
			return price.Window
		}
		return 0
	}
	servers := m.listedServers(runtime)
	request := m.options.FirstRequest(runtime.ID, weight.Loaded{Servers: servers, WindowOf: windowOf})
	row = RuntimeWeight{
		ID:         runtime.ID,
		Name:       runtime.Name,
		IsObserved: request.IsObserved,
		Model:      request.Model,
		Servers:    []ServerWeight{},
	}
	if row.Model == "" {
		row.Model = m.latestModel(runtime.ID)
	}
	row.Window = cmp.Or(request.Window, windowOf(row.Model))
	toolLimit := heaviestToolsOfEach
	if only != nil {
		toolLimit = heaviestToolsOfOne
		request.Parts = where(request.Parts, func(part weight.Part) bool { return part.ID == only.ID })
		request.Unread = nil
	}
	for _, part := range request.Parts {
		row.Total += part.Tokens
		row.Parts = append(row.Parts, PartWeight{Part: part, isUsed: part.IsInUse})
	}
	for _, server := range servers {
		if only == nil || server.ID == only.ID {
			row.addServer(m.weighServer(runtime, server, toolLimit), server)
		}
	}
	if row.Window > 0 {
		row.WindowShare = float64(row.Total) / float64(row.Window)
	}
	slices.SortStableFunc(row.Parts, func(x, y PartWeight) int { return cmp.Compare(y.Tokens, x.Tokens) })
	slices.SortStableFunc(row.Servers, func(x, y ServerWeight) int { return cmp.Compare(y.Tokens, x.Tokens) })
	return row, request.Unread
}

func (w *RuntimeWeight) addServer(server ServerWeight, listed weight.ListedServer) {
	for _, part := range w.Parts {
		if part.ID == server.ID && part.File == listed.File && part.IsDeferred {
			server.NameTokens = part.Tokens
		}
	}
	w.Tools += server.Tools
	w.Tokens += server.Tokens
	w.NameTokens += server.NameTokens
	w.Servers = append(w.Servers, server)
}

// recordOf returns the evidence on a server, or nil.
func (m *Map) recordOf(server *setup.Entry) *health.Record {
	if check := m.graph.Check(server.ID); check != nil {
		return check.Record
	}
	return nil
}

// listedServers returns the servers that a runtime loads, and whose tools a check has seen.
func (m *Map) listedServers(runtime setup.Runtime) []weight.ListedServer {
	var servers []weight.ListedServer
	for _, server := range where(m.graph.Entries, m.isActiveServer) {
		record := m.recordOf(server)
		for _, d := range server.Declarations {
			tools := record.ToolsIn(string(d.Runtime))
			// An agent's own servers are loaded only for that agent.
			if d.Runtime != runtime.ID || !d.Enabled() || tools == nil || d.Via.Kind() == node.Agent {
				continue
			}
			offered := where(tools, func(tool health.Tool) bool { return runtime.OffersTool(d, tool.Name) })
			servers = append(servers,
				weight.ListedServer{Declaration: d, ID: server.ID, Handshake: record.Handshake, Tools: offered})
		}
	}
	return servers
}

// weighServer measures the definitions of a server's tools, and lists up to toolLimit of them.
func (m *Map) weighServer(runtime setup.Runtime, listed weight.ListedServer, toolLimit int) ServerWeight {
	entry := m.graph.Entry(listed.ID)
	server := ServerWeight{Ref: entryRef(entry), Weight: Weight{Tools: len(listed.Tools)}}
	server.Filtered = len(m.recordOf(entry).ToolsIn(string(runtime.ID))) - len(listed.Tools)
	tools := each(listed.Tools, func(tool health.Tool) ToolWeight {
		return ToolWeight{Name: tool.Name, Tokens: tool.TokensAs(runtime.FullToolName(listed.Name, tool.Name))}
	})
	for _, tool := range tools {
		server.Tokens += tool.Tokens
	}
	slices.SortStableFunc(tools, func(x, y ToolWeight) int { return cmp.Compare(y.Tokens, x.Tokens) })
	server.Heaviest = atMost(tools, toolLimit)
	return server
}
