package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/configedit"
)

// forEach runs a step for each item, and returns the runtimes that it changed something for. A step
// that a runtime does not support is left for the person, and is an error only if no step is supported.
// Any other error ends the plan, so that a change is made in all files or in none.
func forEach[T any](p *Plan, items []T, step func(T) (changed setup.RuntimeID, err error)) ([]setup.RuntimeID, error) {
	changed, refusals, err := tryEach(p, items, step)
	if err != nil && len(items) > 1 && !strings.Contains(err.Error(), "changed") {
		return nil, errors.Join(err, errors.New("nothing was changed, since a change is made in all files or in none"))
	}
	if err != nil {
		return nil, err
	}
	if len(refusals) == len(items) {
		return nil, errors.Join(refusals...)
	}
	p.leaveRefusals(refusals)
	return changed, nil
}

// tryEach is forEach for a caller that decides what to make of the steps that are not supported.
func tryEach[T any](
	p *Plan, items []T, step func(T) (setup.RuntimeID, error),
) (changed []setup.RuntimeID, refusals []error, err error) {
	for _, item := range items {
		var runtime setup.RuntimeID
		err := p.Try(func() (err error) {
			runtime, err = step(item)
			return err
		})
		_, isUnsupported := errors.AsType[unsupportedError](err)
		switch {
		case isUnsupported, errors.Is(err, configedit.ErrNotAnEntry):
			refusals = append(refusals, err)
		case err != nil:
			return nil, nil, err
		case runtime != "":
			changed = append(changed, runtime)
		}
	}
	return changed, refusals, nil
}

func (p *Plan) leaveRefusals(refusals []error) {
	for _, refusal := range refusals {
		if limit, isLimit := errors.AsType[runtimeLimit](refusal); isLimit {
			p.leaveIn(limit.runtime, limit.consequence)
		} else {
			p.Leave(strings.TrimSuffix(refusal.Error(), ".") + ".")
		}
	}
}

// unsupportedError says why a runtime cannot take part in a change. The other runtimes still do.
type unsupportedError struct{ error }

func (e unsupportedError) Unwrap() error { return e.error }

func unsupported(format string, args ...any) error {
	return unsupportedError{fmt.Errorf(format, args...)}
}

// runtimeLimit is a reason for an unsupportedError that many runtimes may share.
type runtimeLimit struct{ runtime, consequence string }

func (l runtimeLimit) Error() string { return "in " + l.runtime + ", " + l.consequence }

func unsupportedIn(runtimeName, format string, args ...any) error {
	return unsupportedError{runtimeLimit{runtime: runtimeName, consequence: fmt.Sprintf(format, args...)}}
}

// leaveIn leaves a step for the person in one runtime. Runtimes with the same step share one sentence.
func (p *Plan) leaveIn(runtimeName, step string) {
	sentence := func() string { return fmt.Sprintf("In %s, %s.", words.List(p.leftIn[step], "and"), step) }
	if slices.Contains(p.leftIn[step], runtimeName) {
		return
	}
	earlier := sentence()
	p.ManualSteps = slices.DeleteFunc(slices.Clone(p.ManualSteps), func(other string) bool { return other == earlier })
	p.leftIn[step] = append(p.leftIn[step], runtimeName)
	p.Leave(sentence())
}
