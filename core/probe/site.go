package probe

import (
	"cmp"
	"fmt"
	"time"

	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/setup"
)

// Site is a check that a device or a service answers at its address.
type Site struct {
	URL string
	// Timeout is how long Ambit waits for an answer.
	Timeout time.Duration

	failureFix string
}

func (p Planner) planSite(check *setup.Check, declaration *setup.Declaration, named bool) Attempt {
	const defaultTimeout = 5 * time.Second
	if skip := p.skipIfRemote(identity.Host(declaration.Address), named); skip != nil {
		return Attempt{KnownResult: skip}
	}
	entry := p.newExpander(declaration)
	site := &Site{
		URL:        declaration.Address.Reveal(),
		Timeout:    cmp.Or(p.Timeout, defaultTimeout),
		failureFix: fmt.Sprintf("start %s, or correct its url at %s", check.Name, entry.location()),
	}
	entry.secrets.AddFromURL(site.URL)
	return Attempt{Secrets: entry.secrets.Found, Site: site}
}

// Judge turns an observation of the site into a result.
func (s *Site) Judge(observed Observation) health.Result {
	host := hostAndPort(s.URL)
	if observed.Cause == "" {
		return health.Pass("%s answers", host)
	}
	return health.Fail(observed.Cause, "%s cannot be reached: %s", host, observed.Error).WithFix("%s", s.failureFix)
}
