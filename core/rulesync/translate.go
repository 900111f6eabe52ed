// Package rulesync carries permission rules between Ambit's language and a runtime's. It trusts no
// translation: it reads the runtime's files as they would be afterwards, and compares the predictions.
package rulesync

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/words"
)

// Target is one runtime in one folder, into whose files rules are to be written.
type Target struct {
	Files   permission.Files
	Runtime string
	Dir     string
	// Before is its settings as they are.
	Before *permission.Settings
}

// Checked is a translation that has passed its check.
type Checked struct {
	permission.Wish
	permission.Translation
	// After is the runtime's settings with the translation in them.
	After *permission.Settings
}

// FileError is the error for a file that cannot take a rule, because it cannot be read or edited.
type FileError struct{ error }

// errNoLanguage is the error for a runtime whose rules Ambit does not write.
var errNoLanguage = errors.New("Ambit does not write its rules") //nolint:staticcheck // a name starts it

// Translate writes a wish in the runtime's language. It fails unless the result
// decides one of some calls as is wished, and leaves alone each call that the wish is not about.
func (t Target) Translate(wish permission.Wish, calls []permission.Call) (Checked, error) {
	if t.Before.Translate == nil {
		return Checked{}, errNoLanguage
	}
	translation, err := t.Before.Translate(wish)
	if err != nil {
		return Checked{}, err
	}
	after, err := t.Files.Read(t.Runtime, t.Dir, translation.Edits...)
	if err != nil {
		return Checked{}, FileError{err}
	}
	checked := Checked{Wish: wish, Translation: translation, After: after}
	if !slices.ContainsFunc(calls, func(call permission.Call) bool { return fulfils(after, wish, call) }) {
		return Checked{}, t.whyNoEffect(checked, calls[0])
	}
	return checked, t.checkSideEffects(after, wish, calls)
}

// Recheck holds edits that were worked out earlier against the files as they are now. It needs no Before.
func (t Target) Recheck(wish permission.Wish, edits []permission.Edit) (err error) {
	t.Before, err = t.Files.Read(t.Runtime, t.Dir)
	if err != nil {
		return err
	}
	after, err := t.Files.Read(t.Runtime, t.Dir, edits...)
	if err != nil {
		return err
	}
	return t.checkSideEffects(after, wish, nil)
}

// checkSideEffects returns an error if the settings after a wish differ from Before in a way that it does not mean.
func (t Target) checkSideEffects(after *permission.Settings, wish permission.Wish, calls []permission.Call) error {
	for _, probe := range t.probesFor(wish, calls) {
		if err := t.checkProbe(after, wish, probe); err != nil {
			return err
		}
	}
	return nil
}

// predict leaves hooks out, since they would hide what the rules do.
func predict(settings *permission.Settings, call permission.Call) permission.Prediction {
	// A tool that is kept from the model counts as refused, unless its whole server is missing or off.
	if server := settings.Server(call.Server); call.Kind == rule.Server {
		call.WasMade = server == nil || server.Off != ""
	}
	return settings.PredictWithoutHooks(call)
}

// fulfils reports whether some settings decide a call as is wished. For a restriction, a stricter decision will do.
func fulfils(settings *permission.Settings, wish permission.Wish, call permission.Call) bool {
	decision := predict(settings, call).Decision
	if wish.Decision == permission.Allow {
		return decision == permission.Allow
	}
	return !decision.IsLooserThan(wish.Decision)
}

func (t Target) whyNoEffect(checked Checked, call permission.Call) error {
	after := checked.After
	addsNoRule := len(after.Rules) == len(t.Before.Rules)
	if problems := after.VoidingProblems(); addsNoRule && len(problems) > 0 {
		return errors.New(problems[0].String())
	}
	prediction := predict(after, call)
	switch {
	case addsNoRule && checked.Rule.Root != "" && !after.IsProjectTrusted:
		return errors.New("it reads no rules from a project that it has not been told to trust")
	case prediction.Rule != nil:
		place := prediction.Place
		return fmt.Errorf("its rule `%s` at %s:%d would win", prediction.Rule.Text(), place.File, place.Line)
	case addsNoRule || prediction.Place.File == "":
		return fmt.Errorf("it would not apply the rule %s", checked.Text)
	}
	return errors.New("a rule would have no effect, since " + prediction.Reason)
}

// probesFor returns the calls on which a wrong translation would show.
func (t Target) probesFor(wish permission.Wish, calls []permission.Call) []permission.Call {
	probes := slices.Concat(permission.Calls(rule.Shell, "ls", "git status"), permission.Examples(wish.Rule), calls)
	for _, call := range slices.Clone(probes) {
		probes = append(probes, permission.Neighbours(call)...)
	}
	for _, concern := range permission.Concerns() {
		probes = append(probes, concern.Calls...)
	}
	for _, existing := range t.Before.Rules {
		if mayOverlap(existing.Meaning, wish.Rule) {
			probes = append(probes, permission.Examples(existing.Meaning)...)
			probes = append(probes, permission.SharedExamples(wish.Rule, existing.Meaning)...)
		}
	}
	return probes
}

// mayOverlap is false for rules of two kinds, and for rules about two programs.
func mayOverlap(x, y rule.Rule) bool {
	if x.Kind != y.Kind || x.Kind != rule.Shell {
		return x.Kind == y.Kind
	}
	_, xStart := permission.ShapeOf(x.Pattern)
	_, yStart := permission.ShapeOf(y.Pattern)
	return strings.HasPrefix(xStart, yStart) || strings.HasPrefix(yStart, xStart)
}

// checkProbe returns an error if a translation changes what happens to a call in a way that its wish does not mean.
func (t Target) checkProbe(after *permission.Settings, wish permission.Wish, probe permission.Call) error {
	was := predict(t.Before, probe)
	now := predict(after, probe)
	if was.Decision == now.Decision && was.IsConfined == now.IsConfined {
		return nil
	}
	if !Covers(t.Before.Folders, wish, probe) {
		return fmt.Errorf("it would also change what happens to `%s`", probe)
	}
	isLoosened := now.Decision.IsLooserThan(was.Decision)
	if isLoosened && (wish.Decision != permission.Allow || IsDeliberate(was.Rule)) {
		return fmt.Errorf("it would loosen %s at %s:%d", cmp.Or(was.Rule.Text(), "the setting"), was.Place.File,
			was.Place.Line)
	}
	return nil
}

// IsDeliberate reports whether a rule picks out some calls, and is not just the default for a whole tool or server.
func IsDeliberate(written *permission.Rule) bool {
	if written == nil || written.Meaning.Kind == "" {
		return false
	}
	pattern := written.Meaning.Pattern
	if written.Meaning.Kind == rule.Server && written.Decision != permission.Deny {
		_, pattern = permission.ServerAndTool(pattern)
	}
	return strings.Trim(pattern, "./*") != ""
}

// Covers reports whether a wish is about a call, as Ambit's gate reads its rule.
func Covers(folders permission.Folders, wish permission.Wish, call permission.Call) bool {
	// The gate would want a second rule for what a runner such as npx starts.
	isPlainCommand := call.Kind == rule.Shell && !strings.ContainsAny(call.Subject, "|&;<>()$`\n")
	isCommandRule := wish.Rule.Kind == rule.Shell
	if isPlainCommand && isCommandRule && words.MatchWithOptionalArguments(wish.Rule.Pattern, call.Subject) {
		return true
	}
	world := authority.EmptyWorld(folders.Environment())
	return world.Covers(wish.Rule, authority.Decision(wish.Decision), authority.CallOf(call))
}
