package ops

import (
	"context"

	"ambit/core/setup"
	"ambit/native/source"
	"ambit/readers/ambittoml"
)

// SavedModels is the answer of SaveModels.
type SavedModels struct {
	File string `json:"file"`
}

// SaveModels writes the agent's provider and models into the user's ambit.toml.
// They decide where a project's code is sent, so only a person may change them.
var SaveModels = &Operation[setup.AgentSettings, SavedModels]{
	Info:  Info{Name: "save_models", Effect: ChangesLimits, OwnSetupOnly: true},
	Needs: always[setup.AgentSettings](source.Needs{Level: source.NoMap}),
	Run: func(_ context.Context, c *Call, settings setup.AgentSettings) (SavedModels, error) {
		file := ambittoml.UserFile(new(c.machine()))
		return SavedModels{File: file}, changeOwnConfig(c, file, func(text []byte) ([]byte, error) {
			return ambittoml.WithModelSettings(text, settings)
		})
	},
}
