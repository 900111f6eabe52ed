package ops

import (
	"context"
	"time"

	"ambit/core/api"
	"ambit/native/store"
)

// TrustStatus shows what this project's files would run, reach or declare, and whether that is trusted.
var TrustStatus = &Operation[NoInput, api.Trust]{
	Info: Info{Name: "project_claims", Effect: Reads, OwnSetupOnly: true},
	Run:  answerOf((*api.Map).Trust),
}

// TrustInput is the input of Trust.
type TrustInput struct {
	Revoke bool `json:"revoke,omitempty"`
}

// Trust records the project's trust items as they were loaded, or forgets them all.
// Call it on the very map whose items the person was shown.
var Trust = &Operation[TrustInput, api.Trust]{
	Info: Info{Name: "trust", Effect: ChangesLimits, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in TrustInput) (api.Trust, error) {
		key, err := EnsureKey(c.Source)
		if err != nil {
			return api.Trust{}, err
		}
		var seals []string
		if !in.Revoke {
			for _, item := range c.AssembledSetup().TrustItems {
				seals = append(seals, item.Seal(key.Seal))
			}
		}
		project := c.AssembledSetup().ProjectRoot
		err = c.Source.WithStore(func(db *store.Store) error { return db.SetTrusted(project, seals, time.Now()) })
		if err != nil {
			return api.Trust{}, err
		}
		return c.WithTrust(key, seals).Trust(), nil
	},
}
