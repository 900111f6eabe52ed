package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplittingIntoWords(t *testing.T) {
	const name = "getURL_from-myS3"
	checkWords(t, name, Split(name), "geturl from mys3")
	checkWords(t, name, SplitIdentifier(name), "get url from my s3")
}

func checkWords(t *testing.T, input string, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%q: got %q, want %q", input, got, want)
	}
}

func TestIndexFindsTheLongestWholePhrases(t *testing.T) {
	var index Index[string]
	index.Add("cloudflare", "cloud")
	index.Add("Cloudflare Docs", "docs")
	index.Add("cloudflare", "dns")
	index.Add("git", "git")
	for text, want := range map[string]string{
		"my-cloudflare":       "cloud dns",
		"git cloudflare-docs": "git docs",
		"github docs":         "",
	} {
		checkWords(t, text, index.Find(Split(text)), want)
	}
}

func TestNearest(t *testing.T) {
	candidates := strings.Fields("status stats browser-automation go do to so")
	for typed, want := range map[string]string{
		"STATUS":  "status",
		"sttaus":  "status",
		"statu":   "status stats",
		"browser": "browser-automation",
		"og":      "go",
		"xo":      "go do to",
		"br":      "",
		"verify":  "",
	} {
		checkWords(t, typed, Nearest(typed, candidates), want)
	}
}

func TestWildcard(t *testing.T) {
	for _, test := range []struct {
		pattern string
		text    string
		want    bool
	}{
		{"git", "git", true},
		{"git", "git push", false},
		{"*", "", true},
		{"git *", "git push", true},
		{"git *", "a git push", false},
		{"a*b*c", "a-b-c", true},
		{"a*b*c", "a-c", false},
		{"ab*ba", "aba", false},
	} {
		if MatchWildcard(test.pattern, test.text) != test.want {
			t.Errorf("%q against %q: want %v", test.pattern, test.text, test.want)
		}
	}
}

func TestWrittenText(t *testing.T) {
	letters := []string{"a", "b", "c", "d"}
	for _, test := range []struct{ got, want string }{
		{Count(1, "capability"), "1 capability"},
		{Count(2, "capability"), "2 capabilities"},
		{Count(0, "day"), "0 days"},
		{Count(2, "pass"), "2 passes"},
		{List(nil, "or"), ""},
		{List(letters[:1], "or"), "a"},
		{List(letters[:3], "or"), "a, b or c"},
		{ShortList(letters, 2), "a, b and 2 more"},
		{ShortList(letters, 3), "a, b, c and d"},
		{DidYouMean("nxet", []string{"next"}), "; did you mean next?"},
		{DidYouMean("other", []string{"next"}), ""},
		{Printable("é\x1b[2J\u202e"), "é\ufffd[2J\ufffd"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestQuotingForAShell(t *testing.T) {
	for word, want := range map[string]string{
		"mcp:@Acme/a_b-1.2,c=d+e": "mcp:@Acme/a_b-1.2,c=d+e",
		"":                        "''",
		"a b":                     "'a b'",
		"$(a)":                    "'$(a)'",
		"a;b":                     "'a;b'",
		"it's":                    `'it'\''s'`,
		"é":                       "'é'",
	} {
		got := ShellQuote(word)
		if got != want {
			t.Errorf("%q: got %s, want %s", word, got, want)
		}
	}
}
