package gate

import (
	"slices"
	"strings"
	"testing"

	"ambit/core/authority"
	"ambit/readers/host"
)

func TestAHugeResultIsStoredWholeAndItsStartFirst(t *testing.T) {
	const first, last = "purple walrus lantern", "green heron teapot"
	texts := []string{first, strings.Repeat("a ", quickResultSize) + last}
	start, isCut := firstBytes(texts, quickResultSize)
	if !isCut || start[0] != texts[0] || len(strings.Join(start, "")) != quickResultSize {
		t.Errorf("the start has %d texts", len(start))
	}

	g := &Gate{Machine: host.Machine{Home: t.TempDir()}}
	if err := g.RecordResult("one", authority.Call{}, texts); err != nil {
		t.Fatal(err)
	}
	wanted := slices.Concat(authority.PhraseHashes("one", first), authority.PhraseHashes("one", last))
	found, err := g.taintStore("one").Among(wanted)
	if err != nil || len(found) != 2 {
		t.Errorf("%d of 2 phrases were found: %v", len(found), err)
	}
}
