package secret

import (
	"strings"
	"testing"
)

func TestMaskKeysInLongWords(t *testing.T) {
	key := "ghp_" + strings.Repeat("aB3", 12)
	const masked = "[REDACTED:github]"
	dashed := strings.Repeat("a-", 20_000)
	prefixes := strings.Repeat("sk-", 13_000)
	tests := []struct{ name, text, want string }{
		{"a dashed word", dashed, dashed},
		{"a key at the end of a dashed word", dashed + key, dashed + masked},
		{"a key after a dashed word", dashed + " " + key + ".", dashed + " " + masked + "."},
		{"a word of vendors' prefixes", prefixes, prefixes},
		{"a key after a word of vendors' prefixes", prefixes + " " + key, prefixes + " " + masked},
		{"many keys", strings.Repeat(key+" ", 1000), strings.Repeat(masked+" ", 1000)},
		{"a short word that leads into a JWT", "sk-eyJhbGci.eyJzdWIiOiIx.c2ln", "sk-[REDACTED:jwt]"},
	}
	for _, test := range tests {
		got := MaskKeys(test.text)
		if got != test.want {
			ending := got[max(0, len(got)-60):]
			t.Errorf("%s: got %d bytes that end in %q, want %d bytes", test.name, len(got), ending, len(test.want))
		}
	}
}
