// Package grant says what a person lets an agent do unasked.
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

// Grant is a person's word on a capability or on one of its actions.
type Grant struct {
	ID   node.ID   `json:"id"`
	Mode tree.Mode `json:"mode"`
	// Scope is empty for everywhere.
	Scope   string    `json:"scope"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
	Expires time.Time `json:"expires,omitzero"`
}

// String is the grant as a sentence has it.
func (g Grant) String() string {
	if g.Scope != "" {
		return fmt.Sprintf("%s is %s in %s", g.ID.Name(), g.Mode, g.Scope)
	}
	return fmt.Sprintf("%s is %s", g.ID.Name(), g.Mode)
}

// Revoke is the command that removes the grant.
func (g Grant) Revoke() string {
	if g.Scope != "" {
		return "ambit authority revoke " + g.ID.Name() + " --scope " + words.ShellQuote(g.Scope)
	}
	return "ambit authority revoke " + g.ID.Name()
}

// Covers reports whether target is the scope, lies under it, or fits its "*".
func (g Grant) Covers(target string) bool {
	scope := strings.TrimRight(g.Scope, "/:")
	return g.Scope == "" || target != "" && slices.ContainsFunc([]string{"", "/*", ":*"}, func(under string) bool { return words.MatchWildcard(scope+under, target) })
}

// reach is larger for a scope that says more.
func (g Grant) reach() int { return len(strings.Trim(strings.ReplaceAll(g.Scope, "*", ""), "/:")) }

// Use is a capability, or one of its actions, with the tree's default for it.
type Use struct {
	Capability node.ID
	Action     string
	Default    tree.Mode
}

// UseOf is action of c, or with none c itself.
func UseOf(c *tree.Capability, action string) Use {
	if i := slices.IndexFunc(c.Actions, func(a tree.Action) bool { return a.Name == action }); i >= 0 {
		return Use{c.ID, action, c.Actions[i].Mode}
	}
	return Use{Capability: c.ID, Default: cmp.Or(c.ExecuteMode, tree.Autonomous)}
}

// ID is the id of the action, or else of the capability.
func (u Use) ID() node.ID {
	if u.Action == "" {
		return u.Capability
	}
	return node.Action.ID(u.Capability.Name() + "/" + u.Action)
}

// Book is the grants that have not expired.
type Book []Grant

// Ruling is the mode that holds. Grant is nil where that is the tree's default.
type Ruling struct {
	Mode  tree.Mode
	Grant *Grant
}

// Rule finds the mode of a use on any of targets. A grant on a capability
// reaches its actions only to make them stricter.
func (b Book) Rule(use Use, targets ...string) Ruling {
	own, inherited := b.strongest(use.ID(), targets), b.strongest(use.Capability, targets)
	switch {
	case inherited != nil && inherited.Mode == tree.Forbidden:
		return Ruling{tree.Forbidden, inherited}
	case own != nil:
		return Ruling{own.Mode, own}
	case inherited != nil && inherited.Mode == tree.Confirm && use.Default != tree.Forbidden:
		return Ruling{tree.Confirm, inherited}
	}
	return Ruling{Mode: use.Default}
}

// strongest is a forbidden grant at any scope, else the most specific, else the stricter.
func (b Book) strongest(id node.ID, targets []string) (strongest *Grant) {
	for i, g := range b {
		if g.ID != id || g.Scope != "" && !slices.ContainsFunc(targets, g.Covers) {
			continue
		}
		if g.Mode == tree.Forbidden {
			return &b[i]
		}
		if strongest == nil || g.reach() > strongest.reach() || g.reach() == strongest.reach() && g.Mode == tree.Confirm {
			strongest = &b[i]
		}
	}
	return strongest
}

// On returns the grants on an id.
func (b Book) On(id node.ID) Book {
	return slices.DeleteFunc(append(Book{}, b...), func(g Grant) bool { return g.ID != id })
}
