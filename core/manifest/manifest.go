// Package manifest is the file that "ambit export" writes, and how two of them differ.
package manifest

import (
	"encoding/json"
	"slices"

	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/setup"
)

// Version is that of the format. A field may be added within a version.
const Version = 1

// Manifest is a setup with no key and no home folder in it.
type Manifest struct {
	Version  int       `json:"ambit_setup"`
	Runtimes []Runtime `json:"runtimes"`
	// LeftOut says what of the setup the file does not hold.
	LeftOut []string `json:"left_out"`
}

// Runtime is what one runtime has. Skills in a folder that several read belong to setup.SharedRuntime.
type Runtime struct {
	ID      setup.RuntimeID `json:"id"`
	Servers []Server        `json:"servers,omitempty"`
	Items   []Item          `json:"items,omitempty"`
	// ModelSettings is a JSON object with the settings that choose its models, as the runtime names them.
	ModelSettings json.RawMessage `json:"model_settings,omitempty"`
	// ModelsProvide lists the capabilities of those models.
	ModelsProvide []node.ID `json:"models_provide,omitempty"`
}

// Server is a server that is on.
type Server struct {
	portable.Server
	Scope    setup.Scope `json:"scope"`
	Provides []node.ID   `json:"provides,omitempty"`
	// ByHand, if set, says why the server cannot be imported.
	ByHand string `json:"by_hand,omitempty"`
}

// Item is one of the person's own skills, agents, commands or plugins.
type Item struct {
	Kind     node.Kind `json:"kind"`
	Name     string    `json:"name"`
	Provides []node.ID `json:"provides,omitempty"`
	// Files has the lines of each of its files, by its path from the runtime's folder for that kind.
	Files map[string][]string `json:"files,omitempty"`
	// ByHand, if set, says why there are no Files.
	ByHand string `json:"by_hand,omitempty"`
}

// IsItemKind reports whether an Item may be of a kind.
func IsItemKind(kind node.Kind) bool {
	return slices.Contains([]node.Kind{node.Skill, node.Agent, node.Command, node.Plugin}, kind)
}

// Runtime returns what a runtime has, which may be nothing.
func (m Manifest) Runtime(id setup.RuntimeID) Runtime {
	for _, runtime := range m.Runtimes {
		if runtime.ID == id {
			return runtime
		}
	}
	return Runtime{ID: id}
}
