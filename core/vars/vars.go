// Package vars finds and rewrites references to variables, such as ${TOKEN}, in
// the values of a config. Each runtime expands only some of the spellings, and
// takes the others for plain text.
package vars

import (
	"strings"
	"unicode"

	"ambit/core/secret"
	"ambit/core/words"
)

// Syntax is one spelling of a reference, or a set of them joined with "|".
type Syntax uint8

// The spellings.
const (
	Braced    Syntax = 1 << iota // ${NAME}, ${NAME:-default}
	Bare                         // $NAME
	EnvPrefix                    // ${env:NAME}
	NoDollar                     // {env:NAME}
	Secrets                      // ${{ secrets.NAME }}
	Percent                      // %NAME%
	Indirect                     // ${input:id}, ${file:path}, {file:path}: a prompt or a file, not the environment
)

// FormatRef returns a reference to name in one of the spellings of the set. It
// returns "" if the set has none that Ambit writes.
func (s Syntax) FormatRef(name string) string {
	switch {
	case s&Braced != 0:
		return "${" + name + "}"
	case s&EnvPrefix != 0:
		return "${env:" + name + "}"
	case s&NoDollar != 0:
		return "{env:" + name + "}"
	case s&Secrets != 0:
		return "${{ secrets." + name + " }}"
	}
	return ""
}

// Ref is one reference to a variable.
type Ref struct {
	// Start and End are the byte offsets of the reference in the text.
	Start, End int
	Syntax     Syntax
	// Name is the variable's name. For a prompt or a file it is "input:id" or "file:path".
	Name       string
	Default    string
	HasDefault bool
	// IsPastedKey is set if someone put a key where the name belongs. Name is then "REDACTED".
	IsPastedKey bool
}

// Find returns the references in text, in every spelling.
func Find(text string) []Ref {
	var refs []Ref
	for i := 0; i < len(text); i++ {
		if text[i] != '$' && text[i] != '{' && text[i] != '%' {
			continue
		}
		ref, ok := parseRefAt(text, i)
		if !ok {
			continue
		}
		if ref.Syntax != Indirect && secret.LooksLikeKey(ref.Name) {
			ref.IsPastedKey = true
			ref.Name = "REDACTED"
		}
		refs = append(refs, ref)
		i = ref.End - 1
	}
	return refs
}

// delimitedForm is a spelling that has a text before the name and one after it.
type delimitedForm struct {
	prefix string
	suffix string
	syntax Syntax
}

// delimitedForms is tried in order, so a prefix comes before any shorter one that it starts with.
var delimitedForms = []delimitedForm{
	{prefix: "${{", suffix: "}}", syntax: Secrets},
	{prefix: "${env:", suffix: "}", syntax: EnvPrefix},
	{prefix: "{env:", suffix: "}", syntax: NoDollar},
	{prefix: "${", suffix: "}", syntax: Braced},
	{prefix: "{", suffix: "}", syntax: Indirect},
	{prefix: "%", suffix: "%", syntax: Percent},
}

// parseRefAt parses the reference that begins with the "$", "{" or "%" at text[start].
func parseRefAt(text string, start int) (Ref, bool) {
	// This limit keeps the search linear on a long text that is full of unclosed braces.
	const maxRefLength = 512
	text = text[:min(len(text), start+maxRefLength)]
	for _, form := range delimitedForms {
		if strings.HasPrefix(text[start:], form.prefix) {
			return form.parseAt(text, start)
		}
	}
	afterDollar := text[start+1:]
	name := afterDollar[:nameLength(afterDollar)]
	ref := Ref{Start: start, End: start + len("$") + len(name), Syntax: Bare, Name: name}
	// A "$" inside a password is not a reference, and taking it for one would print half of the password.
	return ref, IsUpperCaseName(name) && startsWord(text, start)
}

func (f delimitedForm) parseAt(text string, start int) (Ref, bool) {
	innerStart := start + len(f.prefix)
	inner, _, closed := strings.Cut(text[innerStart:], f.suffix)
	if !closed {
		return Ref{}, false
	}
	ref := Ref{Start: start, End: innerStart + len(inner) + len(f.suffix), Syntax: f.syntax, Name: inner}
	if strings.HasPrefix(inner, "input:") || strings.HasPrefix(inner, "file:") {
		ref.Syntax = Indirect
		return ref, true
	}
	switch f.syntax {
	case Indirect:
		return Ref{}, false // Other text in plain braces, such as JSON, is not a reference.
	case Percent:
		// Percent signs also encode bytes in a URL or a password, as in "%C3%A9".
		return ref, len(inner) > 2 && IsUpperCaseName(inner) && startsWord(text, start)
	case Secrets:
		ref.Name = strings.TrimPrefix(strings.TrimSpace(inner), "secrets.")
	case Braced:
		ref.Name, ref.Default, ref.HasDefault = strings.Cut(inner, ":-")
	}
	return ref, IsName(ref.Name)
}

// startsWord reports whether text[start] is at the start of text or follows a separator.
func startsWord(text string, start int) bool {
	const separators = ` =:/"'@`
	return start == 0 || strings.IndexByte(separators, text[start-1]) >= 0
}

// nameLength returns the length of the variable name at the start of text.
func nameLength(text string) int {
	for i := range len(text) {
		char := text[i]
		isLetter := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || char == '_'
		isLaterDigit := i > 0 && '0' <= char && char <= '9'
		if !isLetter && !isLaterDigit {
			return i
		}
	}
	return len(text)
}

// IsName reports whether text can be the name of a variable.
func IsName(text string) bool { return text != "" && nameLength(text) == len(text) }

// IsUpperCaseName reports whether text is a name in capitals, as those of
// environment variables are. An editor's own variables, such as workspaceFolder, are not.
func IsUpperCaseName(text string) bool { return IsName(text) && text == strings.ToUpper(text) }

// Replace returns text with each reference replaced by the result of replacement.
func Replace(text string, replacement func(Ref) string) string {
	refs := Find(text)
	if len(refs) == 0 {
		return text
	}
	var replaced strings.Builder
	copied := 0
	for _, ref := range refs {
		replaced.WriteString(text[copied:ref.Start])
		replaced.WriteString(replacement(ref))
		copied = ref.End
	}
	replaced.WriteString(text[copied:])
	return replaced.String()
}

// Canonical rewrites every reference as its default, or else as ${NAME}, so
// that texts from two runtimes can be compared.
func Canonical(text string) string {
	return Replace(text, func(ref Ref) string {
		if ref.Default != "" {
			return ref.Default
		}
		return "${" + ref.Name + "}"
	})
}

// NameFor makes a variable's name of some words, such as "MY_WIKI_TOKEN" of "my-wiki" and "token".
func NameFor(parts ...string) string {
	isOther := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	spaced := strings.Join(words.SplitIdentifier(strings.Join(parts, " ")), " ")
	name := strings.ToUpper(strings.Join(strings.FieldsFunc(spaced, isOther), "_"))
	if !IsName(name) {
		return "MCP_" + name
	}
	return name
}

// NameForServer is NameFor for a variable of one server. It does not repeat a name that the label starts with.
func NameForServer(server, label string) string {
	if strings.HasPrefix(NameFor(label), NameFor(server)+"_") {
		return NameFor(label)
	}
	return NameFor(server, label)
}
