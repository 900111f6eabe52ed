package secret

import (
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"ambit/core/words"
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
	return !isUnixPath && !words.StartsWithDrive(value)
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

// AddFromURL adds a URL's password, and the parts of its host, path and query that look like keys.
func (f *Finder) AddFromURL(text string) {
	for _, found := range findInURL(text) {
		value := text[found.start:found.end]
		f.Add(value)
		// A client prints a host in lower case.
		if lower := strings.ToLower(value); lower != value && IsKeyInHost(value) {
			f.Add(lower)
		}
	}
}

// AddFromCommand adds the secrets that MaskCommand would mask in a command line. It leaves out
// the words that only look random, since Mask finds those in any text.
func (f *Finder) AddFromCommand(line string) {
	for start := 0; start < len(line); {
		var command []shellWord
		command, start = readCommand(line, start)
		f.addFromWords(commandScanner{}, command)
	}
}

// AddFromArguments adds the secrets that MaskLaunch would mask in argv, which starts with the
// program. It also adds whatever follows -p, unless that is a port, a path or the rest of a word.
func (f *Finder) AddFromArguments(argv []string) {
	f.addFromWords(commandScanner{suspicious: true}, wordsOf(argv))
	for i := 1; i < len(argv); i++ {
		f.AddFromURL(argv[i])
		value, isAttached := strings.CutPrefix(argv[i], "-p")
		isPackage := i > 1 && strings.HasSuffix(argv[i-2], "npx")
		isPassword := isAttached && !isLongOption(argv[i]) || argv[i-1] == "-p" && !isPackage
		if isPassword && hasLetter(value) && !holdsNoSecret(value) && !strings.HasPrefix(value, "/") {
			f.Add(strings.TrimPrefix(value, "="))
		}
	}
}

// isLongOption reports whether an argument that starts with "-p" is a word such as "-port", and no password.
func isLongOption(argument string) bool {
	const names = "parallel param params password path pid plain plugin plugins policy poll pool port pprof prefix " +
		"pretty preview print private prod production profile progress project prompt protocol provider proxy public"
	return words.InList(names, words.Split(argument)[0])
}

func (f *Finder) addFromWords(scanner commandScanner, command []shellWord) {
	for i, spans := range scanner.findInCommand(command) {
		for _, found := range spans {
			if found.kind != randomKind {
				f.Add(strings.Trim(command[i].text[found.start:found.end], `"'`))
			}
		}
	}
}
