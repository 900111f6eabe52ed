package guard

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/sqltext"
	"ambit/core/words"
)

// sqlLoss returns what the SQL of a database's client destroys, or nil.
func (i *Inspector) sqlLoss(command *shell.Command, program string, args []string) *Loss {
	texts := []string{command.Input}
	for _, arg := range args {
		isScratchFile := isNamed(databaseNames, arg) && command.Place == shell.Local &&
			i.isScratch(i.Resolve(shell.AbsolutePath(command.Dir, arg)))
		if arg == ":memory:" || isScratchFile {
			return nil
		}
		texts = append(texts, withoutOptionName(arg))
	}
	// Input that is not known may be a file that the line reads, as in "psql < reset.sql".
	readers := []*shell.Command{command}
	if !shell.IsKnown(command.Input) {
		readers = i.script
	}
	loss := lossInSQL(slices.Concat(texts, i.sqlFilesOf(readers)))
	if loss != nil {
		loss.Names = append(loss.Names, program)
	}
	return loss
}

// withoutOptionName returns the value in "--command=SQL" or "-eSQL", and any other argument as it is.
func withoutOptionName(arg string) string {
	name, value, _ := strings.Cut(arg, "=")
	switch {
	case strings.HasPrefix(name, "--") && !strings.ContainsAny(name, " \n"):
		return value
	case len(arg) > 2 && arg[0] == '-' && arg[1] != '-':
		return arg[2:]
	}
	return arg
}

// sqlFilesOf returns the text of each .sql file that some commands on this machine are given.
func (i *Inspector) sqlFilesOf(commands []*shell.Command) []string {
	var texts []string
	for _, command := range commands {
		for _, access := range command.Accesses {
			isSQL := path.Ext(access.Path) == ".sql" && shell.IsKnown(access.Path)
			if isSQL && !access.Changes() && command.Place == shell.Local && i.Disk != nil {
				texts = append(texts, strings.TrimPrefix(i.Disk.ReadFile(i.Resolve(access.Path)), "\ufeff"))
			}
		}
	}
	return texts
}

// lossInSQL returns the loss of the first statement that drops data or changes every row, or nil.
func lossInSQL(texts []string) *Loss {
	var found *Loss
	var created []string
	for _, text := range texts {
		for _, statement := range sqltext.Statements(withoutClientCommands(text)) {
			keywords := topLevelWords(statement)
			switch {
			case len(keywords) == 0:
			case keywords[0] == "rollback" && len(keywords) == 1:
				// A transaction that is rolled back is a dry run.
				found = nil
			case keywords[0] == "commit" && found != nil:
				return found
			case keywords[0] == "create" && !slices.Contains(keywords, "exists"):
				created = append(created, wordAfter(keywords, "table"))
			case found == nil:
				found = statementLoss(keywords, created)
			}
		}
	}
	return found
}

// withoutClientCommands ends a statement at each line that is for the client, such as "\c shop", ".mode csv" or "GO".
func withoutClientCommands(sql string) string {
	var kept strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(sql, "\r", "\n")) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, `\`) || strings.HasPrefix(trimmed, ".") || strings.EqualFold(trimmed, "go") {
			line = ";\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// topLevelWords returns the words of a statement in lower case, without what is in parentheses and without quotes.
func topLevelWords(statement string) []string {
	depth := 0
	outer := strings.Map(func(r rune) rune {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
			return ' '
		case ',':
			return ' '
		case '"', '`':
			return -1
		}
		if depth > 0 {
			return ' '
		}
		return r
	}, statement)
	return strings.Fields(strings.ToLower(outer))
}

// wordAfter returns the word that follows a keyword, or "". It skips the words that may come before a table's name.
func wordAfter(keywords []string, keyword string) string {
	index := slices.Index(keywords, keyword)
	if index < 0 {
		return ""
	}
	for _, word := range keywords[index+1:] {
		if !words.InList("if exists only table", word) {
			return word
		}
	}
	return ""
}

// statementLoss returns nil for a statement that keeps the data, or whose table is temporary or was just created.
func statementLoss(keywords, created []string) *Loss {
	const backUp = "; take a dump first"
	const narrow = "; a WHERE clause would narrow it"
	verb := keywords[0]
	var stake, object string
	switch {
	case verb == "drop" && len(keywords) > 2 && words.InList("database schema table keyspace owned", keywords[1]):
		stake = "drops a " + strings.Replace(keywords[1], "owned", "user's tables", 1) + " with all its data" + backUp
		object = wordAfter(keywords, keywords[1])
	case verb == "truncate":
		stake = "deletes every row of a table" + backUp
		object = wordAfter(keywords, verb)
	case verb == "alter" && dropsColumn(keywords):
		stake = "drops a column with all its data" + backUp
		object = wordAfter(keywords, "table")
		verb = "drop"
	case verb == "delete" && affectsEveryRow(keywords):
		stake = "deletes every row of a table" + narrow
		object = wordAfter(keywords, "from")
	case verb == "update" && slices.Contains(keywords, "set") && affectsEveryRow(keywords):
		stake = "updates every row of a table" + narrow
		object = wordAfter(keywords, verb)
	}
	if object == "" || slices.Contains(created, object) || isNamed("tmp_* temp_* temp.* pg_temp.* #*", object) {
		return nil
	}
	return &Loss{Kind: Database, Stake: stake, Examples: object, Names: []string{verb}}
}

func dropsColumn(keywords []string) bool {
	const otherObjects = "constraint index key primary foreign default not check trigger identity expression"
	dropped := wordAfter(keywords, "drop")
	return keywords[min(1, len(keywords)-1)] == "table" && dropped != "" && !words.InList(otherObjects, dropped)
}

// affectsEveryRow reports whether a DELETE or an UPDATE has no condition, or one that always holds.
func affectsEveryRow(keywords []string) bool {
	where := slices.Index(keywords, "where")
	if where >= 0 {
		return words.InList("1 1=1 true 0=0", strings.Join(keywords[where+1:], ""))
	}
	// A value that is not known may hold the condition, if it comes last and is not the table's name.
	mayHaveCondition := len(keywords) > 3 && !shell.IsKnown(keywords[len(keywords)-1])
	return !mayHaveCondition && !slices.Contains(keywords, "limit") && !slices.Contains(keywords, "join")
}
