// Package grant works out whether an agent may use a capability freely, only after
// asking, or never. A person's grants decide that, and otherwise the tree's default.
// The package also tells from an MCP tool's name which actions the tool performs.
package grant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/tree"
	"ambit/core/words"
)

// Grant is the mode that a person set for a capability or for one of its actions.
type Grant struct {
	ID   node.ID   `json:"id"`
	Mode tree.Mode `json:"mode"`
	// Scope limits the grant to a target, such as a branch or a folder. It is empty for a grant that holds everywhere.
	Scope   string    `json:"scope"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
	Expires time.Time `json:"expires,omitzero"`
}

// String returns the grant as a clause, such as "hosting is confirm in staging".
func (g Grant) String() string {
	if g.Scope != "" {
		return fmt.Sprintf("%s is %s in %s", g.ID.Name(), g.Mode, g.Scope)
	}
	return fmt.Sprintf("%s is %s", g.ID.Name(), g.Mode)
}

// RevokeCommand returns the command that removes the grant.
func (g Grant) RevokeCommand() string {
	command := "ambit authority revoke " + g.ID.Name()
	if g.Scope != "" {
		command += " --scope " + words.ShellQuote(g.Scope)
	}
	return command
}

// Covers reports whether a target is in the grant's scope. The scope may hold "*", and
// also covers what follows it after "/" or ":", so "acme" covers "acme/site" but not "acmes".
func (g Grant) Covers(target string) bool {
	if g.Scope == "" {
		return true
	}
	if target == "" {
		return false
	}
	scope := strings.TrimRight(g.Scope, "/:")
	return words.MatchWildcard(scope, target) ||
		words.MatchWildcard(scope+"/*", target) ||
		words.MatchWildcard(scope+":*", target)
}

// specificity is the length of the scope, without its wildcards and without separators at its ends.
func (g Grant) specificity() int {
	literal := strings.ReplaceAll(g.Scope, "*", "")
	return len(strings.Trim(literal, "/:"))
}

// Use is a capability, or one of its actions, with the tree's default mode for it.
type Use struct {
	Capability node.ID
	// Action is empty for a use of the capability that none of its actions describes.
	Action  string
	Default tree.Mode
}

// UseOf returns the use of a capability's action. If the capability has
// no action with that name, it returns the use of the capability itself.
func UseOf(capability *tree.Capability, actionName string) Use {
	for _, action := range capability.Actions {
		if action.Name == actionName {
			return Use{Capability: capability.ID, Action: action.Name, Default: action.Mode}
		}
	}
	return Use{Capability: capability.ID, Default: cmp.Or(capability.ExecuteMode, tree.Autonomous)}
}

// ID returns the id of the action, or of the capability if there is no action.
func (u Use) ID() node.ID {
	if u.Action == "" {
		return u.Capability
	}
	return node.Action.ID(u.Capability.Name() + "/" + u.Action)
}

// List is a list of grants that have not expired.
type List []Grant

// Ruling is the mode that is in force for a use.
type Ruling struct {
	Mode tree.Mode
	// Grant is the grant that sets the mode. It is nil if the mode is the tree's default.
	Grant *Grant
}

// Resolve returns the mode of a use. A grant with a scope counts if it covers any of the targets.
//
// A grant on a capability can only make its actions stricter. If it forbids, it overrides
// an action's own grant. If it says to confirm, it replaces only a default that is not forbidden.
func (l List) Resolve(use Use, targets ...string) Ruling {
	own := l.decidingGrant(use.ID(), targets)
	inherited := l.decidingGrant(use.Capability, targets)
	switch {
	case inherited != nil && inherited.Mode == tree.Forbidden:
		return Ruling{Mode: tree.Forbidden, Grant: inherited}
	case own != nil:
		return Ruling{Mode: own.Mode, Grant: own}
	case inherited != nil && inherited.Mode == tree.Confirm && use.Default != tree.Forbidden:
		return Ruling{Mode: tree.Confirm, Grant: inherited}
	}
	return Ruling{Mode: use.Default}
}

// decidingGrant returns the grant on id that decides for the targets, or nil if none covers them.
// One that forbids always wins. Otherwise the most specific one does, and in a tie the stricter.
func (l List) decidingGrant(id node.ID, targets []string) *Grant {
	var best *Grant
	for i := range l {
		candidate := &l[i]
		if candidate.ID != id || !candidate.coversAny(targets) {
			continue
		}
		if candidate.Mode == tree.Forbidden {
			return candidate
		}
		if best == nil || candidate.outranks(*best) {
			best = candidate
		}
	}
	return best
}

func (g Grant) coversAny(targets []string) bool {
	return g.Scope == "" || slices.ContainsFunc(targets, g.Covers)
}

// outranks reports whether g wins over another grant. Neither of them forbids.
func (g Grant) outranks(other Grant) bool {
	if g.specificity() == other.specificity() {
		return g.Mode == tree.Confirm
	}
	return g.specificity() > other.specificity()
}

// WithID returns the grants on a capability or an action, in any scope. It never returns nil.
func (l List) WithID(id node.ID) List {
	found := List{}
	for _, g := range l {
		if g.ID == id {
			found = append(found, g)
		}
	}
	return found
}
