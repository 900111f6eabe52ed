package doc

import (
	"bytes"
	"path"
	"strings"
)

// Limits past which a file is refused without being parsed.
const (
	MaxSize  = 64 << 20
	MaxDepth = 200
)

// Syntax is a file format.
type Syntax string

// The syntaxes. UnknownSyntax asks Parse to tell from the text.
const (
	UnknownSyntax Syntax = ""
	JSON          Syntax = "json"
	TOML          Syntax = "toml"
	YAML          Syntax = "yaml"
)

// SyntaxOf tells the syntax from a file's name.
func SyntaxOf(name string) Syntax {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc":
		return JSON
	case ".toml":
		return TOML
	case ".yaml", ".yml":
		return YAML
	}
	return UnknownSyntax
}

// Document is a parsed text.
type Document struct {
	Root      *Node
	Syntax    Syntax
	Liberties []Liberty
}

// Liberty is something that Parse accepted and a stricter parser would not.
// A Document lists each repeated key, up to maxLiberties, and only the first of each other kind.
type Liberty struct {
	Kind LibertyKind
	Line int
	Key  string // for RepeatedKey
}

// LibertyKind says what Parse accepted.
type LibertyKind uint8

// The kinds of Liberty.
const (
	Comment LibertyKind = iota
	TrailingComma
	RepeatedKey
	Typography // curly quotes or no-break spaces from a word processor
	TabIndent  // YAML indented with tabs
	Fragment   // no outer braces, or a Markdown fence
)

// maxLiberties keeps a file that repeats thousands of keys from filling the list.
const maxLiberties = 20

// noteLiberty records a liberty, unless the document already has one of its kind.
func (d *Document) noteLiberty(kind LibertyKind, line int) {
	for _, liberty := range d.Liberties {
		if liberty.Kind == kind {
			return
		}
	}
	d.Liberties = append(d.Liberties, Liberty{Kind: kind, Line: line})
}

// addMember adds a member to an object of the document, and records it if its key is repeated.
func (d *Document) addMember(object *objectBuilder, member Member) {
	repeated := object.set(member)
	if repeated && len(d.Liberties) < maxLiberties {
		d.Liberties = append(d.Liberties, Liberty{Kind: RepeatedKey, Line: member.Line, Key: member.Key})
	}
}

// Parse reads data in any common encoding. An empty text is an empty object.
// The document may point into data, so the caller must not change data afterwards.
func Parse(data []byte, syntax Syntax) (*Document, *Error) {
	if len(data) > MaxSize {
		return nil, TooLargeError()
	}
	text := Decode(data)
	firstNUL := bytes.IndexByte(text, 0)
	if firstNUL >= 0 {
		return nil, errorAt(text, firstNUL, "this is binary data, not a config file")
	}
	document, err := parseWithRepairs(text, syntax)
	if err == nil && document.Root.Kind() == Object {
		return document, nil
	}
	if err != nil && err.overLimit {
		return nil, err
	}
	// Text that is no config may be Markdown around one, and then a mistake in the code is the one to report.
	fenced, fencedErr := parseCodeBlocks(text, err)
	if fenced != nil || fencedErr != nil {
		return fenced, fencedErr
	}
	return document, nil
}

// parseCodeBlocks returns the first Markdown code block of text that is an object. Failing that, it returns the
// error of the first block, or else textErr, which is that of the whole text, or else that of a later block.
func parseCodeBlocks(text []byte, textErr *Error) (*Document, *Error) {
	reported := textErr
	for i, block := range codeBlocks(text) {
		document, err := parseWithRepairs(block.text, UnknownSyntax)
		if err == nil && document.Root.Kind() == Object {
			document.noteLiberty(Fragment, block.line)
			return document, nil
		}
		if err != nil && (i == 0 || reported == nil) {
			reported = err
		}
	}
	return nil, reported
}

// parseWithRepairs parses text as it is written, and then with each repair that applies. It returns the error of
// the attempt that got furthest, since that is the mistake that no repair covers.
func parseWithRepairs(text []byte, syntax Syntax) (*Document, *Error) {
	guessed := syntax == UnknownSyntax
	if guessed {
		syntax = guessSyntax(text)
	}
	document, furthestErr := parseAs(text, syntax)
	if furthestErr == nil || furthestErr.overLimit {
		return document, furthestErr
	}
	for repaired := range repairs(text, syntax) {
		document, err := parseAs(repaired.text, syntax)
		if err == nil {
			document.noteLiberty(repaired.liberty, repaired.line)
			return document, nil
		}
		if err.isPast(furthestErr) {
			furthestErr = err
		}
	}
	// YAML's flow style starts like JSON, and so do YAML's quoted keys.
	if guessed && syntax == JSON && !looksLikeStrictJSON(text) {
		if document, err := parseAs(text, YAML); err == nil {
			return document, nil
		}
	}
	return nil, furthestErr
}

func parseAs(text []byte, syntax Syntax) (*Document, *Error) {
	document := &Document{Syntax: syntax}
	var err *Error
	switch syntax {
	case TOML:
		err = document.parseTOML(text)
	case YAML:
		err = document.parseYAML(text)
	default:
		err = document.parseJSON(text)
	}
	if err != nil {
		return nil, err
	}
	if document.Root == nil {
		document.Root = &Node{kind: Object, line: 1}
	}
	return document, nil
}

// IsEditable reports whether the document was read without a repair, so that its text can be changed in place.
func (d *Document) IsEditable() bool { return d.FirstRepair() == nil && d.Root.Kind() == Object }

// FirstRepair returns the first liberty without which the document would not have parsed, or nil.
func (d *Document) FirstRepair() *Liberty {
	for i, liberty := range d.Liberties {
		if liberty.Kind != Comment && liberty.Kind != TrailingComma && liberty.Kind != RepeatedKey {
			return &d.Liberties[i]
		}
	}
	return nil
}
