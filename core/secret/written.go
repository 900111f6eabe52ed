package secret

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// This file finds the keys that are surely written out in a config, and the placeholders that were left in
// one. Masking errs towards hiding too much. These functions raise an alarm, and so err the other way.

// WrittenKey returns the key that is written out in the value of a variable, header, flag or setting, or "".
// name may be empty.
func WrittenKey(name, value string) string {
	if hasAnyWord(words.SplitIdentifier(name), "anon", "publishable", "public") {
		return ""
	}
	if key := vendorKeyIn(value); key != "" {
		return key
	}
	if isWholePrivateKey(value) {
		return value
	}
	if strings.HasPrefix(strings.TrimLeft(value, `"'`), "{") {
		return firstSureKey(value, findInText(value))
	}
	if strings.Contains(value, "://") {
		return keyInURL(value)
	}
	if !holdsKeyByItsName(name) {
		return ""
	}
	token := withoutScheme(strings.TrimSpace(value))
	if isPasswordName(name) && isSurelySecretName(name) && isOwnPassword(token) {
		return token
	}
	isKey := isOpaque(token) || isSurelySecretName(name) && isLongAndMixed(token)
	if !isKey || isStandIn(token) || isVariableName(token) {
		return ""
	}
	return token
}

// isWholePrivateKey reports whether a value is a private key in PEM. A README's example is cut far shorter.
func isWholePrivateKey(value string) bool {
	const shortestKey = 110
	return len(value) >= shortestKey && strings.HasPrefix(value, "-----BEGIN ") &&
		strings.Contains(value, "PRIVATE KEY-----") && !strings.Contains(value, "...")
}

// holdsKeyByItsName is IsSecretName without the names that only say something about a key, or about data.
func holdsKeyByItsName(name string) bool {
	const (
		switchVerbs  = "use ask enable disable require skip allow show"
		otherEndings = "address addr prompt field header format source provider"
	)
	if !IsSecretName(name) || isCommandName(name) || namesVariable(name) {
		return false
	}
	parts := words.SplitIdentifier(name)
	last := parts[len(parts)-1]
	isDataKey := last == "key" && len(parts) > 1 && !isSurelySecretName(name)
	isAuthHeader := last == "header" && hasAnyWord(parts, "auth", "authorization")
	return !isDataKey && !words.InList(switchVerbs, parts[0]) && (isAuthHeader || !words.InList(otherEndings, last))
}

// WrittenKeyInCommand is WrittenKey for a command line, or for a rule about one such as "Bash(TOKEN=abc make)".
func WrittenKeyInCommand(line string) string {
	if key := vendorKeyIn(line); key != "" {
		return key
	}
	tool, inside, hasBracket := strings.Cut(line, "(")
	if hasBracket && isName(tool) && strings.HasSuffix(inside, ")") {
		line = strings.TrimSuffix(strings.TrimSuffix(inside, ")"), ":*")
	}
	return firstSureKey(line, commandScanner{}.findInScript(line))
}

// firstSureKey returns the first of some spans of text that is surely a key, or "".
func firstSureKey(text string, spans []span) string {
	for _, found := range spans {
		value := withoutScheme(strings.Trim(text[found.start:found.end], `"'\`))
		isKey := found.kind != randomKind && isLongAndMixed(value) && !isStandIn(value)
		if isKey || found.kind == passwordKind && isOwnPassword(value) && hasDigit(value) {
			return value
		}
	}
	return ""
}

// vendorKeyIn returns the first key in text that has a well-known vendor's format, or "".
func vendorKeyIn(text string) string {
	for _, found := range findKeys(text) {
		key := text[found.start:found.end]
		// Any JSON in base64 starts like a JWT, which has three parts.
		isOtherJSON := found.kind == "jwt" && strings.Count(key, ".") != 2
		if !isOtherJSON && !isStandIn(key) && !strings.HasSuffix(key, "EXAMPLE") {
			return key
		}
	}
	return ""
}

// keyInURL returns a URL's password, or a key among its parameters, or "".
func keyInURL(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if at := UserInfoEnd(rest); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		isLocal := strings.HasPrefix(rest[at+1:], "localhost") || strings.HasPrefix(rest[at+1:], "127.0.0.1")
		if password != user && isOwnPassword(password) && (!isLocal || IsDistinctive(password)) {
			return password
		}
	}
	address, query, _ := strings.Cut(rest, "?")
	if key := keyInPath(address); key != "" {
		return key
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		if key := WrittenKey(name, strings.ReplaceAll(value, "://", "")); key != "" {
			return key
		}
	}
	return ""
}

// keyInPath returns the key in an address of one of the services whose addresses are keys, or "".
func keyInPath(address string) string {
	starts := []string{
		"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
		"mcp.zapier.com/api/mcp/s/", "actions.zapier.com/mcp/",
	}
	for _, start := range starts {
		path, isOfService := strings.CutPrefix(address, start)
		if !isOfService {
			continue
		}
		longest := slices.MaxFunc(strings.Split(path, "/"), func(a, b string) int { return len(a) - len(b) })
		if isLongAndMixed(longest) && !isStandIn(longest) && !strings.HasSuffix(longest, "00000000") {
			return longest
		}
	}
	return ""
}

// isStoreReference reports whether a value only says where a password manager or a vault has the secret.
func isStoreReference(value string) bool {
	store, place, hasColon := strings.Cut(value, ":")
	if !hasColon || !words.InList("op keychain keyring vault ssm env file cmd bws arn", store) {
		return false
	}
	// A value such as "file:app.db?authToken=…" starts in the same way, and holds the secret itself.
	hasSettingOrLogin := strings.ContainsAny(place, "=@")
	// 1Password's references may name an item by a random id.
	mayBeKey := len(findKeys(place)) > 0 || store != "op" && LooksLikeKey(place)
	return !hasSettingOrLogin && !mayBeKey
}

func withoutScheme(value string) string {
	scheme, token, _ := strings.Cut(value, " ")
	if words.InList("bearer basic token", strings.ToLower(scheme)) {
		return strings.TrimSpace(token)
	}
	return value
}

// namesVariable reports whether a setting such as "env_key" or "bearer_token_env_var" holds a variable's name.
func namesVariable(name string) bool {
	return hasAnyWord(words.SplitIdentifier(name), "env", "var", "variable") && !isUpperCase(name)
}

func isVariableName(value string) bool {
	return isName(value) && isUpperCase(value) && strings.Contains(value, "_") && !LooksLikeKey(value)
}

func isLongAndMixed(value string) bool {
	const minLength = 12
	isOneWord := !strings.ContainsAny(value, " \t\n")
	return len(value) >= minLength && isOneWord && hasDigit(value) && hasLetter(value)
}

// stockPasswords are those of examples, and those that a database's image starts with.
const stockPasswords = "password passwd pass pwd secret postgres mysql root admin guest test dev example changeme " +
	"neo4j redis mongo default minioadmin mysecretpassword mypassword demo local"

// isOwnPassword reports whether a password is someone's own, and not that of an example or of a stock image.
func isOwnPassword(value string) bool {
	const minLength = 6
	isStock := func(word string) bool { return words.InList(stockPasswords, strings.TrimRight(word, "0123456789")) }
	isOneWord := !strings.ContainsAny(value, " \t\n")
	hasStockWord := slices.ContainsFunc(words.Split(value), isStock)
	return len(value) >= minLength && isOneWord && !isStandIn(value) && !hasStockWord
}

// isStandIn reports whether a value is a placeholder, a reference, a path or the like, where a key could stand.
func isStandIn(value string) bool {
	isReference := strings.ContainsAny(value[:min(1, len(value))], "$%`") || strings.ContainsAny(value, "{}<>")
	isCode := strings.HasPrefix(value, "process.env") || strings.HasPrefix(value, "os.environ")
	isExample := hasAnyWord(words.Split(value), "dummy", "example", "fake", "sample", "needed")
	isSwitch := words.InList("enabled disabled always never prompt", strings.ToLower(value))
	return isReference || isStoreReference(value) || isSwitch || namesFile(value) || isCode || isExample ||
		IsPlaceholder(value) || PlaceholderIn(value) != "" || holdsNoSecret(value)
}

func namesFile(value string) bool {
	isPath := strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 || words.StartsWithDrive(value)
	// A key in base64 may have a slash too, but has capitals.
	isLowerCasePath := strings.Contains(value, "/") && value == strings.ToLower(value)
	isFile := strings.HasSuffix(value, ".json") || strings.HasSuffix(value, ".pem") || isLowerCasePath
	return isPath || isFile
}

// PlaceholderIn returns the part of a value that a README shows for the reader to replace, or "".
// That part is made of words alone, and so may be shown.
func PlaceholderIn(value string) string {
	if bracketed := bracketedPlaceholderIn(value); bracketed != "" {
		return bracketed
	}
	for _, path := range []string{"/path/to/", `\path\to\`, "/Users/username/", `\Users\username\`} {
		if strings.Contains(strings.ToLower("/"+value), strings.ToLower(path)) {
			return path
		}
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(`/\:=@?&,"'[]{}`, r) }
	for _, part := range strings.FieldsFunc(withoutScheme(value), isSeparator) {
		// The name of a variable that is referred to is the person's own choice.
		isReferred := strings.HasPrefix(part, "$") ||
			strings.Contains(value, "{"+part) ||
			strings.Contains(value, "env:"+part)
		if !isReferred && isPlaceholderWord(part) {
			return part
		}
	}
	return ""
}

// bracketedPlaceholderIn finds a name in angle brackets, such as "<your key>".
func bracketedPlaceholderIn(value string) string {
	const maxLength = 60
	_, after, _ := strings.Cut(value, "<")
	inside, rest, isClosed := strings.Cut(after, ">")
	if !isClosed {
		return ""
	}
	name := strings.NewReplacer(" ", "", "-", "_", "/", "_").Replace(inside)
	isTagOrRedirect := strings.Contains(rest, "</") || inside != strings.TrimSpace(inside)
	looksRandom := digitRuns(name) > 4 && hasDigit(name)
	if !isName(name) || isTagOrRedirect || len(inside) > maxLength || looksRandom {
		return ""
	}
	return "<" + inside + ">"
}

// isPlaceholderWord reports whether one part of a value reads like "YOUR_API_KEY", "token-here" or "ghp_xxxxxx".
func isPlaceholderWord(part string) bool {
	const (
		maxWords = 7
		things   = "key apikey token secret password username user pat id project org organization name domain " +
			"url email path workspace database db host instance account value"
	)
	isCutShort := strings.HasSuffix(part, "-...") || strings.HasSuffix(part, "_...")
	if strings.HasSuffix(strings.ToLower(part), "xxxxxx") || isCutShort {
		return len(strings.TrimRight(part, "xX.")) <= len("sk-ant-api03-")
	}
	parts := words.SplitIdentifier(part)
	if len(parts) < 2 || len(parts) > maxWords || slices.ContainsFunc(parts, isLongWithScatteredDigits) {
		return false
	}
	last := parts[len(parts)-1]
	isProse := strings.Contains(part, " ") && last != "here" && !words.InList(things, last)
	namesThing := words.AnyInList(things, parts) && !isProse
	isInstruction := words.InList("insert replace paste", parts[0]) && words.AnyInList("me with this", parts)
	return namesThing && (slices.Contains(parts, "your") || last == "here") ||
		isInstruction || words.InList("yourusername yourname", strings.Join(parts, ""))
}
