package ops

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ambit/core/api"
	"ambit/core/grant"
	"ambit/core/history"
	"ambit/core/tree"
	"ambit/core/words"
	"ambit/native/store"
	"ambit/readers/host"
)

// AuthorityInput is the input of Authority.
type AuthorityInput struct {
	// Capability narrows the answer to one.
	Capability string `json:"capability,omitempty"`
}

// Authority gives the mode of each action, and the person's grants.
var Authority = &Operation[AuthorityInput, api.Authority]{
	Info: Info{Name: "authority", Effect: Reads},
	Run: func(_ context.Context, c *Call, in AuthorityInput) (api.Authority, error) {
		return c.Authority(in.Capability)
	},
}

// GrantInput is the input of Grant.
type GrantInput struct {
	// Capability may be written "capability/action".
	Capability string    `json:"capability"`
	Mode       tree.Mode `json:"mode"`
	Scope      string    `json:"scope,omitempty"`
	// TTL is how long the grant lasts, such as "2h". Without one it lasts for ever.
	TTL string `json:"ttl,omitempty"`
	// By is the name to record, in place of the session's.
	By string `json:"by,omitempty"`
}

// Grant sets the mode of a capability or an action.
var Grant = &Operation[GrantInput, api.Authority]{
	Info: Info{Name: "grant", Effect: ChangesLimits, OwnSetupOnly: true},
	Check: func(in GrantInput) error {
		if err := checkOneOf("mode", in.Mode, tree.Autonomous, tree.Confirm, tree.Forbidden); err != nil {
			return err
		}
		_, err := history.ParseDuration(in.TTL)
		return err
	},
	Run: runGrant,
}

// checkOneOf refuses a value that is none of choices, and names them.
func checkOneOf[Word ~string](noun string, value Word, choices ...Word) error {
	if slices.Contains(choices, value) {
		return nil
	}
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = string(choice)
	}
	return fmt.Errorf("no %s %q; write %s", noun, value, words.List(texts, "or"))
}

func runGrant(_ context.Context, c *Call, in GrantInput) (api.Authority, error) {
	use, err := c.Use(in.Capability)
	if err != nil {
		return api.Authority{}, err
	}
	granted := grant.Grant{
		ID:    use.ID(),
		Mode:  in.Mode,
		Scope: AbsoluteTarget(c.machine(), in.Scope),
		By:    c.actorOr(in.By),
		At:    time.Now(),
	}
	if ttl, _ := history.ParseDuration(in.TTL); ttl > 0 {
		granted.Expires = granted.At.Add(ttl)
	}
	after, err := c.Write(func(db *store.Store) error { return db.SetGrant(granted) })
	if err != nil {
		return api.Authority{}, err
	}
	return after.Authority(in.Capability)
}

// AbsoluteTarget makes a grant's scope or a call's target mean the same in every
// folder, if it is written as a path. Any other, such as a branch, is left as it is.
func AbsoluteTarget(m host.Machine, target string) string {
	start, _, _ := strings.Cut(target, "/")
	switch {
	case start == "~":
		return m.Home + strings.TrimPrefix(target, "~")
	case start == ".", start == "..":
		return filepath.ToSlash(filepath.Join(m.Dir, target))
	case strings.HasPrefix(target, "/"):
		return filepath.ToSlash(filepath.Clean(target))
	}
	return target
}

// RevokeInput is the input of Revoke.
type RevokeInput struct {
	Capability string `json:"capability"`
	Scope      string `json:"scope,omitempty"`
}

// Revoke removes a grant, so that the default holds again.
var Revoke = &Operation[RevokeInput, api.Authority]{
	Info: Info{Name: "revoke", Effect: ChangesLimits, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in RevokeInput) (api.Authority, error) {
		revoked, err := findGrant(c, in)
		if err != nil {
			return api.Authority{}, err
		}
		after, err := c.Write(func(db *store.Store) error { return db.RevokeGrant(revoked, c.Actor, time.Now()) })
		if err != nil {
			return api.Authority{}, err
		}
		return after.Authority(in.Capability)
	},
}

func findGrant(c *Call, in RevokeInput) (grant.Grant, error) {
	use, err := c.Use(in.Capability)
	if err != nil {
		return grant.Grant{}, err
	}
	current, err := c.Authority(in.Capability)
	if err != nil {
		return grant.Grant{}, err
	}
	grants := current.Grants.WithID(use.ID())
	if len(grants) == 0 {
		return grant.Grant{}, fmt.Errorf(`%s has no grant; "ambit authority" lists them`, use.ID().Name())
	}
	scope := AbsoluteTarget(c.machine(), in.Scope)
	for _, candidate := range grants {
		if candidate.Scope == scope {
			return candidate, nil
		}
	}
	return grant.Grant{}, fmt.Errorf("%s has no grant in that scope; did you mean %q?",
		use.ID().Name(), grants[0].RevokeCommand())
}
