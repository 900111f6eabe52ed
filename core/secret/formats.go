package secret

import (
	"strings"
	"unicode"
)

// keyFormats are the prefixes of well-known vendors' keys. The first that matches names the vendor.
var keyFormats = [...]struct{ prefix, vendor string }{
	{"sk-ant-", "anthropic"},
	{"sk-or-", "openrouter"},
	{"sk-", "openai"},
	{"sk_live_", "stripe"},
	{"sk_test_", "stripe"},
	{"rk_live_", "stripe"},
	{"rk_test_", "stripe"},
	{"whsec_", "stripe"},
	{"ghp_", "github"},
	{"gho_", "github"},
	{"ghu_", "github"},
	{"ghs_", "github"},
	{"ghr_", "github"},
	{"github_pat_", "github"},
	{"xoxb-", "slack"},
	{"xoxp-", "slack"},
	{"xoxa-", "slack"},
	{"xoxc-", "slack"},
	{"xoxd-", "slack"},
	{"xoxe-", "slack"},
	{"xoxr-", "slack"},
	{"xoxs-", "slack"},
	{"xapp-", "slack"},
	{"AKIA", "aws"},
	{"ASIA", "aws"},
	{"AIza", "google"},
	{"ya29.", "google"},
	{"GOCSPX-", "google"},
	{"npm_", "npm"},
	{"eyJ", "jwt"},
	{"glpat-", "gitlab"},
	{"sbp_", "supabase"},
	{"ntn_", "notion"},
	{"lin_api_", "linear"},
	{"napi_", "neon"},
	{"tvly-", "tavily"},
	{"hf_", "huggingface"},
}

// minKeyLength is the length below which no text counts as a vendor's key.
const minKeyLength = 20

// HasKeyFormat reports whether value starts like a well-known vendor's key.
func HasKeyFormat(value string) bool { return vendorOf(value) != "" }

// vendorOf names the vendor whose keys start like text, or returns "".
func vendorOf(text string) string {
	if len(text) < minKeyLength {
		return ""
	}
	for _, format := range &keyFormats {
		rest, hasPrefix := strings.CutPrefix(text, format.prefix)
		if hasPrefix && !isJoinedWords(rest) {
			return format.vendor
		}
	}
	return ""
}

// isJoinedWords reports whether text is several lower-case words, as in "npm_config_user_agent", and so no key.
func isJoinedWords(text string) bool {
	const maxWordLength = 14
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	for _, part := range parts {
		isLowerCase := strings.TrimFunc(part, unicode.IsLower) == ""
		if !isLowerCase || len(part) > maxWordLength {
			return false
		}
	}
	return len(parts) > 1
}

// MaskKeys replaces keys of a known format. Unlike Mask, it is cheap enough to run on every name.
func MaskKeys(text string) string { return redact(text, findKeys(text)) }

func findKeys(text string) []span {
	var spans []span
	for start := 0; start+minKeyLength <= len(text); start++ {
		if !startsWord(text, start) || !mayStartKey(text[start:]) {
			continue
		}
		end := keyEnd(text, start)
		vendor := vendorOf(text[start:end])
		if vendor != "" {
			spans = append(spans, span{start: start, end: end, kind: vendor})
		}
		// With no vendor, the text up to end is joined lower-case words, and so holds no key either.
		start = end
	}
	return spans
}

// mayStartKey reports whether text starts with a vendor's prefix, in a word that is long enough for a
// key. It reads only the first minKeyLength bytes, because it is asked after every dash of a long word.
func mayStartKey(text string) bool {
	head := text[:minKeyLength]
	if keyEnd(head, 0) < minKeyLength {
		return false
	}
	for _, format := range &keyFormats {
		if strings.HasPrefix(head, format.prefix) {
			return true
		}
	}
	return false
}

// startsWord reports whether no letter or digit comes right before offset, other than that of an escape such as \n.
func startsWord(text string, offset int) bool {
	if offset == 0 || !isAlphanumeric(text[offset-1]) {
		return true
	}
	return offset >= 2 && text[offset-2] == '\\'
}

// keyEnd returns where a key that begins at start would end.
func keyEnd(text string, start int) int {
	// Only JWTs and Google's access tokens have dots in them.
	allowsDots := strings.HasPrefix(text[start:], "eyJ") || strings.HasPrefix(text[start:], "ya29.")
	for end := start; end < len(text); end++ {
		c := text[end]
		isInKey := isAlphanumeric(c) || c == '-' || c == '_' || allowsDots && c == '.'
		if !isInKey {
			return end
		}
	}
	return len(text)
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
