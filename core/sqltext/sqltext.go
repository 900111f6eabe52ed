// Package sqltext splits SQL into statements, well enough to tell what each one does. It is no parser.
package sqltext

import "strings"

// Statements returns the statements in sql, with a space in place of each comment and string.
func Statements(sql string) []string { return strings.Split(stripCommentsAndStrings(sql), ";") }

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
