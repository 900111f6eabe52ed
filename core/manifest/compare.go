package manifest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/core/words"
)

// Kind is how this machine differs from a file.
type Kind string

// The kinds.
const (
	Missing Kind = "missing"
	Extra   Kind = "extra"
	Changed Kind = "changed"
)

// ModelsID stands for a runtime's ModelSettings in a Difference.
const ModelsID node.ID = "model:settings"

// Difference is one way in which a runtime here differs from the same runtime in a file.
type Difference struct {
	ID      node.ID         `json:"id"`
	Kind    Kind            `json:"kind"`
	Runtime setup.RuntimeID `json:"runtime"`
	Detail  string          `json:"detail"`

	// Provides lists what the file's entry provides.
	Provides []node.ID `json:"-"`
	// One of these is the file's entry, unless the difference is an extra.
	Server        *Server         `json:"-"`
	Item          *Item           `json:"-"`
	ModelSettings json.RawMessage `json:"-"`
}

// CanBeImported reports whether the file has all that it takes to close the difference.
func (d Difference) CanBeImported() bool {
	isByHand := d.Server != nil && d.Server.ByHand != "" || d.Item != nil && d.Item.ByHand != ""
	return d.Kind != Extra && !isByHand
}

// Compare lists what is missing, extra or changed here.
func Compare(here, file Manifest) []Difference {
	var ids []setup.RuntimeID
	for _, runtime := range slices.Concat(file.Runtimes, here.Runtimes) {
		if !slices.Contains(ids, runtime.ID) {
			ids = append(ids, runtime.ID)
		}
	}
	var all []Difference
	for _, id := range ids {
		have := here.Runtime(id)
		want := file.Runtime(id)
		differences := slices.Concat(compareServers(have, want), compareItems(have, want), compareModels(have, want))
		for _, difference := range differences {
			difference.Runtime = id
			all = append(all, difference)
		}
	}
	return all
}

func compareServers(have, want Runtime) []Difference {
	var differences []Difference
	unmatched := slices.Clone(have.Servers)
	for i, wanted := range want.Servers {
		difference := Difference{ID: node.Server.ID(wanted.Name), Provides: wanted.Provides, Server: &want.Servers[i]}
		index := slices.IndexFunc(unmatched, func(server Server) bool {
			return server.Name == wanted.Name && server.Scope == wanted.Scope
		})
		if index < 0 {
			// The same server under another name, or in another scope, is not missing.
			index = slices.IndexFunc(unmatched, func(server Server) bool {
				isWanted := slices.ContainsFunc(want.Servers, func(other Server) bool {
					return other.Name == server.Name && other.Scope == server.Scope
				})
				return !isWanted && len(serverDifferences(server, wanted)) == 0
			})
		}
		if index < 0 {
			difference.Kind = Missing
			difference.Detail = "the file has " + wanted.Line()
			if wanted.ByHand != "" {
				difference.Detail = "only the file has it"
			}
			differences = append(differences, difference)
			continue
		}
		if ways := serverDifferences(unmatched[index], wanted); len(ways) > 0 {
			difference.Kind = Changed
			difference.Detail = strings.Join(ways, "; ")
			differences = append(differences, difference)
		}
		unmatched = slices.Delete(unmatched, index, index+1)
	}
	for _, server := range unmatched {
		differences = append(differences, extra(node.Server.ID(server.Name)))
	}
	return differences
}

func serverDifferences(have, want Server) []string {
	if have.ByHand != "" && want.ByHand != "" {
		return nil
	}
	comparison := portable.Comparison{Here: "here", There: "in the file", SameValue: portable.SameButForVariables}
	ways := comparison.Differences(have.Server, want.Server)
	if only := without(want.HiddenTools, have.HiddenTools); len(only) > 0 {
		ways = append(ways, "it hides "+words.List(only, "and")+" only in the file")
	}
	if only := without(have.HiddenTools, want.HiddenTools); len(only) > 0 {
		ways = append(ways, "it hides "+words.List(only, "and")+" only here")
	}
	if !slices.Equal(slices.Sorted(slices.Values(have.OnlyTools)), slices.Sorted(slices.Values(want.OnlyTools))) {
		ways = append(ways, "it offers other tools")
	}
	return ways
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func compareItems(have, want Runtime) []Difference {
	var differences []Difference
	indexIn := func(items []Item, item Item) int {
		return slices.IndexFunc(items, func(other Item) bool {
			return other.Kind == item.Kind && other.Name == item.Name
		})
	}
	for i, wanted := range want.Items {
		difference := Difference{ID: wanted.Kind.ID(wanted.Name), Provides: wanted.Provides, Item: &want.Items[i]}
		index := indexIn(have.Items, wanted)
		if index < 0 {
			difference.Kind = Missing
			difference.Detail = "only the file has it"
			differences = append(differences, difference)
			continue
		}
		if changed := changedFiles(have.Items[index], wanted); len(changed) > 0 {
			difference.Kind = Changed
			difference.Detail = "it has another text in " + words.List(changed, "and")
			differences = append(differences, difference)
		}
	}
	for _, item := range have.Items {
		if indexIn(want.Items, item) < 0 {
			differences = append(differences, extra(item.Kind.ID(item.Name)))
		}
	}
	return differences
}

func changedFiles(have, want Item) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(want.Files)), func(name string) bool {
		return have.ByHand != "" || slices.Equal(have.Files[name], want.Files[name])
	})
}

// compareModels goes by the settings that the file has. One that only this machine has is its own affair.
func compareModels(have, want Runtime) []Difference {
	var here, inFile map[string]any
	// Settings that are absent do not parse, and stay nil.
	_ = json.Unmarshal(have.ModelSettings, &here)
	_ = json.Unmarshal(want.ModelSettings, &inFile)
	keys := differingKeys("", here, inFile)
	if len(keys) == 0 {
		return nil
	}
	difference := Difference{
		ID:            ModelsID,
		Kind:          Changed,
		Provides:      want.ModelsProvide,
		ModelSettings: want.ModelSettings,
	}
	difference.Detail = "the file has other values for " + words.List(keys, "and")
	if here == nil {
		difference.Kind = Missing
		difference.Detail = "only the file sets " + words.List(keys, "and")
	}
	return []Difference{difference}
}

func differingKeys(prefix string, here, inFile map[string]any) []string {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(inFile)) {
		objectHere, _ := here[key].(map[string]any)
		switch wanted := inFile[key].(type) {
		case map[string]any:
			keys = append(keys, differingKeys(prefix+key+".", objectHere, wanted)...)
		case []any:
			listHere, _ := here[key].([]any)
			isLacking := func(item any) bool {
				return !slices.ContainsFunc(listHere, func(other any) bool { return reflect.DeepEqual(item, other) })
			}
			if slices.ContainsFunc(wanted, isLacking) {
				keys = append(keys, prefix+key)
			}
		default:
			if here[key] != wanted {
				keys = append(keys, prefix+key)
			}
		}
	}
	return keys
}

func extra(id node.ID) Difference {
	return Difference{ID: id, Kind: Extra, Detail: "the file does not have it"}
}
