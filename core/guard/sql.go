package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/sqltext"
	"ambit/core/words"
)

// sqlLoss returns what the SQL of a database's client destroys, or nil.
func (i *Inspector) sqlLoss(command *shell.Command, program string, args []string) *Loss {
	texts := []string{command.Input}
	for _, arg := range args {
		if arg == ":memory:" || words.InList("sqlite sqlite3 duckdb", program) && i.isDisposableDatabase(command, arg) {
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

// isDisposableDatabase reports whether an argument names a database file that is temporary, or does not exist.
func (i *Inspector) isDisposableDatabase(command *shell.Command, arg string) bool {
	file := shell.AbsolutePath(command.Dir, arg)
	if !isNamed(databaseNames, arg) || command.Place != shell.Local || !shell.IsKnown(file) {
		return false
	}
	file = i.Resolve(file)
	return i.isScratch(file) || i.Disk != nil && i.Disk.Stat(file).Kind == filetree.Missing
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
	var statements []string
	for _, text := range texts {
		statements = append(statements, sqltext.Statements(withoutClientCommands(text))...)
	}
	var found *Loss
	var created []string
	isInTransaction := false
	for _, statement := range statements {
		keywords := topLevelWords(statement)
		switch {
		case len(keywords) == 0:
		case words.InList("begin start", keywords[0]):
			isInTransaction = found == nil
		case keywords[0] == "rollback" && len(keywords) == 1 && isInTransaction:
			// A transaction that is rolled back is a dry run.
			found = nil
		case keywords[0] == "commit":
			isInTransaction = false
		case keywords[0] == "create" && !slices.Contains(keywords, "exists"):
			created = append(created, wordAfter(keywords, "table"))
		case keywords[0] == "with":
			found = cmp.Or(found, lossInWith(statement, keywords))
		default:
			found = cmp.Or(found, statementLoss(keywords, created))
		}
	}
	return found
}

// lossInWith returns the loss of a statement that starts with WITH. Its main part, or one in parentheses, may write.
func lossInWith(statement string, keywords []string) *Loss {
	writes := func(word string) bool { return word == "delete" || word == "update" }
	if start := slices.IndexFunc(keywords, writes); start >= 0 {
		return statementLoss(keywords[start:], nil)
	}
	const maxParts = 100
	parts := strings.SplitN(statement, "(", maxParts)
	for index := 1; index < len(parts); index++ {
		inner := topLevelWords(strings.Join(parts[index:], "("))
		if len(inner) > 0 && writes(inner[0]) {
			if loss := statementLoss(inner, nil); loss != nil {
				return loss
			}
		}
	}
	return nil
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

// topLevelWords returns the words of a statement in lower case, without quotes and without what
// is in parentheses. It ends at a parenthesis that closes none of its own. A comma is a word.
func topLevelWords(statement string) []string {
	var outer strings.Builder
	depth := 0
	for _, r := range statement {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
			outer.WriteByte(' ')
		case depth > 0 || r == '"' || r == '`':
		case r == ',':
			outer.WriteString(" , ")
		default:
			outer.WriteRune(r)
		}
		if depth < 0 {
			break
		}
	}
	return strings.Fields(strings.ToLower(outer.String()))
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
	objects := []string{object}
	if words.InList("drop truncate", keywords[0]) {
		objects = append(objects, wordsAfterCommas(keywords)...)
	}
	objects = slices.DeleteFunc(objects, func(name string) bool {
		return name == "" || slices.Contains(created, name) || isNamed(temporaryTables, name)
	})
	if len(objects) == 0 {
		return nil
	}
	return &Loss{Kind: Database, Stake: stake, Examples: words.ShortList(objects, 2), Names: []string{verb}}
}

const temporaryTables = "tmp_* temp_* temp.* pg_temp.* #*"

func wordsAfterCommas(keywords []string) []string {
	var found []string
	for index, word := range keywords[1:] {
		if keywords[index] == "," {
			found = append(found, word)
		}
	}
	return found
}

func dropsColumn(keywords []string) bool {
	const otherObjects = "constraint index key primary foreign default not check trigger identity expression"
	dropped := wordAfter(keywords, "drop")
	return len(keywords) > 1 && keywords[1] == "table" && dropped != "" && !words.InList(otherObjects, dropped)
}

// affectsEveryRow reports whether a DELETE or an UPDATE has no condition, or one that always holds.
func affectsEveryRow(keywords []string) bool {
	if returning := slices.Index(keywords, "returning"); returning >= 0 {
		keywords = keywords[:returning]
	}
	where := slices.Index(keywords, "where")
	if where >= 0 {
		return words.InList("1 1=1 true 0=0", strings.Join(keywords[where+1:], ""))
	}
	// A value that is not known may hold the condition, if it comes last and is not the table's name.
	mayHaveCondition := len(keywords) > 3 && !shell.IsKnown(keywords[len(keywords)-1])
	return !mayHaveCondition && !slices.Contains(keywords, "limit") && !slices.Contains(keywords, "join")
}
