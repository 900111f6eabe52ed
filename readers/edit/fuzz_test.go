package edit

import (
	"bytes"
	"testing"

	"ambit/readers/doc"
)

// An edit may be refused. One that is made can be undone to the byte.
func FuzzAnEditIsUndoneExactly(f *testing.F) {
	const (
		json uint8 = iota
		toml
		yaml
	)
	syntaxes := []doc.Syntax{json: doc.JSON, toml: doc.TOML, yaml: doc.YAML}
	f.Add([]byte("// c\r\n{\"s\": {\"a\": [1,],},}"), json)
	f.Add([]byte("# c\n[s.a]\nn = 1\n[[z]]\n"), toml)
	f.Add([]byte("s:\n  a: &x {n: 1} # c\nz: |\n  t\n"), yaml)
	f.Add([]byte("#\x000\xdf"), toml)
	f.Add([]byte(" \u2028"), yaml)
	f.Fuzz(func(t *testing.T, data []byte, syntax uint8) {
		path := []string{"s", "added"}
		before, err := Open(data, syntaxes[int(syntax)%len(syntaxes)])
		if err != nil || before.Root.Get(path...) != nil {
			return
		}
		added, err := before.Set(path, serverEntry())
		if err != nil {
			return
		}
		Masking{}.Diff(data, added.Data) // must not panic
		undone, err := added.Undo(path, before)
		if err != nil || !bytes.Equal(undone.Data, data) {
			t.Fatalf("%q became %q: %v", data, added.Data, err)
		}
	})
}
