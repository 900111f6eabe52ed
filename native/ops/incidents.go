package ops

import (
	"context"
	"fmt"
	"time"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/native/store"
)

// Incidents probes the devices and services in ambit.toml, and lists their outages.
var Incidents = &Operation[NoInput, api.Incidents]{
	Info: Info{Name: "incidents", Effect: Contacts},
	Run: func(ctx context.Context, c *Call, _ NoInput) (api.Incidents, error) {
		ids := c.DeviceAndServiceIDs()
		if len(ids) == 0 || c.Source.Demo {
			return listIncidents(c, nil)
		}
		_, probes, err := runChecks(ctx, c, VerifyInput{Names: ids})
		if err != nil {
			return api.Incidents{}, err
		}
		return listIncidents(c, probes.Checks)
	},
}

// ResolveIncidentInput is the input of ResolveIncident.
type ResolveIncidentInput struct {
	// Name is a service's or a device's.
	Name string `json:"name"`
}

// ResolveIncident closes the open incident of a service or a device by hand.
var ResolveIncident = &Operation[ResolveIncidentInput, api.Incidents]{
	Info: Info{Name: "resolve_incident", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in ResolveIncidentInput) (api.Incidents, error) {
		err := c.Source.WithStore(func(db *store.Store) error {
			found, err := db.ResolveIncident(in.Name, time.Now())
			if err == nil && !found {
				return fmt.Errorf(`%q has no open incident; "ambit incidents" lists them`, in.Name)
			}
			return err
		})
		if err != nil {
			return api.Incidents{}, err
		}
		return listIncidents(c, nil)
	},
}

func listIncidents(c *Call, probes []api.Check) (api.Incidents, error) {
	if !c.KeepsRecords() {
		return c.Incidents(probes, nil, time.Now()), nil
	}
	var incidents []health.Incident
	err := c.Source.WithStore(func(db *store.Store) (err error) {
		incidents, err = db.Incidents()
		return err
	})
	return c.Incidents(probes, incidents, time.Now()), err
}
