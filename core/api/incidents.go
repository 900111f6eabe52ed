package api

import (
	"time"

	"ambit/core/health"
	"ambit/core/node"
)

// Incidents answers: which devices and services are down, and how long did past outages last?
type Incidents struct {
	Origin
	// Checks are the results of the probes that were just made.
	Checks    []Check    `json:"checks"`
	Incidents []Incident `json:"incidents"`
	// Open counts the open incidents of devices and services that are still declared.
	Open int `json:"open"`
	// MeanSeconds is the mean time to repair of the closed incidents, or nil if there are none.
	MeanSeconds *int `json:"mean_seconds_to_repair,omitempty"`
}

// Incident is an outage of a device or service.
type Incident struct {
	health.Incident
	Open bool `json:"open"`
	// Seconds is the time to repair of a closed incident, and the age of an open one.
	Seconds int `json:"seconds"`
}

// DeviceAndServiceIDs returns the ids of the devices and services that can be probed.
func (m *Map) DeviceAndServiceIDs() []string {
	ids := []string{}
	for _, check := range m.graph.Checks {
		if kind := check.ID.Kind(); kind == node.Device || kind == node.Service {
			ids = append(ids, string(check.ID))
		}
	}
	return ids
}

// Incidents reports the probes, and the incidents as they stand at now. An open
// incident of a device or service that is no longer declared is left out.
func (m *Map) Incidents(probes []Check, incidents []health.Incident, now time.Time) Incidents {
	answer := Incidents{Origin: m.origin(), Checks: listOf(probes), Incidents: []Incident{}}
	closed := 0
	repairSeconds := 0
	for _, stored := range incidents {
		incident := describeIncident(stored, now)
		if incident.Open && m.graph.Entry(incident.ID) == nil {
			continue
		}
		answer.Incidents = append(answer.Incidents, incident)
		if incident.Open {
			answer.Open++
		} else {
			closed++
			repairSeconds += incident.Seconds
		}
	}
	if closed > 0 {
		answer.MeanSeconds = new(repairSeconds / closed)
	}
	return answer
}

func describeIncident(stored health.Incident, now time.Time) Incident {
	if stored.Closed.IsZero() {
		return Incident{Incident: stored, Open: true, Seconds: int(now.Sub(stored.Opened).Seconds())}
	}
	return Incident{Incident: stored, Seconds: int(stored.Closed.Sub(stored.Opened).Seconds())}
}
