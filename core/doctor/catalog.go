package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
)

// catalogProblems finds the servers that their makers have retired, and those that follow every new release.
func catalogProblems(s *setup.Setup) []setup.Problem {
	var problems []setup.Problem
	for _, entry := range s.Entries {
		for _, d := range ownDeclarations(entry) {
			if retirement := retirementOf(s, entry, d); retirement != "" {
				problems = append(problems, problemOf(setup.ServerRetired, entry, d, "%q %s", d.Name, retirement))
			}
			if slices.ContainsFunc(d.Launch.Args, isLatest) {
				const message = `%q runs "latest", whatever that is on the day; ` +
					"name a version to decide when it changes"
				problems = append(problems, problemOf(setup.VersionUnpinned, entry, d, message, d.Name))
			}
		}
	}
	return problems
}

// ownDeclarations returns the declarations of a server that are on, and that the person wrote. It has each line once.
func ownDeclarations(entry *setup.Entry) []*setup.Declaration {
	var own []*setup.Declaration
	for _, d := range entry.Declarations {
		isListed := slices.ContainsFunc(own, func(other *setup.Declaration) bool {
			return other.File == d.File && other.Line == d.Line
		})
		if d.Launch != nil && d.Enabled() && d.Via == "" && !d.IsBorrowed && !isListed {
			own = append(own, d)
		}
	}
	return own
}

func problemOf(
	code setup.ProblemCode, entry *setup.Entry, d *setup.Declaration, format string, args ...any,
) setup.Problem {
	problem := setup.NewProblem(code, d.File, d.Line, fmt.Sprintf(format, args...))
	problem.Entry = entry.ID
	return problem
}

func isLatest(argument secret.Text) bool {
	return strings.HasSuffix(argument.Reveal(), "@latest") || strings.HasSuffix(argument.Reveal(), ":latest")
}

// retirementOf says that a server is retired and what replaces it, in words that follow its name.
// It is "" for any other.
func retirementOf(s *setup.Setup, entry *setup.Entry, d *setup.Declaration) string {
	if entry.Product == nil {
		return ""
	}
	listedAs := s.Catalog.ListedIdentity(entry.Identity)
	retirement, isRetired := s.Catalog.Guide(entry.Product.ID).Retired[listedAs]
	if !isRetired {
		return ""
	}
	_, name := listedAs.Split()
	finding := fmt.Sprintf("is %s, which its makers have %s", name, retirement.Status)
	replacement := s.Catalog.ServerByID(retirement.ReplacedBy)
	if replacement == nil && len(entry.Product.Provides) > 0 {
		return fmt.Sprintf(`%s, naming no successor; "ambit goal %s" shows other ways`,
			finding, entry.Product.Provides[0])
	}
	if replacement == nil {
		return finding + ", naming no successor; remove it when you can do without it"
	}
	guide := s.Catalog.Guide(replacement.ID)
	if guide.Add == nil || d.Runtime == setup.UnknownRuntime {
		return fmt.Sprintf("%s; replace it with the %s server of %s", finding, replacement.Name, guide.Source)
	}
	return fmt.Sprintf(`%s; replace it with the %s server of %s, by "ambit remove %s" and "ambit add %s --to %s"`,
		finding, replacement.Name, guide.Source, words.ShellQuote(string(entry.ID)), replacement.ID, d.Runtime)
}
