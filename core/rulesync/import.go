package rulesync

import (
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/secret"
)

// Imported is one of a runtime's rules, on its way into Ambit's.
type Imported struct {
	*permission.Rule
	// Skipped says why the rule is not taken, or is empty.
	Skipped string
}

// Import says which of a runtime's rules mean the same among Ambit's, where deny beats ask and ask beats allow.
// isProjectTrusted says whether the project's allow rules may be taken.
func Import(settings *permission.Settings, isProjectTrusted bool) []Imported {
	var imported []Imported
	for _, written := range settings.Rules {
		skipped := whyNotImported(settings, written)
		if skipped == "" && written.Decision == permission.Allow && written.Project != "" && !isProjectTrusted {
			skipped = "it is an allow rule of a project that is not trusted"
		}
		imported = append(imported, Imported{Rule: written, Skipped: skipped})
	}
	for i, allowed := range imported {
		isTakenAllowRule := allowed.Skipped == "" && allowed.Decision == permission.Allow
		if isTakenAllowRule && losesException(settings, allowed.Rule, imported) {
			imported[i].Skipped = "an exception to it cannot be taken along"
		}
	}
	return imported
}

func whyNotImported(settings *permission.Settings, written *permission.Rule) string {
	meaning := written.Meaning
	if _, err := rule.Parse(meaning.Text); err != nil || written.Decision == permission.Unknown {
		return "Ambit's rules cannot say it"
	}
	if written.Decision == permission.Allow && meaning.Kind == rule.Shell && meaning.Pattern == "*" {
		return "it is every command, which you may not want for every agent"
	}
	if secret.IsInCommand(meaning.Pattern) {
		return "it holds a secret"
	}
	holds := func(example permission.Call) bool {
		winner := predict(settings, example).Rule
		return winner == nil || winner.Decision == written.Decision
	}
	if !slices.ContainsFunc(permission.Examples(meaning), holds) {
		return "another rule always wins over it"
	}
	if written.Decision != permission.Allow && hasLooserException(settings, written) {
		return "other rules make exceptions to it, which Ambit's rules cannot"
	}
	return ""
}

// hasLooserException reports whether the runtime lets a looser rule win over a restriction.
func hasLooserException(settings *permission.Settings, restriction *permission.Rule) bool {
	return slices.ContainsFunc(settings.Rules, func(other *permission.Rule) bool {
		return other.Decision.IsLooserThan(restriction.Decision) && winsWithin(settings, other, restriction)
	})
}

// losesException reports whether a restriction that is not taken wins over an allow rule.
func losesException(settings *permission.Settings, allowed *permission.Rule, all []Imported) bool {
	return slices.ContainsFunc(all, func(other Imported) bool {
		return other.Skipped != "" && other.Decision != permission.Allow && winsWithin(settings, other.Rule, allowed)
	})
}

// winsWithin reports whether one rule decides some call that another covers.
func winsWithin(settings *permission.Settings, inner, outer *permission.Rule) bool {
	if !mayOverlap(inner.Meaning, outer.Meaning) {
		return false
	}
	wish := permission.Wish{Decision: outer.Decision, Rule: outer.Meaning}
	return slices.ContainsFunc(permission.Examples(inner.Meaning), func(example permission.Call) bool {
		return predict(settings, example).Rule == inner && Covers(settings.Folders, wish, example)
	})
}

// Includes reports whether one rule is about all that another is, as "git push*" is for "git push *".
func Includes(folders permission.Folders, wider, narrower rule.Rule) bool {
	if wider.Kind == narrower.Kind && wider.Pattern == narrower.Pattern {
		return true
	}
	// A rule with a further word or folder is another one that the person may want to keep.
	core := func(r rule.Rule) string { return strings.Trim(r.Pattern, "./* ") }
	wish := permission.Wish{Decision: permission.Deny, Rule: wider}
	isLeftOut := func(example permission.Call) bool { return !Covers(folders, wish, example) }
	return wider.Kind == narrower.Kind && core(wider) == core(narrower) &&
		!slices.ContainsFunc(permission.Examples(narrower), isLeftOut)
}
