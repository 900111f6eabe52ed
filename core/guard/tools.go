package guard

import (
	"slices"

	"ambit/core/grant"
	"ambit/core/words"
)

// destructiveTools matches the names of MCP tools that destroy something large.
const destructiveTools = "delete|destroy|drop|terminate|truncate " +
	"repo|repository|release|branch|project|database|table|collection|bucket|volume|cluster|namespace|stack|instance"

// Tool returns what a call of an MCP tool would lose, going by its name and by any SQL in its arguments.
// hasDatabase is set if its server is known to be for a database, or the call has an argument named "sql".
func Tool(tool string, arguments []string, hasDatabase bool) []Loss {
	if grant.ToolMatches(destructiveTools, tool) {
		stake := "destroys something that the server may not be able to bring back; check that it has a backup first"
		return []Loss{{Kind: Infrastructure, Stake: stake, Names: []string{tool}}}
	}
	// A "query" may also be a search in words.
	namesSQL := slices.Contains(words.SplitIdentifier(tool), "sql")
	runsSQL := namesSQL || hasDatabase && grant.MayRunSQL(tool)
	if !runsSQL {
		return nil
	}
	return withNames(withoutNil(lossInSQL(arguments)), tool)
}
