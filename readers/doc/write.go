package doc

import (
	"fmt"
	"strings"
	"unicode"
)

// Values are written by hand, because the three libraries' encoders would sort keys and make the wasm larger.

// quote writes a string as all three syntaxes read it.
func quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case unicode.IsControl(r), r == '\u2028', r == '\u2029': // YAML ends a line at the last two
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// isWord reports whether text is made of one or more ASCII letters, digits and the given punctuation.
func isWord(text, punctuation string) bool {
	for _, r := range text {
		isDigit := '0' <= r && r <= '9'
		if !isASCIILetter(r) && !isDigit && !strings.ContainsRune(punctuation, r) {
			return false
		}
	}
	return text != ""
}

// isPlainInYAML reports whether every version of YAML reads text without quotes as that same string.
func isPlainInYAML(text string) bool {
	if !isWord(text, "-_./ ,") || strings.HasSuffix(text, " ") {
		return false
	}
	if !isASCIILetter(rune(text[0])) && text[0] != '_' {
		return false
	}
	switch strings.ToLower(text) {
	case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
		return false
	}
	return true
}

// Key writes a key, in quotes where the syntax needs them.
func (s Syntax) Key(key string) string {
	if s == TOML && isWord(key, "-_") {
		return key
	}
	// Inside braces, a comma would end the key.
	if s == YAML && isPlainInYAML(key) && !strings.Contains(key, ",") {
		return key
	}
	return quote(key)
}

// Pair writes a key before a value that is already written.
func (s Syntax) Pair(key, value string) string {
	if s == TOML {
		return s.Key(key) + " = " + value
	}
	return s.Key(key) + ": " + value
}

// Inline writes a value on one line. TOML has no null, so there the
// text for one does not parse, and an edit that would write it is refused.
func (s Syntax) Inline(value *Node) string {
	var parts []string
	switch value.Kind() {
	case List:
		for _, item := range value.Items() {
			parts = append(parts, s.Inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		for _, member := range value.Members() {
			parts = append(parts, s.Pair(member.Key, s.Inline(member.Value)))
		}
		if len(parts) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case String:
		return quote(value.text)
	case Null:
		return "null"
	}
	return value.Text()
}

// isFlat reports whether a value is best kept on one line: it has no members, and no items but scalars.
func (n *Node) isFlat() bool {
	for _, item := range n.Items() {
		if !item.IsScalar() {
			return false
		}
	}
	return len(n.Members()) == 0
}

// JSON writes a value over several lines. It starts on a line that has indent, and each level adds step to that.
func (n *Node) JSON(indent, step string) string {
	if n.isFlat() {
		return JSON.Inline(n)
	}
	inner := indent + step
	var lines []string
	for _, item := range n.Items() {
		lines = append(lines, inner+item.JSON(inner, step))
	}
	for _, member := range n.Members() {
		lines = append(lines, inner+JSON.Pair(member.Key, member.Value.JSON(inner, step)))
	}
	body := "\n" + strings.Join(lines, ",\n") + "\n" + indent
	if n.kind == List {
		return "[" + body + "]"
	}
	return "{" + body + "}"
}

// TOML writes an object's members, a line for each.
func (n *Node) TOML() string {
	var lines []string
	for _, member := range n.Members() {
		lines = append(lines, TOML.Pair(member.Key, TOML.Inline(member.Value)))
	}
	return strings.Join(lines, "\n")
}

// YAML writes an object or a list as a block. Its lines have indent, and each level adds step to that.
func (n *Node) YAML(indent, step string) string {
	var lines []string
	for _, item := range n.Items() {
		lines = append(lines, indent+yamlItem(item, indent, step))
	}
	for _, member := range n.Members() {
		lines = append(lines, indent+yamlMember(member, indent, step))
	}
	return strings.Join(lines, "\n")
}

func yamlItem(item *Node, indent, step string) string {
	if item.isFlat() {
		return "- " + YAML.Inline(item)
	}
	// The dash takes the place of the first line's indent.
	return "- " + strings.TrimLeft(item.YAML(indent+"  ", step), " ")
}

func yamlMember(member Member, indent, step string) string {
	value := member.Value
	switch {
	case value.Kind() == String && isPlainInYAML(value.text):
		return YAML.Pair(member.Key, value.text)
	case value.isFlat():
		return YAML.Pair(member.Key, YAML.Inline(value))
	}
	return YAML.Key(member.Key) + ":\n" + value.YAML(indent+step, step)
}
