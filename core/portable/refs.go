package portable

import (
	"cmp"
	"strings"

	"ambit/core/secret"
	"ambit/core/vars"
)

// A Server refers to a variable as ${env:NAME}. That leaves ${NAME} as plain text, for a shell or a bridge to fill in.
const refStart = "${env:"

// Ref is a reference to a variable.
type Ref struct {
	Name       string
	Default    string
	HasDefault bool
}

// RefTo returns the reference to a variable.
func RefTo(name string) string { return Ref{Name: name}.String() }

func (r Ref) String() string {
	if r.HasDefault {
		return refStart + r.Name + ":-" + r.Default + "}"
	}
	return refStart + r.Name + "}"
}

// ReplaceRefs returns text with each reference replaced.
func ReplaceRefs(text string, replace func(Ref) string) string {
	var replaced strings.Builder
	for {
		before, after, hasStart := strings.Cut(text, refStart)
		inside, rest, isClosed := strings.Cut(after, "}")
		if !hasStart || !isClosed {
			return replaced.String() + text
		}
		var ref Ref
		ref.Name, ref.Default, ref.HasDefault = strings.Cut(inside, ":-")
		replaced.WriteString(before)
		if vars.IsName(ref.Name) {
			replaced.WriteString(replace(ref))
		} else {
			replaced.WriteString(refStart + inside + "}")
		}
		text = rest
	}
}

// FillRefs returns text with some values in place of the references to them.
func FillRefs(text string, values map[string]secret.Text) string {
	return ReplaceRefs(text, func(ref Ref) string { return cmp.Or(values[ref.Name].Reveal(), ref.String()) })
}

// VariableOf returns the variable that all of text refers to, with no default, or "".
func VariableOf(text string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(text, refStart), "}")
	if text != RefTo(name) || !vars.IsName(name) {
		return ""
	}
	return name
}

// HasRefs reports whether text refers to a variable.
func HasRefs(text string) bool { return ReplaceRefs(text, func(Ref) string { return "" }) != text }

// A runtime that reads no variables gets a mark, such as "<your TOKEN>", where the person must put a value.
const markStart, markEnd = "<your ", ">"

// MarkFor returns the mark for a variable's value.
func MarkFor(name string) string { return markStart + name + markEnd }

// MarksAsRefs turns each mark back into the reference that it stands for.
func MarksAsRefs(text string) string {
	before, after, _ := strings.Cut(text, markStart)
	name, rest, isClosed := strings.Cut(after, markEnd)
	if !isClosed || !vars.IsUpperCaseName(name) {
		return text
	}
	return before + RefTo(name) + MarksAsRefs(rest)
}
