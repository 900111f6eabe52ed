package doc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// show writes a value in a short form that is the same for every syntax.
func show(node *Node) string {
	if node.IsScalar() {
		return node.Text()
	}
	var parts []string
	for _, item := range node.Items() {
		parts = append(parts, show(item))
	}
	for _, member := range node.Members() {
		parts = append(parts, member.Key+":"+show(member.Value))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func inUTF16(text string, order binary.ByteOrder) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

func inUTF32(text string, order binary.ByteOrder) string {
	data, _ := binary.Append(nil, order, []rune(text))
	return string(data)
}

// waysOfSaving turn a clean text into what some editor or web page would make of it.
var waysOfSaving = map[string]func(string) string{
	"clean":          func(s string) string { return s },
	"BOM":            func(s string) string { return "\uFEFF" + s },
	"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
	"CR":             strings.NewReplacer("\n", "\r").Replace,
	"UTF-16 LE":      func(s string) string { return inUTF16("\uFEFF"+s, binary.LittleEndian) },
	"UTF-16 BE":      func(s string) string { return inUTF16("\uFEFF"+s, binary.BigEndian) },
	"UTF-16 LE bare": func(s string) string { return inUTF16(s, binary.LittleEndian) },
	"UTF-16 BE bare": func(s string) string { return inUTF16(s, binary.BigEndian) },
	"UTF-16 and LF":  func(s string) string { return inUTF16(s, binary.LittleEndian) + "\n" },
	"UTF-32 LE":      func(s string) string { return inUTF32("\uFEFF"+s, binary.LittleEndian) },
	"UTF-32 BE":      func(s string) string { return inUTF32("\uFEFF"+s, binary.BigEndian) },
	"UTF-32 LE bare": func(s string) string { return inUTF32(s, binary.LittleEndian) },
	"Windows-1252":   strings.NewReplacer("é", "\xe9").Replace,
	"no last LF":     func(s string) string { return strings.TrimSuffix(s, "\n") },
	"curly quotes":   strings.NewReplacer(`"-y"`, "“-y”", `"a b"`, "“a b”").Replace,
	"padding":        func(s string) string { return s + "\x00\x00" },
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const want = "(s:(café:(args:(-y a b) on:true)))"
	cleanTexts := map[Syntax]string{
		JSON: "{\n \"s\": {\n  \"café\": {\"args\": [\"-y\", \"a b\"], \"on\": true}\n }\n}\n",
		TOML: "\n\n[s.\"café\"]\nargs = [\"-y\", \"a b\"]\non = true\n",
		YAML: "\ns:\n  café:\n    args: [\"-y\", \"a b\"]\n    on: true\n",
	}
	for syntax, text := range cleanTexts {
		for way, save := range waysOfSaving {
			for _, givenSyntax := range []Syntax{syntax, UnknownSyntax} {
				document, err := Parse([]byte(save(text)), givenSyntax)
				if err != nil {
					t.Errorf("%s, %s: %v", syntax, way, err)
					continue
				}
				got := show(document.Root)
				line := document.Root.Get("s").Members()[0].Line
				if got != want || line != 3 {
					t.Errorf("%s, %s: got %s with the entry on line %d", syntax, way, got, line)
				}
			}
		}
	}
}

func TestAStrayByteLeavesTheUTF8AroundItAlone(t *testing.T) {
	got := string(Decode([]byte("café \x80 caf\xe9")))
	if got != "café € café" {
		t.Errorf("got %q", got)
	}
}

func TestPastedTextIsRead(t *testing.T) {
	for _, text := range []string{
		`"a": {"b": "c"}`,
		`"a": {"b": "c"},`,
		`, "a": {"b": "c",},`,
		`{"a": {"b": "c"}},`,
		`“a”: {“b”: “c”}`,
		`{"a”: {"b": "c"}}`,
		"// note\n{\"a\": /* x */ {\"b\": \"c\"}} // end",
		"{\u00a0\"a\":\u00a0{\"b\": \"c\"}}",
		"{a: {b: c}}",
		"a:\n\tb: c",
		"{'a': {'b': 'c'}}",
		"```json\n{\"a\": {\"b\": \"c\"}}\n```",
		"Put this in:\n\n```toml\n[a]\nb = 'c'\n```\nThen restart.",
		"```sh\nnpm i x\n```\n```\n\"a\": {\"b\": \"c\"}\n```",
		"base: &x {b: c}\na:\n  <<: *x",
	} {
		document, err := Parse([]byte(text), UnknownSyntax)
		if err != nil || show(document.Root.Get("a")) != "(b:c)" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestErrorsNameLineAndCauseAndNoValue(t *testing.T) {
	tests := []struct{ text, want string }{
		{"{\n\"github\": {}\n\"other\": {}}", `3:1 expected "," after the "github" entry`},
		{"{\"a\": [\n\"x\"\n\"y\"]}", `3:1 expected "," before this`},
		{"{\"a\": {\n\"b\": 1\n}", `3:2 the "{" on line 1 is not closed`},
		{"{\"a\": 1}\n}", `2:1 one "}" too many`},
		{"{\"a\":\n hunter2}", "2:2 names and text need double quotes"},
		{`{"a": "C:\hunter2"}`, "1:7 this string has a lone backslash"},
		{"{\"a\": \"hunter2,\n\"b\": 1}", "1:7 this string is not closed"},
		{"{\n<<<<<<< HEAD\n}", "2:1 a merge conflict"},
		{"```json\n{\n\"a\" 1}\n```", `3:5 expected ":"`},
		{"\"a\": {\n\"b\": 1 \"c\": 2}", `2:8 expected "," after the "b" entry`},
		{"[a]\nb = hunter2", "2:5 expected a value here"},
		{"[a]\nb = \"C:\\Users\\hunter2\"", "lone backslash"},
		{"[a]\nb = \"hunter2\nc = 1", "2:"},
		{"a:\n  b: 1\n  c: 2\n d: 3", "4:0 this line does not line up"},
		{"a:\n  b: *hunter2", `2:0 a value that starts with "*"`},
		{"a:\n  b: @hunter2", `2:0 a tab, "@"`},
		{"PK\x03\x04\x00\x00z", "binary data"},
	}
	for _, test := range tests {
		_, err := Parse([]byte(test.text), UnknownSyntax)
		if err == nil {
			t.Errorf("%q parsed", test.text)
			continue
		}
		got := fmt.Sprintf("%d:%d %s", err.Line, err.Column, err.Cause)
		if !strings.Contains(got, test.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestLimits(t *testing.T) {
	templates := map[Syntax]string{JSON: `{"a":%s}`, TOML: "a = %s", YAML: "a: %s"}
	for syntax, template := range templates {
		parseNested := func(depth int) *Error {
			lists := strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1)
			_, err := Parse(fmt.Appendf(nil, template, lists), syntax)
			return err
		}
		if err := parseNested(MaxDepth); err != nil {
			t.Errorf("%s at the limit: %v", syntax, err)
		}
		for _, depth := range []int{MaxDepth + 1, 100_000} {
			err := parseNested(depth)
			if err == nil || !strings.Contains(err.Cause, "200 levels") {
				t.Errorf("%s at %d levels: %v", syntax, depth, err)
			}
		}
	}
	_, err := Parse([]byte("["+strings.Repeat("a.", MaxDepth)+"a]"), TOML)
	if err == nil {
		t.Error("a dotted key past the limit parsed")
	}
	_, err = Parse(bytes.Repeat([]byte(" "), MaxSize+1), JSON)
	if err == nil || !strings.Contains(err.Cause, "64 MiB") {
		t.Errorf("past the size: %v", err)
	}
}

func TestAliasesAreNotExpanded(t *testing.T) {
	text := "a0: &a0 [x, x]\n"
	for i := range 60 {
		text += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	document, err := Parse([]byte(text), YAML)
	if err != nil || len(document.Root.Get("a60").Items()) != 2 {
		t.Fatal(err)
	}
}

func TestLiberties(t *testing.T) {
	document, _ := Parse([]byte("{\n\"a\": \"/* no */\",\n// yes\n\"a\": [1,\n]}"), JSON)
	want := []Liberty{
		{Kind: Comment, Line: 3},
		{Kind: TrailingComma, Line: 4},
		{Kind: RepeatedKey, Line: 4, Key: "a"},
	}
	if !slices.Equal(document.Liberties, want) {
		t.Errorf("got %v", document.Liberties)
	}
}

func TestFrontMatter(t *testing.T) {
	for _, text := range []string{
		"---\nname: a\n---\nbody",
		"\uFEFF---\r\nname: \"a\"\r\ndescription: >\r\n  x\r\n---\r\n",
		"---\nname: a\ndescription: Use when: x: y\n---",
	} {
		name := ParseFrontMatter([]byte(text)).Fields.Get("name").Text()
		if name != "a" {
			t.Errorf("%q: the name is %q", text, name)
		}
	}
}

func TestDotenv(t *testing.T) {
	got := ParseDotenv([]byte("# note\r\nexport A = 1 # one\r\nB=\"x\\\"\ny\" rest\nC='\\n'\nD=\"open\nnot a line\n"))
	want := map[string]string{"A": "1", "B": "x\"\ny", "C": `\n`, "D": `"open`}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInlineWritesStringsAsTheyAre(t *testing.T) {
	value := NodeOf([]Member{
		{Key: "a", Value: NodeOf("{  }")},
		{Key: "b", Value: NodeOf([]Member{})},
	})
	got := TOML.Inline(value)
	if got != `{ a = "{  }", b = {} }` {
		t.Errorf("got %s", got)
	}
}

func TestNullIsWrittenAsNull(t *testing.T) {
	null := NodeOf(nil)
	value := NodeOf([]Member{
		{Key: "a", Value: null},
		{Key: "b", Value: NodeOf([]*Node{NodeOf(1), null})},
	})
	tests := []struct{ got, want string }{
		{JSON.Inline(value), `{ "a": null, "b": [1, null] }`},
		{YAML.Inline(value), `{ a: null, b: [1, null] }`},
		{value.JSON("", " "), "{\n \"a\": null,\n \"b\": [\n  1,\n  null\n ]\n}"},
		{value.YAML("", " "), "a: null\nb:\n - 1\n - null"},
	}
	for _, test := range tests {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}

	text := "b = " + TOML.Inline(value.Get("b"))
	if _, err := Parse([]byte(text), TOML); err == nil {
		t.Errorf("%q parses as TOML, and so the null would be lost unnoticed", text)
	}
}
