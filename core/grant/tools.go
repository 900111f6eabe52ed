package grant

import (
	"slices"
	"strings"

	"ambit/core/tree"
	"ambit/core/words"
)

// OfTool returns what calling a tool uses of the capabilities that its server
// provides. arguments are the call's texts, in which SQL is looked for.
func OfTool(provided []*tree.Capability, tool string, arguments []string) []Use {
	name := stems(words.SplitIdentifier(tool))
	statements := sqlIn(name, arguments)
	var named, fitting []Use
	for _, c := range provided {
		if action := actionFor(c, append(statements, name)); action != "" {
			named = append(named, UseOf(c, action))
		} else if len(provided) == 1 || slices.ContainsFunc(c.ToolNouns, func(noun string) bool { return slices.Contains(name, noun) }) {
			fitting = append(fitting, usual(c, name))
		}
	}
	if len(named)+len(fitting) == 0 && len(provided) > 0 {
		return []Use{usual(provided[0], name)}
	}
	return append(fitting, named...)
}

// stems drops a plural's "s", and an ending such as "by id".
func stems(name []string) []string {
	if at := slices.Index(name, "by"); at > 0 {
		name = name[:at]
	}
	for i, word := range name {
		if len(word) > 3 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
			name[i] = strings.TrimSuffix(word, "s")
		}
	}
	return name
}

func oneOf(alternatives, word string) bool {
	return slices.Contains(strings.Split(alternatives, "|"), word)
}

// Looks reports whether a tool's name says that it changes nothing.
func Looks(tool string) bool { return looks(stems(words.SplitIdentifier(tool))) }

func looks(name []string) bool {
	const reading = "get|list|read|search|find|fetch|retrieve|describe|show|view|query|count|check|snapshot|screenshot|lookup|tree|info|status|diff|log"
	const changing = "create|update|delete|remove|write|set|add|edit|move|run|execute|send"
	says := func(verbs string) bool {
		return slices.ContainsFunc(name, func(word string) bool { return oneOf(verbs, word) })
	}
	return says(reading) && (!says(changing) || oneOf(reading, name[0]))
}

// usual is the use for a tool that no action names.
func usual(c *tree.Capability, name []string) Use {
	if !looks(name) {
		return UseOf(c, "")
	}
	use := UseOf(c, c.ReadAction)
	if use.Action == "" && c.ObserveMode != "" {
		use.Default = c.ObserveMode
	}
	return use
}

// actionFor returns the strictest action that one of names fits.
func actionFor(c *tree.Capability, names [][]string) string {
	for _, mode := range []tree.Mode{tree.Forbidden, tree.Confirm, tree.Autonomous} {
		for _, action := range c.Actions {
			for _, pattern := range action.ToolPatterns {
				if action.Mode == mode && slices.ContainsFunc(names, func(name []string) bool { return fits(pattern, name) }) {
					return action.Name
				}
			}
		}
	}
	return ""
}

// fits takes "verbs nouns", or verbs alone. The noun must be what the verb is
// done to: "delete_issue_comment" deletes no issue, and "list_refunds" makes none.
func fits(pattern string, name []string) bool {
	verbs, nouns, hasNoun := strings.Cut(pattern, " ")
	verb := slices.IndexFunc(name, func(word string) bool { return oneOf(verbs, word) })
	if verb < 0 || looks(name) && !looks(name[verb:verb+1]) {
		return false
	}
	rest := slices.Delete(slices.Clone(name), verb, verb+1)
	return !hasNoun || len(rest) > 0 && oneOf(nouns, rest[len(rest)-1])
}

// sqlIn names each statement that a tool is given as a tool would be named.
func sqlIn(name, arguments []string) (names [][]string) {
	if !slices.ContainsFunc(name, func(word string) bool { return oneOf("sql|query|execute|migration|statement|transaction", word) }) {
		return nil
	}
	for _, argument := range arguments {
		for statement := range strings.SplitSeq(withoutProse(argument), ";") {
			switch first := append(words.Split(statement), "", ""); {
			case oneOf("drop|create|alter", first[0]):
				names = append(names, first[:2])
			case first[0] == "truncate":
				names = append(names, []string{"drop", "table"})
			case oneOf("insert|update|delete|merge|replace", first[0]):
				names = append(names, []string{"write", "row"})
			case first[0] == "select":
				names = append(names, []string{"read", "row"})
			}
		}
	}
	return names
}

// withoutProse drops SQL's comments and strings.
func withoutProse(sql string) string {
	var code strings.Builder
	for i := 0; i < len(sql); i++ {
		for _, pair := range [][2]string{{"'", "'"}, {"--", "\n"}, {"/*", "*/"}} {
			if strings.HasPrefix(sql[i:], pair[0]) {
				_, rest, _ := strings.Cut(sql[i+len(pair[0]):], pair[1])
				sql, i = " "+rest, 0
			}
		}
		code.WriteByte(sql[i])
	}
	return code.String()
}
