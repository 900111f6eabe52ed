package grant

import (
	"ambit/core/sqltext"
	"ambit/core/words"
)

// MayRunSQL reports whether the name of an MCP tool says that its arguments may be SQL.
func MayRunSQL(tool string) bool { return parseToolName(tool).mayRunSQL() }

func (n toolName) mayRunSQL() bool {
	return n.hasAny("sql|query|execute|migration|statement|transaction")
}

// sqlStatements returns a name for each SQL statement in the arguments of a tool that runs SQL.
// It is the name of a tool that would do the same, so that the patterns of actions match statements too.
func sqlStatements(tool toolName, arguments []string) []toolName {
	if !tool.mayRunSQL() {
		return nil
	}
	var names []toolName
	for _, argument := range arguments {
		for _, statement := range sqltext.Statements(argument) {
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
