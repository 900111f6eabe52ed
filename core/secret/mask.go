package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// redaction is what stands in place of a secret of some kind.
func redaction(kind string) string { return "[REDACTED:" + kind + "]" }

// Mask makes text from a program or a config fit to show and store. It replaces each of known, keys of a known
// format, values under secret-looking names and flags, passwords in URLs, and long random-looking words.
func Mask(text string, known ...Text) string {
	patterns := compiledPatterns()
	text = patterns.privateKey.ReplaceAllString(text, redaction("private-key"))
	text = outsideRedactions(text, knownValueReplacer(known).Replace)
	text = MaskKeys(text)
	for _, rule := range patterns.rules {
		text = outsideRedactions(text, rule.apply)
	}
	return text
}

// knownValueReplacer replaces each of known. It leaves a private key's markers to the pattern for those.
func knownValueReplacer(known []Text) *strings.Replacer {
	// The longest comes first, so that a value that is the start of another does not leave the rest of that one.
	values := RevealAll(known)
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, value := range values {
		if value == "" || strings.Contains(value, "PRIVATE KEY") {
			continue
		}
		kind := vendorOf(value)
		if kind == "" {
			kind = "secret"
		}
		pairs = append(pairs, value, redaction(kind))
	}
	return strings.NewReplacer(pairs...)
}

// outsideRedactions applies change to the parts of text that are not masked already.
func outsideRedactions(text string, change func(string) string) string {
	var result strings.Builder
	done := 0
	for _, match := range compiledPatterns().redaction.FindAllStringIndex(text, -1) {
		start := match[0]
		end := match[1]
		result.WriteString(change(text[done:start]))
		result.WriteString(text[start:end])
		done = end
	}
	result.WriteString(change(text[done:]))
	return result.String()
}

// maskPatterns are the regular expressions of Mask.
type maskPatterns struct {
	redaction  *regexp.Regexp
	privateKey *regexp.Regexp
	rules      []maskRule
}

// The patterns are compiled on first use, because most commands mask nothing and should not pay for them.
var (
	compileOnce sync.Once
	compiled    maskPatterns
)

func compiledPatterns() *maskPatterns {
	compileOnce.Do(compilePatterns)
	return &compiled
}

func compilePatterns() {
	const (
		quotedValue = `"[^"\n]*"|'[^'\n]*'`
		// An assignment may be inside a JSON string, where its quotes are escaped.
		assignedName = `[\w.-]+\\?["']?(?:[ \t]*=[ \t]*|:[ \t]*)\\?`
	)
	compiled = maskPatterns{
		redaction:  regexp.MustCompile(`\[REDACTED:[a-z-]+\]`),
		privateKey: regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z ]*-----|$)`),
		rules: []maskRule{
			{regexp.MustCompile(`\b((?i:bearer|basic) +)([\w.~+/=-]{8,})`), kindOfBearerToken},
			{regexp.MustCompile(`(://[^\s:/@]*:)([^\s/]+)@`), kindOfURLPassword},
			{regexp.MustCompile(`(` + assignedName + `)(` + quotedValue + `|[^\s"'&,;]+)`), kindOfNamedValue},
			{regexp.MustCompile(`(--[\w-]+ +)(` + quotedValue + `|[^\s"'-][^\s"']*)`), kindOfNamedValue},
			{regexp.MustCompile(`()([A-Za-z0-9+]{24,}={0,2})`), kindOfLongWord},
		},
	}
}

// maskRule finds one shape of text that may hold a secret.
type maskRule struct {
	// pattern starts with two groups: a label, such as "token=", which may be empty, and the value after it.
	pattern *regexp.Regexp
	// kind names the kind of secret that the value is, or returns "" to keep it.
	kind func(label, value string) string
}

func (r maskRule) apply(text string) string {
	var result strings.Builder
	for {
		match := r.pattern.FindStringSubmatchIndex(text)
		if match == nil {
			result.WriteString(text)
			return result.String()
		}
		label := text[match[2]:match[3]]
		valueStart := match[4]
		valueEnd := match[5]
		kind := r.kind(label, text[valueStart:valueEnd])
		switch {
		case kind != "":
			result.WriteString(text[:valueStart])
			result.WriteString(redaction(kind))
			text = text[valueEnd:]
		case label != "":
			// A value that is kept is searched again, since it may be a label itself, as in "error: token=abc".
			result.WriteString(text[:valueStart])
			text = text[valueStart:]
		default:
			result.WriteString(text[:valueEnd])
			text = text[valueEnd:]
		}
	}
}

func kindOfBearerToken(_, value string) string {
	if IsDistinctive(value) {
		return "bearer"
	}
	return ""
}

func kindOfURLPassword(_, _ string) string { return "password" }

func kindOfLongWord(_, value string) string {
	if looksRandom(value) {
		return "random"
	}
	return ""
}

// kindOfNamedValue judges the value of an assignment or a flag by the name in its label.
func kindOfNamedValue(label, value string) string {
	name := strings.TrimRight(label, "\"'\\ \t=:")
	// PGPASSWORD and its like are one word, which IsSecretName does not know.
	if !IsSecretName(name) && !strings.HasSuffix(name, "PASSWORD") {
		return ""
	}
	unquoted := strings.Trim(value, `"'`)
	isSourceCode := strings.HasSuffix(label, "= ") && isExpression(value)
	if isSourceCode || isAbsentValue(unquoted) || isShellExpansion(unquoted) {
		return ""
	}
	if strings.Contains(strings.ToLower(name), "pass") {
		return "password"
	}
	// Prose, such as "invalid token: expired", has a short word with no quotes or digits after the colon.
	const maxWordLength = 15
	isPlainWord := unquoted == value && !hasDigit(value) && len(value) <= maxWordLength
	if isPlainWord && strings.HasSuffix(label, ": ") {
		return ""
	}
	return "secret"
}

// isAbsentValue reports whether value is what is printed where a secret is missing or has been left out.
func isAbsentValue(value string) bool {
	switch value {
	case "", "…", "undefined", "null":
		return true
	}
	return strings.TrimSpace(value) == "Bearer"
}

// isShellExpansion reports whether value refers to a variable or runs a command.
// A person who is asked to trust a command must be able to see it.
func isShellExpansion(value string) bool {
	isVariable := strings.HasPrefix(strings.TrimPrefix(value, "Bearer "), "$")
	return isVariable || strings.Contains(value, "$(") || strings.Contains(value, "`")
}

// isExpression reports whether value is code that fetches a secret, such as get_key(user) or settings.api_key.
func isExpression(value string) bool {
	afterName := strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.")
	name := strings.TrimSuffix(value, afterName)
	isCallOrIndex := strings.HasPrefix(afterName, "(") || strings.HasPrefix(afterName, "[")
	if isCallOrIndex {
		endsLikeCode := strings.ContainsAny(afterName[len(afterName)-1:], "()[];,")
		return name != "" && endsLikeCode && !hasDigit(afterName)
	}
	lastDot := strings.LastIndexByte(name, '.')
	isField := lastDot > 0 && strings.Trim(afterName, ";,") == ""
	return isField && IsSecretName(name[lastDot+1:])
}

// looksRandom goes by how often a word changes between letters and digits, and from lower to upper case, which a
// name or a path seldom does. The second kind of change counts half, because camelCase has it too.
func looksRandom(word string) bool {
	score := 0
	for i := 1; i < len(word); i++ {
		previous := rune(word[i-1])
		current := rune(word[i])
		switch {
		case unicode.IsDigit(previous) != unicode.IsDigit(current):
			score += 2
		case unicode.IsLower(previous) && unicode.IsUpper(current):
			score++
		}
	}
	const maxCharactersPerPoint = 4
	return len(word) <= score*maxCharactersPerPoint
}
