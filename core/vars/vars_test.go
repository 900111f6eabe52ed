package vars

import (
	"slices"
	"strings"
	"testing"
)

func TestFindReadsEverySpelling(t *testing.T) {
	const before = "Bearer "
	for text, want := range map[string]Ref{
		"${KEY}":             {Syntax: Braced, Name: "KEY"},
		"${KEY:-none}":       {Syntax: Braced, Name: "KEY", Default: "none", HasDefault: true},
		"${KEY:-}":           {Syntax: Braced, Name: "KEY", HasDefault: true},
		"$KEY_2":             {Syntax: Bare, Name: "KEY_2"},
		"${env:KEY}":         {Syntax: EnvPrefix, Name: "KEY"},
		"{env:KEY}":          {Syntax: NoDollar, Name: "KEY"},
		"${{ secrets.KEY }}": {Syntax: Secrets, Name: "KEY"},
		"%KEY%":              {Syntax: Percent, Name: "KEY"},
		"${input:api-key}":   {Syntax: Indirect, Name: "input:api-key"},
		"{file:~/key}":       {Syntax: Indirect, Name: "file:~/key"},
		// A key in place of a name must not be printed.
		"${a1b2c3d4e5f6g7h8}": {Syntax: Braced, Name: "REDACTED", IsPastedKey: true},
	} {
		want.Start = len(before)
		want.End = len(before) + len(text)
		got := Find(before + text + "/rest")
		if !slices.Equal(got, []Ref{want}) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestFindIgnoresOtherText(t *testing.T) {
	for _, text := range []string{
		"pa$WORD",
		"$lower",
		"$1 $",
		"${KEY",
		"${not a name}",
		"{KEY}",
		"/%C3%A9",
		"a%KEY%",
		"${" + strings.Repeat("A", 600) + "}",
	} {
		got := Find(text)
		if len(got) > 0 {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		"plain":                  "plain",
		"{env:HOST}:$PORT/a":     "${HOST}:${PORT}/a",
		"${HOST:-localhost}/mcp": "localhost/mcp",
		"${HOST:-}":              "${HOST}",
	} {
		got := Canonical(text)
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWritingAReference(t *testing.T) {
	for syntax, want := range map[Syntax]string{
		Braced | EnvPrefix:   "${KEY}",
		EnvPrefix | Indirect: "${env:KEY}",
		NoDollar:             "{env:KEY}",
		Secrets:              "${{ secrets.KEY }}",
		0:                    "",
	} {
		got := syntax.FormatRef("KEY")
		if got != want {
			t.Errorf("%b: got %q, want %q", syntax, got, want)
		}
	}
}
