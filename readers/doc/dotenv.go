package doc

import (
	"strings"

	"ambit/core/vars"
)

// ParseDotenv reads a file of NAME=value lines. As in the runtimes, a line that is anything else is skipped.
func ParseDotenv(data []byte) map[string]string {
	values := map[string]string{}
	text := string(Decode(data))
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		left, _, hasEquals := strings.Cut(line, "=")
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(left), "export "))
		if hasEquals && vars.IsName(name) {
			afterEquals := text[len(left)+len("="):]
			values[name], rest = cutDotenvValue(strings.TrimLeft(afterEquals, " \t"))
		}
		text = rest
	}
	return values
}

// cutDotenvValue returns the value at the start of text, and the lines after it.
// A value in quotes may run over several lines.
func cutDotenvValue(text string) (value, rest string) {
	closer := closingDotenvQuote(text)
	if closer < 0 {
		line, rest, _ := strings.Cut(text, "\n")
		value, _, _ := strings.Cut(line, " #")
		return strings.TrimSpace(value), rest
	}
	value = text[1:closer]
	if text[0] == '"' {
		value = strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace(value)
	}
	_, rest, _ = strings.Cut(text[closer:], "\n")
	return value, rest
}

// closingDotenvQuote returns the offset of the quote that closes the one at the start of text, or -1.
// Only double quotes have escapes.
func closingDotenvQuote(text string) int {
	if text == "" || !strings.ContainsAny(text[:1], "\"'`") {
		return -1
	}
	quote := text[0]
	for i := 1; i < len(text); i++ {
		if text[i] == quote {
			return i
		}
		if text[i] == '\\' && quote == '"' {
			i++
		}
	}
	return -1
}
