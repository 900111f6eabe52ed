package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/core/words"
)

// serverCopy is one runtime's declaration of a server.
type serverCopy struct {
	entry    *setup.Entry
	declared *setup.Declaration
	portable.Described
}

// differingCopies compares each copy of a server with the one that most runtimes have.
func differingCopies(s *setup.Setup, home string) []setup.Problem {
	describer := portable.Describer{Home: home, ProjectRoot: s.ProjectRoot, Shares: true}
	var problems []setup.Problem
	for _, copies := range groupCopies(s) {
		if len(copies) < 2 {
			continue
		}
		for i, one := range copies {
			copies[i].Described = describer.Describe(one.declared, s.RuntimeOf(one.declared).ServerBehavior)
			copies[i].Env = withoutInherited(copies[i].Env)
		}
		copies = slices.DeleteFunc(copies, func(one serverCopy) bool { return one.Err != nil })
		if len(copies) < 2 {
			continue
		}
		usual := mostCommon(s, copies)
		for _, one := range copies {
			differences := differencesOf(s, one, usual)
			if len(differences) == 0 || one.declared.Runtime == usual.declared.Runtime {
				continue
			}
			const message = `%q differs from its copy in %s at %s:%d: %s; if that is not meant, ` +
				`run "ambit add %s --from %s --to %s --replace"`
			problem := problemOf(setup.CopiesDiffer, one.entry, one.declared, message,
				one.declared.Name, s.RuntimeName(usual.declared.Runtime), usual.declared.File, usual.declared.Line,
				strings.Join(differences, ", and "),
				words.ShellQuote(usual.entry.ID.Name()), usual.declared.Runtime, one.declared.Runtime)
			problem.Runtime = one.declared.Runtime
			problems = append(problems, problem)
		}
	}
	return problems
}

// groupCopies groups the declarations that run one program under one name. One with another name, such as
// "db-prod" beside "db-dev", is there to differ. So is a project's copy, which is not held against the user's.
func groupCopies(s *setup.Setup) [][]serverCopy {
	var groups [][]serverCopy
	indexByKey := map[string]int{}
	for _, entry := range s.Entries {
		for _, d := range ownDeclarations(entry) {
			key := fmt.Sprintf("%t %q %q", d.Scope.IsInProject(), entry.Identity, portable.PlainName(d.Name))
			index, isKnown := indexByKey[key]
			if !isKnown {
				index = len(groups)
				indexByKey[key] = index
				groups = append(groups, nil)
			}
			groups[index] = append(groups[index], serverCopy{entry: entry, declared: d})
		}
	}
	return groups
}

// withoutInherited leaves out the variables that say only where programs are, which a desktop runtime must be told.
func withoutInherited(env map[string]string) map[string]string {
	env = maps.Clone(env)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return words.InList("PATH HOME SystemRoot SYSTEMROOT APPDATA", name)
	})
	return env
}

// mostCommon returns the first copy of those that most others agree with.
func mostCommon(s *setup.Setup, copies []serverCopy) serverCopy {
	best := copies[0]
	mostAgreeing := 0
	for _, candidate := range copies {
		agreeing := 0
		for _, other := range copies {
			if len(differencesOf(s, other, candidate)) == 0 {
				agreeing++
			}
		}
		if agreeing > mostAgreeing {
			best = candidate
			mostAgreeing = agreeing
		}
		if 2*agreeing > len(copies) {
			break
		}
	}
	return best
}

func differencesOf(s *setup.Setup, here, there serverCopy) []string {
	comparison := portable.Comparison{
		Here:  "here",
		There: "there",
		SameValue: func(valueHere, valueThere string) bool {
			filledHere, isKnownHere := here.fill(s, valueHere)
			filledThere, isKnownThere := there.fill(s, valueThere)
			if isKnownHere && isKnownThere {
				return filledHere == filledThere
			}
			return mayMatch(filledHere, filledThere)
		},
		// Some servers are told which agent starts them.
		IsOwnArgument: func(argument string) bool {
			parts := words.Split(argument)
			namesRuntime := func(one serverCopy) bool {
				return slices.Contains(parts, words.Split(string(one.declared.Runtime))[0])
			}
			namesClient := namesRuntime(here) || namesRuntime(there) || slices.Contains(parts, "ide")
			return !strings.ContainsAny(argument, "/@") && namesClient
		},
	}
	return comparison.Differences(here.withoutPassedOn(s, there), there.withoutPassedOn(s, here))
}

// withoutPassedOn leaves out a variable that this copy passes on by its name, and the other one inherits.
func (c serverCopy) withoutPassedOn(s *setup.Setup, other serverCopy) portable.Server {
	server := c.Server
	server.Env = maps.Clone(server.Env)
	maps.DeleteFunc(server.Env, func(name, value string) bool {
		_, isSetByOther := other.Env[name]
		_, isWrittenOut := c.Keys[name]
		inheritsAll := s.RuntimeOf(other.declared).InheritsEnv == setup.InheritAll
		return value == portable.RefTo(name) && !isWrittenOut && !isSetByOther && inheritsAll
	})
	return server
}

// fill returns a value with its keys and variables filled in. A variable that is not set becomes "*".
func (c serverCopy) fill(s *setup.Setup, value string) (filled string, isKnown bool) {
	isKnown = true
	filled = portable.ReplaceRefs(value, func(ref portable.Ref) string {
		text := cmp.Or(c.Keys[ref.Name].Reveal(), s.Variables[ref.Name].Reveal(), ref.Default)
		isKnown = isKnown && text != ""
		return cmp.Or(text, "*")
	})
	return filled, isKnown
}

func mayMatch(one, other string) bool {
	return words.MatchWildcard(one, other) || words.MatchWildcard(other, one)
}
