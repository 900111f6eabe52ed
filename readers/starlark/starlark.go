// Package starlark reads a Starlark file that is only data: calls and assignments, whose values
// are strings and lists. It runs nothing, and says so of a file that it would have to run.
package starlark

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/words"
	"ambit/readers/doc"
)

// Call is a call at the top of a file.
type Call struct {
	Function string
	// Arguments has an empty key for each one that is given by its position.
	Arguments []doc.Member
	Line      int
	// Text is the call as it is written.
	Text string
}

// Error is a mistake in a file, or something in it that this package does not read.
type Error struct {
	Line  int
	Cause string
	// IsProgram is set if the text may be right, and is more than data.
	IsProgram bool
}

// Parse returns the calls in a file.
func Parse(text string) ([]Call, *Error) {
	p := &parser{text: text, line: 1, variables: map[string]*doc.Node{}}
	var calls []Call
	for p.skipSpace(); p.offset < len(text); p.skipSpace() {
		call, err := p.statement()
		if err != nil {
			return nil, err
		}
		if call.Function != "" {
			calls = append(calls, call)
		}
	}
	return calls, nil
}

type parser struct {
	text      string
	offset    int
	line      int
	depth     int
	variables map[string]*doc.Node
}

func (p *parser) mistake(format string, args ...any) *Error {
	return &Error{Line: p.line, Cause: fmt.Sprintf(format, args...)}
}

func (p *parser) program() *Error {
	return &Error{Line: p.line, Cause: "the file is a program, and not only a list of rules", IsProgram: true}
}

// skipSpace also skips comments.
func (p *parser) skipSpace() {
	isInComment := false
	for ; p.offset < len(p.text); p.offset++ {
		switch character := p.text[p.offset]; {
		case character == '\n':
			p.line++
			isInComment = false
		case character == '#':
			isInComment = true
		case !isInComment && !strings.ContainsRune(" \t\r;\\", rune(character)):
			return
		}
	}
}

// take reports whether a token comes next, and if so passes it.
func (p *parser) take(token string) bool {
	p.skipSpace()
	isNext := strings.HasPrefix(p.text[p.offset:], token)
	if isNext {
		p.offset += len(token)
	}
	return isNext
}

// name returns "" where no name comes next.
func (p *parser) name() string {
	p.skipSpace()
	const characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	rest := p.text[p.offset:]
	name := rest[:len(rest)-len(strings.TrimLeft(rest, characters))]
	p.offset += len(name)
	return name
}

// statement returns a Call with no Function for an assignment, or for a string that stands alone.
func (p *parser) statement() (Call, *Error) {
	start := p.offset
	call := Call{Line: p.line, Function: p.name()}
	switch {
	case words.InList("def for if load lambda", call.Function), call.Function == "" && p.take("["):
		return Call{}, p.program()
	case call.Function == "":
		_, err := p.quoted()
		return Call{}, err
	case p.take("="):
		value, err := p.expression()
		p.variables[call.Function] = value
		return Call{}, err
	case p.take("."), p.take("+="):
		return Call{}, p.program()
	case !p.take("("):
		return Call{}, p.mistake(`expected "(" after a name`)
	}
	err := p.sequence(")", func() *Error {
		argument, err := p.argument()
		call.Arguments = append(call.Arguments, argument)
		return err
	})
	call.Text = p.text[start:p.offset]
	return call, err
}

// sequence reads items with commas between them, up to and with the closing bracket.
func (p *parser) sequence(closing string, item func() *Error) *Error {
	for !p.take(closing) {
		if err := item(); err != nil {
			return err
		}
		if p.take(closing) {
			return nil
		}
		if p.take("for ") || p.take("if ") || p.take("%") || p.take(".") {
			return p.program()
		}
		if !p.take(",") {
			return p.mistake(`expected "," or %q`, closing)
		}
	}
	return nil
}

func (p *parser) argument() (doc.Member, *Error) {
	p.skipSpace()
	before := *p
	key := p.name()
	if key == "" || !p.take("=") {
		*p = before
		key = ""
	}
	value, err := p.expression()
	return doc.Member{Key: key, Line: before.line, Value: value}, err
}

func (p *parser) expression() (*doc.Node, *Error) {
	sum, err := p.operand()
	for err == nil && p.take("+") {
		var next *doc.Node
		next, err = p.operand()
		if sum.Kind() == doc.List {
			sum = doc.NodeOf(slices.Concat(sum.Items(), next.Items()))
		} else {
			sum = doc.NodeOf(sum.Text() + next.Text())
		}
	}
	return sum, err
}

func (p *parser) operand() (*doc.Node, *Error) {
	if p.take("[") {
		return p.list()
	}
	name := p.name()
	value, isKnown := p.variables[name]
	switch {
	case name == "":
		return p.quoted()
	case p.take("("), p.take(`"`), p.take("'"), words.InList("None True False", name):
		return nil, p.program()
	case !isKnown:
		return nil, p.mistake("a word is not in quotes")
	}
	return value, nil
}

func (p *parser) list() (*doc.Node, *Error) {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > doc.MaxDepth {
		return nil, p.mistake("its lists are nested too deeply")
	}
	var items []*doc.Node
	err := p.sequence("]", func() *Error {
		item, err := p.expression()
		items = append(items, item)
		return err
	})
	return doc.NodeOf(items), err
}

func (p *parser) quoted() (*doc.Node, *Error) {
	for _, quote := range []string{`"""`, "'''", `"`, "'"} {
		if p.take(quote) {
			return p.restOfString(quote)
		}
	}
	if p.take("(") || p.take("{") {
		return nil, p.program()
	}
	return nil, p.mistake("expected a text in straight quotes, or a list")
}

func (p *parser) restOfString(quote string) (*doc.Node, *Error) {
	escapes := map[byte]byte{'n': '\n', 't': '\t', 'r': '\r'}
	var value strings.Builder
	for ; p.offset < len(p.text); p.offset++ {
		character := p.text[p.offset]
		switch {
		case strings.HasPrefix(p.text[p.offset:], quote):
			p.offset += len(quote)
			return doc.NodeOf(value.String()), nil
		case character == '\n' && len(quote) == 1:
			return nil, p.mistake("a quote is not closed")
		case character == '\n':
			p.line++
		case character == '\\' && p.offset+1 < len(p.text):
			p.offset++
			character = p.text[p.offset]
			if escaped, isEscape := escapes[character]; isEscape {
				character = escaped
			}
		}
		value.WriteByte(character)
	}
	return nil, p.mistake("a quote is not closed")
}
