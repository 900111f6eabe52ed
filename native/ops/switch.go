package ops

import (
	"context"
	"fmt"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/native/source"
	"ambit/readers/configedit"
	"ambit/readers/plan"
)

// Switch turns a declared server on or off. It changes nothing else, and makes no entry.
var Switch = &Operation[api.ToggleRequest, Done]{
	Info:  Info{Name: "switch", Effect: ChangesConfig, OwnSetupOnly: true},
	Needs: always[api.ToggleRequest](source.Needs{Level: source.WithoutSnapshot}),
	Run: func(_ context.Context, c *Call, in api.ToggleRequest) (Done, error) {
		return Done{}, switchServer(c, in)
	},
}

func switchServer(c *Call, in api.ToggleRequest) error {
	name := plan.ServerName{Runtime: in.Runtime, File: in.File, Name: in.Name}
	edit, err := runEdit(c, false, func() (*configedit.Editor, error) { return plan.Switch(c.machine(), name, in.On) })
	if err != nil || len(edit.changes) == 0 {
		return err
	}
	state := "off"
	if in.On {
		state = "on"
	}
	_, err = c.audit(ledger.ServerToggled, in.Name, fmt.Sprintf("%s in %s", state, in.Runtime))
	return err
}

// findDeclaration returns a declared server by its runtime, file and name, or nils.
func findDeclaration(m *api.Map, runtime setup.RuntimeID, file, name string) (*setup.Entry, *setup.Declaration) {
	for _, entry := range m.AssembledSetup().Entries {
		for _, d := range entry.Declarations {
			if d.Kind == node.Server && d.Runtime == runtime && d.File == file && d.Name == name {
				return entry, d
			}
		}
	}
	return nil, nil
}
