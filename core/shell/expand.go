package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// defaultSeparators is the value of IFS in a new shell.
const defaultSeparators = " \t\n"

// fieldBuilder collects the fields that one word expands to. A field becomes one argument.
type fieldBuilder struct {
	fields  []string
	current string
	// started tells an empty field, as in "", from no field.
	started bool
	// noSplit is set where the shell does not split values at spaces, as in an assignment.
	noSplit bool
}

func (b *fieldBuilder) add(text string) {
	b.current = limitLength(b.current + text)
	b.started = true
}

func (b *fieldBuilder) endField() {
	if !b.started {
		return
	}
	b.fields = append(b.fields, b.current)
	b.current = ""
	b.started = false
}

// addSplit adds text, and ends the field at each character that is in separators.
func (b *fieldBuilder) addSplit(text, separators string) {
	for text != "" {
		end := strings.IndexAny(text, separators)
		if end < 0 {
			b.add(text)
			return
		}
		if end > 0 {
			b.add(text[:end])
		}
		b.endField()
		_, separatorLength := utf8.DecodeRuneInString(text[end:])
		text = text[end+separatorLength:]
	}
}

// finish ends the last field and returns all of them.
func (b *fieldBuilder) finish() []string {
	b.endField()
	return b.fields
}

// expandFields expands words into arguments. Wildcards stay as they are.
func (w *walker) expandFields(words ...*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		// SplitBraces changes its argument, and a loop walks the same word again.
		wordCopy := *word
		syntax.SplitBraces(&wordCopy)
		for _, parts := range w.expandBraces(wordCopy.Parts) {
			var builder fieldBuilder
			w.expandParts(&builder, parts, false)
			fields = append(fields, builder.finish()...)
		}
	}
	w.spendSteps(len(fields) / itemsPerStep)
	return fields
}

// expandWord expands a word that the shell does not split, such as the target of a redirect.
func (w *walker) expandWord(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	builder := fieldBuilder{noSplit: true}
	w.expandParts(&builder, word.Parts, false)
	return strings.Join(builder.finish(), " ")
}

func (w *walker) expandHereDocument(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	// The shell expands nothing in the body if the delimiter is quoted, in which case Lit returns "".
	delimiter := redirect.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		return redirect.Hdoc.Lit()
	}
	builder := fieldBuilder{noSplit: true}
	w.expandParts(&builder, redirect.Hdoc.Parts, true)
	return strings.Join(builder.finish(), " ")
}

// expandBraces returns the words that "a{b,c}" stands for. A sequence such as
// "{1..9}" gives only its two ends.
func (w *walker) expandBraces(parts []syntax.WordPart) [][]syntax.WordPart {
	for i, part := range parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		var expanded [][]syntax.WordPart
		for _, element := range braces.Elems {
			if w.spendSteps(1) {
				alternative := slices.Concat(parts[:i], element.Parts, parts[i+1:])
				expanded = append(expanded, w.expandBraces(alternative)...)
			}
		}
		return expanded
	}
	return [][]syntax.WordPart{parts}
}

// expandParts adds the parts of a word to builder. Inside double quotes, quoted is set.
func (w *walker) expandParts(builder *fieldBuilder, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && !quoted {
				text = w.expandTilde(text)
			}
			if text != "" {
				builder.add(removeBackslashes(text, quoted))
			}
		case *syntax.SglQuoted:
			builder.add(singleQuotedText(part))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				builder.add("")
			}
			w.expandParts(builder, part.Parts, true)
		case *syntax.ParamExp:
			w.addValues(builder, quoted, w.expandParameter(part)...)
		case *syntax.CmdSubst:
			w.addValues(builder, quoted, w.substituteCommand(part))
		case *syntax.ProcSubst:
			builder.add(w.substituteProcess(part))
		case *syntax.ArithmExp:
			// The result is a number, and any number will do. Only the commands inside matter.
			w.walkNested(part, "")
			builder.add("0")
		case *syntax.ExtGlob:
			builder.add("*")
		default:
			builder.add(Unknown)
		}
	}
}

func singleQuotedText(quoted *syntax.SglQuoted) string {
	if quoted.Dollar {
		return decodeEscapes(quoted.Value)
	}
	return quoted.Value
}

// substituteCommand returns the text that "$(…)" stands for.
func (w *walker) substituteCommand(substitution *syntax.CmdSubst) string {
	stdout := w.inSubshell(func() string { return w.walkStatements(substitution.Stmts, "") })
	return strings.TrimRight(stdout, "\n")
}

// substituteProcess returns the file name that "<(…)" stands for, and remembers
// the output of the process as that file's content.
func (w *walker) substituteProcess(substitution *syntax.ProcSubst) string {
	const firstDescriptor = 63
	file := "/dev/fd/" + strconv.Itoa(firstDescriptor+len(w.writtenFiles))
	stdout := w.inFork(func() string { return w.walkStatements(substitution.Stmts, Unknown) })
	w.writtenFiles[file] = []string{stdout}
	return file
}

// addValues adds the result of an expansion to builder. Each value of an array
// is a field of its own, and an unquoted value is split at the characters of IFS.
func (w *walker) addValues(builder *fieldBuilder, quoted bool, values ...string) {
	// The unknown part of IFS counts as the default. To split at a mark would lose the mark.
	separators := ReplaceMarks(w.variableValue("IFS"), defaultSeparators)
	keepWhole := quoted || builder.noSplit || separators == ""
	for i, value := range values {
		if i > 0 {
			builder.endField()
		}
		if keepWhole {
			builder.add(value)
		} else {
			builder.addSplit(value, separators)
		}
	}
}

// expandTilde expands "~" at the start of text, or at the start of the value in "of=~/file".
func (w *walker) expandTilde(text string) string {
	name, value, _ := strings.Cut(text, "=")
	if strings.HasPrefix(value, "~") && syntax.ValidName(name) {
		return name + "=" + w.expandTilde(value)
	}
	afterTilde, hasTilde := strings.CutPrefix(text, "~")
	if !hasTilde {
		return text
	}
	user, _, _ := strings.Cut(afterTilde, "/")
	return w.tildeFolder(user) + afterTilde[len(user):]
}

// tildeFolder returns the folder that "~user" stands for. For another user it is a guess.
func (w *walker) tildeFolder(user string) string {
	home := w.variableValue("HOME")
	isCurrentUser := user == "" || strings.HasSuffix(home, "/"+user) || user == w.environment.Env["USER"]
	switch {
	case user == "+":
		return w.dir
	case isCurrentUser:
		return home
	case user == "root":
		return "/root"
	default:
		return "/home/" + user
	}
}
