package fake

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Tool is a tool that a request offers to the model.
type Tool struct {
	Name string
	// Namespace is the group that the tool is in, which a call in Responses must name too.
	Namespace string
	// Arguments are the names in its schema, sorted.
	Arguments []string

	isFreeform bool
}

// OfferedTools returns the tools in the body of a request to any of the four APIs.
func OfferedTools(body []byte) []Tool {
	var request modelRequest
	_ = json.Unmarshal(body, &request) // a malformed body offers none
	return request.offeredTools()
}

func (r modelRequest) offeredTools() []Tool {
	items := slices.Clone(r.Tools)
	for _, input := range r.Input {
		items = append(items, input.Tools...)
	}
	var tools []Tool
	for _, item := range items {
		tools = append(tools, item.tools("")...)
	}
	return tools
}

// toolListItem is an item of a request's tool list, which is one tool or a group of them.
type toolListItem struct {
	Type string
	Name string
	// Each API has its own name for the schema.
	Parameters           toolSchema
	InputSchema          toolSchema `json:"input_schema"`
	ParametersJSONSchema toolSchema
	// Function is the tool in Chat Completions.
	Function *toolListItem
	// Tools are the members of a namespace in Responses.
	Tools []toolListItem
	// FunctionDeclarations are the members of a group in Gemini.
	FunctionDeclarations []toolListItem
}

type toolSchema struct{ Properties object }

func (item toolListItem) tools(namespace string) []Tool {
	if item.Function != nil {
		return item.Function.tools(namespace)
	}
	var members []Tool
	for _, member := range slices.Concat(item.Tools, item.FunctionDeclarations) {
		members = append(members, member.tools(item.Name)...)
	}
	if members != nil {
		return members
	}
	// A tool that the API itself runs, such as a web search, has only a type.
	tool := Tool{Name: cmp.Or(item.Name, item.Type), Namespace: namespace, isFreeform: item.Type == "custom"}
	for _, schema := range []toolSchema{item.Parameters, item.InputSchema, item.ParametersJSONSchema} {
		tool.Arguments = append(tool.Arguments, slices.Sorted(maps.Keys(schema.Properties))...)
	}
	return []Tool{tool}
}

// findTool returns the tool with a name, or else the first whose name ends with it.
func findTool(tools []Tool, name string) (Tool, bool) {
	index := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if index < 0 {
		index = slices.IndexFunc(tools, func(tool Tool) bool { return strings.HasSuffix(tool.Name, name) })
	}
	if index < 0 {
		return Tool{}, false
	}
	return tools[index], true
}
