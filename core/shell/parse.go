package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parseScript parses source as bash, or else as zsh. If it is neither, the
// result is the statements that a shell would run before it met the syntax
// error, and the text that follows them.
func parseScript(source string) (statements []*syntax.Stmt, unparsed string) {
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		parser := syntax.NewParser(syntax.Variant(language))
		file, err := parser.Parse(strings.NewReader(source), "")
		if err == nil {
			return file.Stmts, ""
		}
	}
	end := 0
	parser := syntax.NewParser()
	for statement, err := range parser.StmtsSeq(strings.NewReader(source)) {
		if err == nil && statement != nil {
			statements = append(statements, statement)
			end = min(len(source), int(statement.End().Offset()))
		}
	}
	return statements, source[end:]
}

// exceedsParserLimits reports whether source is so long or so deeply nested
// that the parser, which is recursive, could overflow its stack.
func exceedsParserLimits(source string) bool {
	const (
		maxLength  = 1 << 20
		maxNesting = 2000
	)
	if len(source) > maxLength {
		return true
	}
	nesting := 0
	for i := range len(source) {
		switch source[i] {
		case '(', '{', '[':
			nesting++
		case ')', '}', ']':
			nesting = max(0, nesting-1)
		}
		if nesting > maxNesting {
			return true
		}
	}
	return false
}

// statementSource returns the part of script that statement was parsed from.
// It leaves out the body of a here-document, which is data and not code.
func statementSource(script string, statement *syntax.Stmt) string {
	start := statement.Pos().Offset()
	end := start
	if statement.Cmd != nil {
		end = statement.Cmd.End().Offset()
	}
	for _, redirect := range statement.Redirs {
		end = max(end, redirect.Word.End().Offset())
	}
	end = min(end, uint(len(script)))
	start = min(start, end)
	return script[start:end]
}
