package plan

import (
	"errors"
	"fmt"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/configedit"
)

// Fix repairs some problems, each of which has a repair.
func (p *Plan) Fix(problems []setup.Problem) error {
	fixed := 0
	for _, problem := range problems {
		err := p.Try(func() error { return p.Repair(problem) })
		switch {
		case errors.Is(err, configedit.ErrOvertaken):
			p.Leave(fmt.Sprintf(`%s:%d was not fixed, because %s; run "ambit doctor --fix" again.`,
				problem.File, problem.Line, err))
		case err != nil:
			return err
		default:
			fixed++
			p.Title = problem.Repair.Title
		}
	}
	if fixed > 1 {
		p.Title = "Fix " + words.Count(fixed, "problem")
	}
	return nil
}
