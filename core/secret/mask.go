package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ambit/core/words"
)

// Mask makes text from a program or a config fit to show and store. It replaces each of known, keys of a known
// format, values under secret-looking names and flags, passwords in URLs and in the options of well-known programs,
// and long random-looking words other than checksums. For a command that a person must judge, use MaskCommand.
func Mask(text string, known ...Text) string {
	spans := slices.Concat(findInText(text), findPasswordOptionsInText(text), findKnown(text, known))
	return redact(text, spans)
}

// findInText finds the secrets that a text gives away by their format or their label.
func findInText(text string) []span {
	spans := findKeys(text)
	for _, rule := range compiledRules() {
		spans = append(spans, rule.find(text)...)
	}
	return spans
}

// findKnown finds each occurrence of known. It leaves a private key's markers to the rule for those.
func findKnown(text string, known []Text) []span {
	var spans []span
	for _, value := range RevealAll(known) {
		if value == "" || strings.Contains(value, "PRIVATE KEY") {
			continue
		}
		for searched := 0; ; {
			index := strings.Index(text[searched:], value)
			if index < 0 {
				break
			}
			start := searched + index
			searched = start + len(value)
			if !isInRedaction(text, start) {
				spans = append(spans, span{start: start, end: searched, kind: secretKind})
			}
		}
	}
	return spans
}

// isInRedaction reports whether offset is where a redaction names its kind. A known value may be such a word.
func isInRedaction(text string, offset int) bool {
	longestRedaction := len(redaction(privateKeyKind))
	before := strings.TrimRight(text[max(0, offset-longestRedaction):offset], "abcdefghijklmnopqrstuvwxyz-")
	return strings.HasSuffix(before, redactionStart)
}

// The rules are compiled on first use, because most commands mask nothing and should not pay for them.
var (
	compileOnce sync.Once
	rules       []maskRule
)

func compiledRules() []maskRule {
	compileOnce.Do(compileRules)
	return rules
}

func compileRules() {
	const (
		quotedValue = `"[^"\n]*"|'[^'\n]*'`
		// An assignment may be inside a JSON string, where its quotes are escaped.
		assignedName = `[\w.-]+\\?["']?(?:[ \t]*=[ \t]*|:[ \t]*)\\?`
		privateKey   = `(?s)()(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`
		// These come before the checksums in lock files, SSH fingerprints, public keys and Nix's paths.
		checksum = `(?:(?i:sha(?:1|224|256|384|512)|md5|h1)[-:=]|(?:ssh-\w+|-nistp\d+) |/nix/store/)[\w+/-]+=*`
	)
	rules = []maskRule{
		{regexp.MustCompile(privateKey), func(match) string { return privateKeyKind }},
		{regexp.MustCompile(`\b((?i:bearer|basic) +)([\w.~+/=-]{8,})`), kindOfBearerToken},
		{regexp.MustCompile(`(://[^\s:/@]*:)([^\s/]+|[^\s@]+)@`), kindOfURLPassword},
		{regexp.MustCompile(`(` + assignedName + `)(` + quotedValue + `|[^\s"'&,;]+)`), kindOfLabelledValue},
		{regexp.MustCompile(`(--[\w-]+ +)(` + quotedValue + `|[^\s"'-][^\s"']*)`), kindOfLabelledValue},
		{regexp.MustCompile(`()(` + checksum + `|[A-Za-z0-9+]{24,}={0,2})`), kindOfLongWord},
	}
}

// maskRule finds one shape of text that may hold a secret.
type maskRule struct {
	// pattern starts with two groups: a label, such as "token=", which may be empty, and the value after it.
	pattern *regexp.Regexp
	// kind names the kind of secret that the value is, or returns "" to keep it.
	kind func(match) string
}

// match is a value that a maskRule has found, with the text around it.
type match struct {
	// before ends with label.
	before string
	label  string
	value  string
	after  string
}

func (r maskRule) find(text string) []span {
	var spans []span
	for searched := 0; ; {
		groups := r.pattern.FindStringSubmatchIndex(text[searched:])
		if groups == nil {
			return spans
		}
		start := searched + groups[4]
		end := searched + groups[5]
		found := match{
			before: text[:start],
			label:  text[searched+groups[2] : start],
			value:  text[start:end],
			after:  text[end:],
		}
		searched = end
		kind := r.kind(found)
		switch {
		case kind != "":
			spans = append(spans, span{start: start, end: end, kind: kind})
		case found.label != "" && len(found.value) <= maxNestedLabelSearch:
			// A value that is kept is searched again, since it may be a label itself, as in "error: token=abc".
			searched = start
		case found.label != "":
			searched = start + skippableLabels(found.value)
		}
	}
}

// maxNestedLabelSearch is the length of the longest value in which every label is looked at.
const maxNestedLabelSearch = 256

// skippableLabels returns how much of a long value holds no secret-looking name. Without it, a
// value such as "a=a=a=…" would be searched to its end once for each of its labels.
func skippableLabels(value string) int {
	nameStart := 0
	for i := range len(value) {
		if isAlphanumeric(value[i]) || strings.IndexByte("_.-", value[i]) >= 0 {
			continue
		}
		if IsSecretName(value[nameStart:i]) {
			return nameStart
		}
		nameStart = i + 1
	}
	return nameStart
}

func kindOfBearerToken(found match) string {
	if IsDistinctive(found.value) {
		return bearerKind
	}
	return ""
}

func kindOfURLPassword(found match) string {
	login := strings.TrimPrefix(found.label, "://") + found.value + "@"
	if UserInfoEnd(login) < 0 || isShellExpansion(found.value) {
		return ""
	}
	return passwordKind
}

func kindOfLongWord(found match) string {
	isLabelledChecksum := strings.ContainsAny(strings.TrimRight(found.value, "="), "-:= /")
	if isLabelledChecksum || !looksRandom(found.value) {
		return ""
	}
	if isChecksum(found) && !followsCredentialWord(found.before) {
		return ""
	}
	return randomKind
}

// isChecksum reports whether a word has the form of a commit's id or of a checksum. Many keys are as long as an
// MD5 sum, so such a word counts only where it starts a line of md5sum's.
func isChecksum(found match) bool {
	const md5Length = 32
	shaLengths := []int{40, 56, 64, 96, 128}
	isListed := strings.HasPrefix(found.after, "  ") || strings.HasPrefix(found.after, " *")
	length := len(found.value)
	return isHex(found.value) && (slices.Contains(shaLengths, length) || length == md5Length && isListed)
}

// followsCredentialWord reports whether the line so far ends like "invalid key " or "the token is ".
func followsCredentialWord(before string) bool {
	const (
		maxBytes = 40
		maxWords = 2
	)
	recent := before[max(0, len(before)-maxBytes):]
	lineWords := words.Split(recent[strings.LastIndexByte(recent, '\n')+1:])
	lastWords := lineWords[max(0, len(lineWords)-maxWords):]
	return slices.Contains(lastWords, "key") || slices.ContainsFunc(lastWords, isCredentialNoun)
}

// kindOfLabelledValue judges the value of an assignment or a flag in text that may also be prose or source code.
func kindOfLabelledValue(found match) string {
	name := strings.TrimRight(found.label, "\"'\\ \t=:")
	unquoted := strings.Trim(found.value, `"'`)
	kind := kindOfValue(name, unquoted)
	if kind == "" || unquoted != found.value {
		return kind
	}
	isTestResult := strings.HasPrefix(found.label, "PASS:")
	// A variable such as API_KEY is set to its value with no spaces, and to code with them.
	mayBeCode := !isUpperCase(name) || strings.HasSuffix(found.label, " ")
	if isProse(found, name, kind) || isTestResult || isLineOfFile(found) || mayBeCode && isExpression(name, unquoted) {
		return ""
	}
	return kind
}

// isProse reports whether a label and its value are words such as "invalid token: expired" or "first pass: parsing".
func isProse(found match, name, kind string) bool {
	const (
		maxWordLength = 15
		kindsOfPass   = "first second third last final next single compiler optimization render"
	)
	if hasDigit(found.value) || len(found.value) > maxWordLength {
		return false
	}
	if name == "pass" {
		before := strings.TrimSuffix(found.before, " "+found.label)
		return words.InList(kindsOfPass, strings.ToLower(before[strings.LastIndexAny(before, " \t\n")+1:]))
	}
	return strings.HasSuffix(found.label, ": ") && kind != passwordKind
}

// isLineOfFile reports whether a label and its value are a place such as "core/secret:12:", as grep prints it.
func isLineOfFile(found match) bool {
	line, _, hasColon := strings.Cut(found.value, ":")
	return strings.HasSuffix(found.label, ":") && hasColon && isNumber(line)
}

// isExpression reports whether the value under a name is code that fetches a secret, such as get_key(user),
// settings.api_key, or a variable of the same name.
func isExpression(name, value string) bool {
	afterName := strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.")
	expression := strings.TrimSuffix(value, afterName)
	isCallOrIndex := strings.HasPrefix(afterName, "(") || strings.HasPrefix(afterName, "[")
	if isCallOrIndex {
		endsLikeCode := strings.ContainsAny(afterName[len(afterName)-1:], "()[]")
		return expression != "" && endsLikeCode && (!hasDigit(afterName) || strings.HasPrefix(afterName, "()"))
	}
	if strings.Trim(afterName, ")}") != "" {
		return false
	}
	field := expression[strings.LastIndexByte(expression, '.')+1:]
	isField := field != expression && IsSecretName(field)
	return isField || expression == name[strings.LastIndexByte(name, '.')+1:]
}

// MaskKnown replaces each of known, and nothing else.
func MaskKnown(text string, known ...Text) string { return redact(text, findKnown(text, known)) }
