package api

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ambit/core/secret"
)

// looksIdentifying reports whether a name has the shape of something that points to a person, an account,
// a company or a machine. A wrong yes costs a snapshot only a name, so each test errs on that side.
func looksIdentifying(name string) bool {
	tests := []func(string) bool{
		isPathOrURL, hasDomain, hasUserAtHost, hasPort, hasIPv4Address, hasAccountNumber, isResourceName,
		secret.LooksLikeKey,
	}
	return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(name) })
}

// isPathOrURL tells a path or a URL from a name that merely has a slash, such as "openai/gpt-4.1".
func isPathOrURL(name string) bool {
	for _, prefix := range []string{"/", "~", "."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	for _, part := range []string{":/", "//", "/~", "/.", `\`} {
		if strings.Contains(name, part) {
			return true
		}
	}
	slashes := strings.Count(name, "/")
	return slashes > 2 || (slashes > 0 && hasFileExtension(name))
}

// hasFileExtension reports whether name ends in a dot and letters, as "a.gguf" does and "gpt-4.1" does not.
func hasFileExtension(name string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return len(extension) > 1 && strings.TrimFunc(extension, unicode.IsLetter) == ""
}

// hasDomain reports whether a letter follows a dot, as in "db.acme.example" and not in "gpt-4.1".
func hasDomain(name string) bool {
	return slices.ContainsFunc(strings.Split(name, ".")[1:], startsWithLetter)
}

// hasUserAtHost tells "ada@laptop" from "@acme/notes" and from a version, as in "claude-opus@20250514".
func hasUserAtHost(name string) bool {
	user, host, _ := strings.Cut(name, "@")
	return user != "" && startsWithLetter(host)
}

// hasPort tells "buildbox:8080" from a tag, as in "qwen3:8b" or "claude-v1:0".
func hasPort(name string) bool {
	_, afterColon, _ := strings.Cut(name, ":")
	port, _, _ := strings.Cut(afterColon, "/")
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && len(port) > 1
}

// hasIPv4Address reports whether four numbers below 256 follow each other, as in "10.0.0.5" or "ip-10-0-0-5".
func hasIPv4Address(name string) bool {
	const octets = 4
	inRow := 0
	for _, word := range nameWords(name) {
		if _, err := strconv.ParseUint(word, 10, 8); err != nil {
			inRow = 0
			continue
		}
		inRow++
		if inRow == octets {
			return true
		}
	}
	return false
}

// hasAccountNumber reports whether name has more digits in a row than a date has, or the shape of a UUID.
func hasAccountNumber(name string) bool {
	const digitsInDate, lastUUIDGroup = 8, 12
	numbers := strings.FieldsFunc(name, func(char rune) bool { return !unicode.IsDigit(char) })
	isLongNumber := func(number string) bool { return len(number) > digitsInDate }
	isLongHex := func(word string) bool {
		return len(word) >= lastUUIDGroup && strings.Trim(word, "0123456789abcdef") == ""
	}
	return slices.ContainsFunc(numbers, isLongNumber) || slices.ContainsFunc(nameWords(name), isLongHex)
}

// isResourceName reports whether name is a cloud's name for something in an account. An ARN, the id of
// a fine-tuned model and an IPv6 address have several colons. The others start with a collection.
func isResourceName(name string) bool {
	collections := []string{"accounts", "deployments", "endpoints", "projects", "tunedModels", "users"}
	segments := strings.Split(name, "/")
	isCollection := func(segment string) bool { return slices.Contains(collections, segment) }
	return strings.Count(name, ":") > 1 || slices.ContainsFunc(segments[:len(segments)-1], isCollection)
}

// mentions reports whether name has the words of phrase, in a row and in any case.
func mentions(name, phrase string) bool {
	padded := func(text string) string { return " " + strings.Join(nameWords(text), " ") + " " }
	return len(nameWords(phrase)) > 0 && strings.Contains(padded(name), padded(phrase))
}

func nameWords(name string) []string {
	isSeparator := func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }
	return strings.FieldsFunc(strings.ToLower(name), isSeparator)
}

func startsWithLetter(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }
