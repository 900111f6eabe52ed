package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

// doctorOptions are the flags of "ambit doctor".
type doctorOptions struct {
	ops.DoctorInput
	format                       string
	exitCode, fix, yes, isDryRun bool
}

func (a *app) doctorCommand() *cobra.Command {
	var options doctorOptions
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Every problem in your agents' files, the worst first, with its fix",
		Example: "ambit doctor\nambit doctor --fix\nambit doctor --project --exit-code --format github",
		Args:    onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.check(a.json); err != nil {
				return err
			}
			if options.fix {
				return a.fixProblems(command, options)
			}
			return a.showProblems(command, options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.All, "all", false, "also show the notes, which are matters of taste")
	flags.BoolVar(&options.Project, "project", false, "look only at the repository's own files")
	flags.BoolVar(&options.exitCode, "exit-code", false, "exit 1 if there is a problem")
	flags.StringVar(&options.format, "format", "text", "print as `FORMAT`: text, sarif or github")
	flags.BoolVar(&options.fix, "fix", false, "show each fix that has one right answer, and ask whether to make it")
	flags.BoolVar(&options.yes, "yes", false, "with --fix, make every such fix without asking")
	flags.BoolVar(&options.isDryRun, "dry-run", false, "with --fix, show the fixes, and write nothing")
	return declareOperations(command, ops.Doctor, ops.Fix)
}

func (o doctorOptions) check(printsJSON bool) error {
	switch {
	case !words.InList("text sarif github", o.format):
		return fmt.Errorf("no format %q; write text, sarif or github", o.format)
	case o.format != "text" && (printsJSON || o.fix):
		return errors.New("--format goes with neither --json nor --fix")
	case !o.fix && (o.yes || o.isDryRun):
		return errors.New("--yes and --dry-run go with --fix")
	}
	return nil
}

// showProblems does not warn of a broken file, since that is part of its answer.
func (a *app) showProblems(command *cobra.Command, options doctorOptions) error {
	loaded, err := ops.Doctor.Load(a.session(), options.DoctorInput)
	if err != nil {
		return err
	}
	if !options.Project {
		a.warnIfNoConfig(loaded, ops.Doctor.Info)
	}
	answer, err := callOn(a, command, ops.Doctor, loaded, options.DoctorInput)
	if err != nil {
		return err
	}
	switch options.format {
	case "sarif":
		err = a.printJSON(sarifLogOf(answer))
	case "github":
		_, err = fmt.Fprint(a.stdout, gitHubAnnotations(answer))
	default:
		err = show(a, answer, func(p *page, answer api.Doctor) { p.doctor(answer, options) })
	}
	if err == nil && (loaded.HasMissingFile || options.exitCode && answer.HasProblems()) {
		return errReported
	}
	return err
}

func (p *page) doctor(answer api.Doctor, options doctorOptions) {
	p.doctorHeadline(answer, options.All)
	for i, problem := range answer.Problems {
		isFirstOfKind := i == 0 ||
			answer.Problems[i-1].Code != problem.Code ||
			answer.Problems[i-1].Severity != problem.Severity
		if isFirstOfKind {
			p.BlankLine()
			p.Paragraph(severityStyle(problem.Severity).Of(string(problem.Severity)),
				term.Bold.Of(problem.Code.Kind().Title), dim("(%s)", problem.Code))
			p.Indented(2, term.Dim.Of(problem.Cost))
		}
		position := []term.Text{plain(" "), term.Cyan.Of(p.AbbreviateHome(problemPosition(problem)))}
		if problem.Fixable {
			position = append(position, term.Green.Of("fixable"))
		}
		p.Line(position...)
		p.Indented(4, term.Plain.Of(p.AbbreviateHome(problem.Message)))
	}
	switch {
	case slices.ContainsFunc(answer.Problems, func(problem setup.Problem) bool { return problem.Fixable }):
		p.suggestChange("doctor", "--fix")
	case !answer.HasProblems() && !options.Project:
		p.suggestCommand("verify")
	}
}

func (p *page) doctorHeadline(answer api.Doctor, showsNotes bool) {
	var problems, fixable int
	for _, problem := range answer.Problems {
		if problem.Severity != setup.Note {
			problems++
		}
		if problem.Fixable {
			fixable++
		}
	}
	headline := []term.Text{bold("%s.", words.Count(problems, "problem"))}
	if problems == 0 {
		headline[0] = bold("No problem was found in the files.")
	}
	if fixable > 0 {
		headline = append(headline, plain("Ambit can fix %d.", fixable))
	}
	if answer.Notes > 0 && !showsNotes {
		headline = append(headline, dim("--all adds %s.", words.Count(answer.Notes, "note")))
	}
	if answer.Silenced > 0 {
		headline = append(headline, dim("ambit.toml silences %d.", answer.Silenced))
	}
	p.Paragraph(headline...)
}

func severityStyle(severity setup.Severity) term.Style {
	switch severity {
	case setup.Error:
		return term.Red
	case setup.Warning:
		return term.Yellow
	}
	return term.Dim
}
