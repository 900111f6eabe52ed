package portable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/shell"
	"ambit/core/words"
)

// Comparison finds the ways in which two copies of a server differ. It shows arguments and URLs, so the
// copies must be ones that may be shared. It never shows the value of a variable or a header.
type Comparison struct {
	// Here and There name the places of the two copies.
	Here, There string
	// SameValue reports whether a value here and one there are the same.
	SameValue func(here, there string) bool
	// IsOwnArgument, if set, picks the arguments that may differ from copy to copy.
	IsOwnArgument func(argument string) bool
}

// Differences returns a phrase for each difference in how two copies are started or reached.
func (c Comparison) Differences(here, there Server) []string {
	if (here.Transport == setup.Stdio) != (there.Transport == setup.Stdio) {
		return []string{c.contrast("is", here.Line(), there.Line())}
	}
	var differences []string
	if !c.SameValue(strings.TrimSuffix(here.URL, "/"), strings.TrimSuffix(there.URL, "/")) {
		differences = append(differences, c.contrast("reaches", here.Line(), there.Line()))
	}
	differences = append(differences, c.commandDifferences(here, there)...)
	if !c.SameValue(strings.TrimPrefix(withDots(here.Dir), "."), strings.TrimPrefix(withDots(there.Dir), ".")) {
		differences = append(differences, "it starts in another folder")
	}
	differences = append(differences, c.settingDifferences("", here.Env, there.Env)...)
	ofHeaders := c.settingDifferences("the header ", lowerCased(here.Headers), lowerCased(there.Headers))
	return append(differences, ofHeaders...)
}

func (c Comparison) contrast(verb, here, there string) string {
	return fmt.Sprintf("it %s %s %s, and %s %s", verb, here, c.Here, there, c.There)
}

func withDots(text string) string { return strings.ReplaceAll(text, Project, ".") }

// meaningfulWords leaves out the words of a command that do not change what it runs.
func (c Comparison) meaningfulWords(server Server) []string {
	argv := server.Argv()
	if len(argv) > 2 && argv[0] == "cmd" && argv[1] == "/c" {
		argv = argv[2:]
	}
	// A desktop program often needs the whole path of a launcher that a shell finds by itself.
	if name := argv[0][strings.LastIndexAny(argv[0], `/\`)+1:]; words.InList("npx uvx uv node docker bunx", name) {
		argv[0] = name
	}
	var meaningful []string
	for _, word := range argv {
		isOwn := c.IsOwnArgument != nil && c.IsOwnArgument(word)
		previous := len(meaningful) - 1
		switch {
		case isOwn && previous > 0 && strings.HasPrefix(meaningful[previous], "--") && !strings.HasPrefix(word, "-"):
			meaningful = meaningful[:previous]
		case !isOwn && word != "-y" && word != "--yes":
			unversioned := strings.TrimSuffix(strings.TrimSuffix(word, "@latest"), ":latest")
			meaningful = append(meaningful, withDots(unversioned))
		}
	}
	return meaningful
}

// commandDifferences names the words that only one of two commands has. Their order does not count.
func (c Comparison) commandDifferences(here, there Server) []string {
	var onlyHere []string
	onlyThere := c.meaningfulWords(there)
	for _, word := range c.meaningfulWords(here) {
		if i := slices.IndexFunc(onlyThere, func(other string) bool { return c.SameValue(word, other) }); i >= 0 {
			onlyThere = slices.Delete(onlyThere, i, i+1)
		} else {
			onlyHere = append(onlyHere, word)
		}
	}
	shown := func(argv []string) string { return shell.Quote(secret.MaskLaunch(argv)) }
	switch {
	case len(onlyHere) > 0 && len(onlyThere) > 0:
		return []string{c.contrast("runs with", shown(onlyHere), shown(onlyThere))}
	case len(onlyHere) > 0:
		return []string{"it runs with " + shown(onlyHere) + " only " + c.Here}
	case len(onlyThere) > 0:
		return []string{"it runs with " + shown(onlyThere) + " only " + c.There}
	}
	return nil
}

func lowerCased(headers map[string]string) map[string]string {
	lower := map[string]string{}
	for name, value := range headers {
		lower[strings.ToLower(name)] = value
	}
	return lower
}

func (c Comparison) settingDifferences(noun string, here, there map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(here)), slices.Collect(maps.Keys(there)))
	slices.Sort(names)
	var differences []string
	for _, name := range slices.Compact(names) {
		valueHere, isHere := here[name]
		valueThere, isThere := there[name]
		switch {
		case !isThere:
			differences = append(differences, noun+name+" is set only "+c.Here)
		case !isHere:
			differences = append(differences, noun+name+" is set only "+c.There)
		case !c.SameValue(withDots(valueHere), withDots(valueThere)):
			differences = append(differences, noun+name+" has another value")
		}
	}
	return differences
}

// SameButForVariables reports whether two values are the same, whichever variables they refer to.
func SameButForVariables(here, there string) bool {
	unnamed := func(Ref) string { return RefTo("_") }
	// A runtime that takes no default gets the default itself.
	defaulted := func(ref Ref) string { return cmp.Or(ref.Default, RefTo("_")) }
	return ReplaceRefs(here, unnamed) == ReplaceRefs(there, unnamed) ||
		ReplaceRefs(here, defaulted) == ReplaceRefs(there, defaulted)
}
