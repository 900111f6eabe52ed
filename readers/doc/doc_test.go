package doc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func show(n *Node) string {
	var parts []string
	for _, item := range n.Items() {
		parts = append(parts, show(item))
	}
	for _, member := range n.Members() {
		parts = append(parts, member.Key+":"+show(member.Value))
	}
	if n.Scalar() {
		return n.Text()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const want = "(s:(café:(args:(-y a b) on:true)))"
	clean := map[Syntax]string{
		JSON: "{\n \"s\": {\n  \"café\": {\"args\": [\"-y\", \"a b\"], \"on\": true}\n }\n}\n",
		TOML: "\n\n[s.\"café\"]\nargs = [\"-y\", \"a b\"]\non = true\n",
		YAML: "\ns:\n  café:\n    args: [\"-y\", \"a b\"]\n    on: true\n",
	}
	ways := map[string]func(string) string{
		"clean":        func(s string) string { return s },
		"BOM":          func(s string) string { return "\uFEFF" + s },
		"CRLF":         func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16 LE":    func(s string) string { return inUTF16("\uFEFF"+s, binary.LittleEndian) },
		"UTF-16 BE":    func(s string) string { return inUTF16("\uFEFF"+s, binary.BigEndian) },
		"UTF-16 bare":  func(s string) string { return inUTF16(s, binary.LittleEndian) },
		"Windows-1252": func(s string) string { return strings.ReplaceAll(s, "é", "\xe9") },
		"no last LF":   strings.NewReplacer("true\n", "true", " }\n}\n", " }\n}").Replace,
		"curly quotes": strings.NewReplacer(`"-y"`, "“-y”", `"a b"`, "“a b”").Replace,
		"padding":      func(s string) string { return s + "\x00\x00" },
	}
	for syntax, text := range clean {
		for name, save := range ways {
			for _, told := range []Syntax{syntax, Unknown} {
				document, err := Parse([]byte(save(text)), told)
				if err != nil {
					t.Errorf("%s, %s: %v", syntax, name, err)
				} else if got, line := show(document.Root), document.Root.Get("s").Members()[0].Line; got != want || line != 3 {
					t.Errorf("%s, %s: got %s with the entry on line %d", syntax, name, got, line)
				}
			}
		}
	}
}

func TestPastes(t *testing.T) {
	for _, text := range []string{
		`"a": {"b": "c"}`, `"a": {"b": "c"},`, `, "a": {"b": "c",},`, `{"a": {"b": "c"}},`, `“a”: {“b”: “c”}`, `{"a”: {"b": "c"}}`,
		"// note\n{\"a\": /* x */ {\"b\": \"c\"}} // end", "{\u00a0\"a\":\u00a0{\"b\": \"c\"}}", "{a: {b: c}}", "a:\n\tb: c", "{'a': {'b': 'c'}}",
		"```json\n{\"a\": {\"b\": \"c\"}}\n```", "Put this in:\n\n```toml\n[a]\nb = 'c'\n```\nThen restart.",
		"```sh\nnpm i x\n```\n```\n\"a\": {\"b\": \"c\"}\n```", "base: &x {b: c}\na:\n  <<: *x",
	} {
		if document, err := Parse([]byte(text), Unknown); err != nil || show(document.Root.Get("a")) != "(b:c)" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestErrorsNameLineAndCauseAndNoValue(t *testing.T) {
	for _, c := range []struct{ text, want string }{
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
	} {
		_, err := Parse([]byte(c.text), Unknown)
		if err == nil {
			t.Errorf("%q parsed", c.text)
		} else if got := fmt.Sprintf("%d:%d %s", err.Line, err.Column, err.Cause); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := map[Syntax]func(int) string{
		JSON: func(n int) string { return `{"a":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" },
		TOML: func(n int) string { return "a = " + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) },
		YAML: func(n int) string { return "a: " + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) },
	}
	for syntax, text := range nested {
		if _, err := Parse([]byte(text(MaxDepth)), syntax); err != nil {
			t.Errorf("%s at the limit: %v", syntax, err)
		}
		for _, depth := range []int{MaxDepth + 1, 100_000} {
			if _, err := Parse([]byte(text(depth)), syntax); err == nil || !strings.Contains(err.Cause, "200 levels") {
				t.Errorf("%s at %d levels: %v", syntax, depth, err)
			}
		}
	}
	if _, err := Parse([]byte("["+strings.Repeat("a.", MaxDepth)+"a]"), TOML); err == nil {
		t.Error("a dotted key past the limit parsed")
	}
	if _, err := Parse(bytes.Repeat([]byte(" "), MaxSize+1), JSON); err == nil || !strings.Contains(err.Cause, "64 MiB") {
		t.Errorf("past the size: %v", err)
	}
}

func TestAliasesAreNotExpanded(t *testing.T) {
	text := "a0: &a0 [x, x]\n"
	for i := range 60 {
		text += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	if document, err := Parse([]byte(text), YAML); err != nil || len(document.Root.Get("a60").Items()) != 2 {
		t.Fatal(err)
	}
}

func TestLiberties(t *testing.T) {
	document, _ := Parse([]byte("{\n\"a\": \"/* no */\",\n// yes\n\"a\": [1,\n]}"), JSON)
	if got := fmt.Sprint(document.Liberties); got != fmt.Sprint([]Liberty{{Comment, 3, ""}, {TrailingComma, 4, ""}, {RepeatedKey, 4, "a"}}) {
		t.Errorf("got %s", got)
	}
}

func TestFrontMatter(t *testing.T) {
	for _, text := range []string{"---\nname: a\n---\nbody", "\uFEFF---\r\nname: \"a\"\r\ndescription: >\r\n  x\r\n---\r\n", "---\nname: a\ndescription: Use when: x: y\n---"} {
		if got := FrontMatter([]byte(text)).Get("name").Text(); got != "a" {
			t.Errorf("%q: the name is %q", text, got)
		}
	}
}
