package plan

import (
	"errors"
	"strings"

	"ambit/core/setup"
	"ambit/readers/configedit"
)

// forEach runs a step for each item, and returns the runtimes that it changed something for. A step
// that a runtime does not support is left for the person, and is an error only if no step is supported.
// Any other error ends the plan, so that a change is made in all files or in none.
func forEach[T any](p *Plan, items []T, step func(T) (changed setup.RuntimeID, err error)) ([]setup.RuntimeID, error) {
	var changed []setup.RuntimeID
	var refusals []error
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
			return nil, err
		case runtime != "":
			changed = append(changed, runtime)
		}
	}
	if len(refusals) == len(items) {
		return nil, errors.Join(refusals...)
	}
	for _, refusal := range refusals {
		p.Leave(strings.TrimSuffix(refusal.Error(), ".") + ".")
	}
	return changed, nil
}
