// Package words holds the small text routines that the rest of Ambit shares. It
// matches names by whole words, suggests what a mistyped name was meant to be,
// writes counts and lists in English, and makes text safe for a terminal or a shell.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Split splits text into lower-case runs of letters and digits.
func Split(text string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}

// SplitIdentifier splits an identifier into lower-case words, at punctuation and at each capital of camelCase.
func SplitIdentifier(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return Split(spaced.String())
}

// InList reports whether word is one of the space-separated words in list.
func InList(list, word string) bool {
	// Most words are in no list, and a search says so far sooner than splitting does.
	if !strings.Contains(list, word) {
		return false
	}
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// AnyInList reports whether any of candidates is one of the space-separated words in list.
func AnyInList(list string, candidates []string) bool {
	return slices.ContainsFunc(candidates, func(word string) bool { return InList(list, word) })
}

// IsAbsolutePath reports whether a path starts with "/" or with a drive.
func IsAbsolutePath(file string) bool { return strings.HasPrefix(file, "/") || StartsWithDrive(file) }

// IsWithin reports whether file is dir or lies under it. Nothing is within "".
func IsWithin(file, dir string) bool {
	if dir == "" {
		return false
	}
	rest, isUnder := strings.CutPrefix(file, strings.TrimSuffix(dir, "/"))
	return file == dir || isUnder && strings.HasPrefix(rest, "/")
}

// StartsWithDrive reports whether a path starts like "C:/" or "C:\".
func StartsWithDrive(file string) bool {
	drive, rest, _ := strings.Cut(file, ":")
	isLetter := len(drive) == 1 && unicode.IsLetter(rune(drive[0]))
	return isLetter && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`))
}

// MatchWildcard reports whether text matches pattern, in which "*" stands for any run of characters.
func MatchWildcard(pattern, text string) bool {
	literal, pattern, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return text == literal
	}
	rest, found := strings.CutPrefix(text, literal)
	for found {
		literal, pattern, hasWildcard = strings.Cut(pattern, "*")
		if !hasWildcard {
			return strings.HasSuffix(rest, literal)
		}
		_, rest, found = strings.Cut(rest, literal)
	}
	return false
}

// MatchWithOptionalArguments is MatchWildcard, except that "git *" also matches "git".
func MatchWithOptionalArguments(pattern, text string) bool {
	start, takesArguments := strings.CutSuffix(pattern, " *")
	return MatchWildcard(pattern, text) || takesArguments && MatchWildcard(start, text)
}

// Index maps phrases to values, and finds the phrases that occur in a list of
// words. The zero value is an empty index.
type Index[T any] struct {
	byFirstWord map[string][]phrase[T]
}

type phrase[T any] struct {
	words []string
	value T
}

// Add stores value under the phrase in text.
func (x *Index[T]) Add(text string, value T) {
	words := Split(text)
	if len(words) == 0 {
		return
	}
	if x.byFirstWord == nil {
		x.byFirstWord = map[string][]phrase[T]{}
	}
	first := words[0]
	x.byFirstWord[first] = append(x.byFirstWord[first], phrase[T]{words: words, value: value})
}

// Find returns the value of every phrase that occurs whole in words. Of the
// phrases that start at the same word only the longest count, so that
// "cloudflare docs" does not also match "cloudflare".
func (x *Index[T]) Find(words []string) []T {
	var found []T
	for i, word := range words {
		foundEarlier := len(found)
		longest := 0
		for _, candidate := range x.byFirstWord[word] {
			length := len(candidate.words)
			if length < longest || !startsWith(words[i:], candidate.words) {
				continue
			}
			if length > longest {
				found = found[:foundEarlier]
				longest = length
			}
			found = append(found, candidate.value)
		}
	}
	return found
}

func startsWith(words, prefix []string) bool {
	return len(words) >= len(prefix) && slices.Equal(words[:len(prefix)], prefix)
}

// IsAlphanumericWith reports whether text has nothing but ASCII letters, digits and some marks.
func IsAlphanumericWith(text, marks string) bool {
	const lettersAndDigits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return strings.Trim(text, lettersAndDigits+marks) == ""
}

// AbbreviateHome returns text with "~" in place of the home folder, wherever a word starts with that folder.
func AbbreviateHome(text, home string) string {
	if len(home) <= 1 {
		return text
	}
	prefix := home + "/"
	if rest, ok := strings.CutPrefix(text, prefix); ok {
		text = "~/" + rest
	}
	return strings.ReplaceAll(text, " "+prefix, " ~/")
}
