package secret

import (
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

// Finder collects the secret values in a config entry's settings, so that Mask can hide them in what its program
// prints.
type Finder struct {
	Found []Text
}

const (
	// minSecretLength is the length of the shortest value that is masked. A shorter one would match ordinary text.
	minSecretLength = 4
	// minSuspectLength is that length for a value that is only suspected to be a secret.
	minSuspectLength = 8
)

// Add adds each line of a value, also as a program would print it after decoding a URL or encoding JSON.
func (f *Finder) Add(value string) {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) < minSecretLength || line == "true" || line == "false" {
			continue
		}
		forms := []string{percentDecode(line), line, jsonEscape(line)}
		f.Found = append(f.Found, HideAll(slices.Compact(forms))...)
	}
}

// percentDecode undoes a URL's escapes. A "%" that starts no escape is dropped.
func percentDecode(text string) string {
	parts := strings.Split(text, "%")
	for i := 1; i < len(parts); i++ {
		digits := parts[i][:min(2, len(parts[i]))]
		character, err := hex.DecodeString(digits)
		if err == nil {
			parts[i] = string(character) + parts[i][len(digits):]
		}
	}
	return strings.Join(parts, "")
}

func jsonEscape(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

// AddFromEnvironment adds the values of variables with secret-looking names.
func (f *Finder) AddFromEnvironment(variables map[string]string) {
	for name, value := range variables {
		if IsSecretName(name) && isSuspect(value) {
			f.Add(value)
		}
	}
}

// isSuspect reports whether value is long enough to be a secret, and is not a path.
func isSuspect(value string) bool {
	if len(value) < minSuspectLength {
		return false
	}
	isUnixPath := strings.ContainsAny(value[:1], "/.~")
	isWindowsPath := strings.Index(value, `:\`) == 1
	return !isUnixPath && !isWindowsPath
}

// AddFromSetting adds the value of a variable or header that the entry sets. People put keys under any name, so a value
// is spared only if it is short, is a path, or has the name of an ordinary setting.
func (f *Finder) AddFromSetting(name, value string) {
	if IsSecretName(name) || isSuspect(value) && !isOrdinarySetting(name) {
		f.hideCredential(value)
	}
	f.AddFromURL(value)
}

func isOrdinarySetting(name string) bool {
	for _, suffix := range []string{"HOST", "_ENV", "LEVEL", "MODE", "REGION", "PORT"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// hideCredential adds a value, and also the bare token of one such as "Bearer abc".
func (f *Finder) hideCredential(value string) {
	f.Add(value)
	scheme, token, _ := strings.Cut(value, " ")
	switch strings.ToLower(scheme) {
	case "bearer", "basic", "token":
		f.Add(token)
	}
}

// AddFromURL adds a URL's password, and the parts of its path and query that look like keys.
func (f *Finder) AddFromURL(text string) {
	_, afterScheme, isURL := strings.Cut(text, "://")
	if !isURL {
		return
	}
	atSign := strings.LastIndexByte(afterScheme, '@')
	if atSign >= 0 {
		f.inUserInfo(afterScheme[:atSign])
		afterScheme = afterScheme[atSign:]
	}
	parts := strings.FieldsFunc(afterScheme, func(r rune) bool { return strings.ContainsRune("/?&#", r) })
	for i, part := range parts {
		name, value, isParameter := strings.Cut(part, "=")
		isSecretParameter := isParameter && (IsSecretName(name) || IsDistinctive(value) || looksLikeToken(value))
		isHost := i == 0
		switch {
		case isSecretParameter:
			f.Add(value)
		case !isHost && IsDistinctive(part):
			f.Add(part)
		}
	}
}

// inUserInfo adds the password in the "user:password" of a URL, or a token that stands there alone.
func (f *Finder) inUserInfo(userInfo string) {
	user, password, hasPassword := strings.Cut(userInfo, ":")
	switch {
	case hasPassword:
		f.Add(password)
	case looksLikeToken(user):
		f.Add(user)
	}
}

// looksLikeToken reports whether word has digits among other characters, and is no path, address or phrase.
func looksLikeToken(word string) bool {
	const digits = "0123456789"
	isMixed := strings.ContainsAny(word, digits) && strings.Trim(word, digits) != ""
	return len(word) >= minSuspectLength && isMixed && !strings.ContainsAny(word, `/\@. `)
}

// AddFromArguments adds what follows a secret-looking flag in a command line, and whatever else looks like a key.
// argv starts with the program.
func (f *Finder) AddFromArguments(argv []string) {
	for i := 1; i < len(argv); i++ {
		name, value := splitArgument(argv[i-1], argv[i])
		hasSecretName := IsSecretName(name) && !strings.HasPrefix(value, "--")
		// -p is a password or a port, and a port has only digits.
		looksLikeKey := (IsDistinctive(value) || name == "-p") && looksLikeToken(value)
		if hasSecretName || looksLikeKey {
			f.hideCredential(value)
			f.AddFromURL(value)
		}
		f.AddFromURL(argv[i])
	}
}

// splitArgument returns an argument's value and the name that it is given under: its own, as in "--token=abc" or
// "Authorization: abc", or else the flag before it, or else "".
func splitArgument(previous, argument string) (name, value string) {
	separator := strings.IndexAny(argument, "=:")
	hasOwnName := separator > 0 && !strings.HasPrefix(argument[separator:], "://")
	if hasOwnName {
		return argument[:separator], strings.TrimSpace(argument[separator+1:])
	}
	followsFlag := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
	if followsFlag {
		return previous, argument
	}
	return "", argument
}
