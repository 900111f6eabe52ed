package ops

import (
	"context"

	"ambit/core/api"
	"ambit/native/source"
)

// DoctorInput is the input of Doctor.
type DoctorInput struct {
	All     bool `json:"all,omitempty" jsonschema:"also the notes"`
	Project bool `json:"project,omitempty" jsonschema:"only the repository's own files"`
}

func (in DoctorInput) level() source.Level {
	if in.Project {
		return source.ProjectAlone
	}
	return source.WithoutWrites
}

// Doctor lists every problem in the files, the worst first.
var Doctor = &Operation[DoctorInput, api.Doctor]{
	Info:  Info{Name: "doctor", Effect: Reads},
	Needs: func(in DoctorInput) (source.Needs, error) { return source.Needs{Level: in.level()}, nil },
	Run: func(_ context.Context, c *Call, in DoctorInput) (api.Doctor, error) {
		if in.Project && !c.Source.IsOwnSetup() {
			return api.Doctor{}, InputError{ErrOwnSetupOnly}
		}
		return c.Doctor(in.All), nil
	},
}
