package edit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDiffGoesFromTheFirstVersionToTheLast(t *testing.T) {
	tests := []struct {
		name     string
		versions []string
		want     string
	}{
		{
			"edits on one line, around a value",
			[]string{`[[], "mine", []]`, `[[1], "mine", []]`, `[[1], "mine", [2]]`, `[[1], "mine", [2, 3]]`},
			"@@ -1,1 +1,1 @@\n-[[], …, []]\n+[[1], …, [2, 3]]\n",
		},
		{
			"a later edit above an earlier one",
			[]string{"a\nprivate\n", "a\nprivate\nz\n", "a\nb\nprivate\nz\n"},
			"@@ -1,0 +2,1 @@\n+b\n@@ -2,0 +4,1 @@\n+z\n",
		},
		{"an edit that is taken back", []string{"a\n", "a\nb\n", "a\n"}, ""},
	}
	for _, test := range tests {
		var versions [][]byte
		for _, version := range test.versions {
			versions = append(versions, []byte(version))
		}
		if got := (Masking{}).Diff(versions...); got != test.want {
			t.Errorf("%s: got\n%swant\n%s", test.name, got, test.want)
		}
	}
}

func TestDiffNeverShowsTextThatNoEditTouched(t *testing.T) {
	const private = "private words"
	pieces := []string{"\n", "\n", ", ", "{", "}", "é", "è", "1"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		file := []string{"{", "\n", ", ", private, ", ", "}", "\n"}
		versions := [][]byte{[]byte(strings.Join(file, ""))}
		for range 6 {
			at := random.IntN(len(file))
			if random.IntN(3) == 0 && file[at] != private {
				file = slices.Delete(file, at, at+1)
			} else {
				file = slices.Insert(file, at, pieces[random.IntN(len(pieces))])
			}
			versions = append(versions, []byte(strings.Join(file, "")))
		}
		if diff := (Masking{}).Diff(versions...); strings.Contains(diff, private) {
			t.Fatalf("the diff of %q is\n%s", versions, diff)
		}
	}
}
