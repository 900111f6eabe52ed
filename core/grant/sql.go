package grant

import (
	"strings"

	"ambit/core/words"
)

// sqlStatements returns a name for each SQL statement in the arguments of a tool that runs SQL.
// It is the name of a tool that would do the same, so that the patterns of actions match statements too.
func sqlStatements(tool toolName, arguments []string) []toolName {
	if !tool.hasAny("sql|query|execute|migration|statement|transaction") {
		return nil
	}
	var names []toolName
	for _, argument := range arguments {
		for statement := range strings.SplitSeq(stripCommentsAndStrings(argument), ";") {
			if name := statementName(statement); name != nil {
				names = append(names, name)
			}
		}
	}
	return names
}

// statementName returns a name such as "drop table" or "write row", or nil for a statement that it does not know.
func statementName(statement string) toolName {
	// The padding gives a short statement an empty verb and object.
	keywords := append(words.Split(statement), "", "")
	verb := keywords[0]
	object := keywords[1]
	switch verb {
	case "drop", "create", "alter":
		return toolName{verb, object}
	case "truncate":
		return toolName{"drop", "table"}
	case "insert", "update", "delete", "merge", "replace":
		return toolName{"write", "row"}
	case "select":
		return toolName{"read", "row"}
	}
	return nil
}

// stripCommentsAndStrings replaces each comment and string in SQL with a space.
// One that is never closed runs to the end of the text.
func stripCommentsAndStrings(sql string) string {
	var code strings.Builder
	for sql != "" {
		if rest, ok := skipCommentOrString(sql); ok {
			code.WriteByte(' ')
			sql = rest
			continue
		}
		code.WriteByte(sql[0])
		sql = sql[1:]
	}
	return code.String()
}

// skipCommentOrString returns what follows the comment or string that sql starts with, if it starts with one.
func skipCommentOrString(sql string) (rest string, ok bool) {
	delimiters := []struct{ opening, closing string }{{"'", "'"}, {"--", "\n"}, {"/*", "*/"}}
	for _, delimiter := range delimiters {
		if inside, ok := strings.CutPrefix(sql, delimiter.opening); ok {
			_, after, _ := strings.Cut(inside, delimiter.closing)
			return after, true
		}
	}
	return "", false
}
