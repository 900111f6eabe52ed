package ops

import (
	"context"
	"slices"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/native/source"
	"ambit/readers/configedit"
	"ambit/readers/plan"
)

// DoctorInput is the input of Doctor.
type DoctorInput struct {
	All     bool `json:"all,omitempty" jsonschema:"also the notes"`
	Project bool `json:"project,omitempty" jsonschema:"only the repository's own files"`
}

func (in DoctorInput) level() source.Level {
	if in.Project {
		return source.ProjectAlone
	}
	return source.WithoutWrites
}

// Doctor lists every problem in the files, the worst first.
var Doctor = &Operation[DoctorInput, api.Doctor]{
	Info:  Info{Name: "doctor", Effect: Reads},
	Needs: func(in DoctorInput) (source.Needs, error) { return source.Needs{Level: in.level()}, nil },
	Run: func(_ context.Context, c *Call, in DoctorInput) (api.Doctor, error) {
		if in.Project && !c.Source.IsOwnSetup() {
			return api.Doctor{}, InputError{ErrOwnSetupOnly}
		}
		return c.Doctor(in.All), nil
	},
}

// FixInput is the input of Fix.
type FixInput struct {
	DoctorInput
	// IDs, unless it is nil, lists the fixes to make.
	IDs    []string `json:"ids,omitempty"`
	DryRun bool     `json:"dry_run,omitempty"`
}

// Fix repairs the problems that have one right answer, as one proposal.
var Fix = &Operation[FixInput, api.Fixes]{
	Info: changeInfo("fix"),
	Run: func(ctx context.Context, c *Call, in FixInput) (answer api.Fixes, err error) {
		answer.Change, err = runChange(ctx, c, ChangeOptions{DryRun: in.DryRun}, func(c *Call, p *plan.Plan) error {
			answer.Fixes = fixesOf(c, in, p)
			var problems []setup.Problem
			for _, fix := range answer.Fixes {
				problems = append(problems, fix.Problem)
			}
			return p.Fix(problems)
		})
		if answer.Proposal != "" {
			c = c.reloaded()
		}
		answer.Remaining = len(problemsFor(c, in))
		return answer, err
	},
}

// problemsFor returns the problems as the whole machine has them, since a repair may depend on a variable.
func problemsFor(c *Call, in FixInput) []setup.Problem {
	problems := c.Doctor(false).Problems
	if !in.Project {
		return problems
	}
	ofProject := c.Source.Load(source.ProjectAlone).Doctor(false).Problems
	return slices.DeleteFunc(problems, func(problem setup.Problem) bool {
		return !slices.ContainsFunc(ofProject, func(other setup.Problem) bool {
			return other.Code == problem.Code && other.File == problem.File && other.Line == problem.Line
		})
	})
}

// fixesOf works out each fix by itself, for its diff. One that cannot be made is left for the person in p.
func fixesOf(c *Call, in FixInput, p *plan.Plan) []api.Fix {
	fixes := []api.Fix{}
	for _, problem := range problemsFor(c, in) {
		id := api.FixID(problem)
		if !problem.Fixable || in.IDs != nil && !slices.Contains(in.IDs, id) {
			continue
		}
		editor := configedit.New(c.machine(), "")
		if err := editor.Repair(problem); err != nil {
			p.Leave(err.Error() + ".")
			continue
		}
		edits := newEdit(true, editor).answer().Edits
		fixes = append(fixes, api.Fix{ID: id, Title: problem.Repair.Title, Problem: problem, Edits: edits})
	}
	return fixes
}
