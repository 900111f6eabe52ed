package health

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The weights of the estimate, which were fitted to o200k_base on real tool lists.
const (
	// oneToken is the cost of a token. Costs are summed in hundredths of a token, to stay in integers.
	oneToken            = 100
	lettersInFirstToken = 9
	lettersPerToken     = 4
	digitsPerToken      = 3
	punctuationPerToken = 4
	correctionPercent   = 103
)

// EstimateTokens estimates how many tokens text takes in a model's context. It splits
// text into pieces as byte-pair tokenizers do in their first pass, and counts a
// long piece as several tokens.
func EstimateTokens(text string) int {
	cost := 0
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		switch {
		case first == ' ':
			// A space is part of the token of the piece after it.
		case first >= utf8.RuneSelf:
			cost += nonASCIICost(first)
		case isLetter(text[0]):
			// A word ends before the next capital, so camelCase is two pieces.
			size = prefixLength(text, isUpper)
			size += prefixLength(text[size:], isLower)
			cost += oneToken + max(0, size-lettersInFirstToken)*oneToken/lettersPerToken
		case isDigit(text[0]):
			size = prefixLength(text, isDigit)
			cost += oneToken * divideRoundingUp(size, digitsPerToken)
		case strings.ContainsRune("_-./", first) && len(text) > 1 && isLetter(text[1]):
			// A separator is part of the token of the word after it.
		default:
			size = prefixLength(text, isPunctuation)
			cost += oneToken * divideRoundingUp(size, punctuationPerToken)
		}
		text = text[size:]
	}
	const divisor = 100 * oneToken
	return (cost*correctionPercent + divisor/2) / divisor
}

func nonASCIICost(char rune) int {
	if unicode.In(char, unicode.Latin, unicode.Cyrillic, unicode.Greek) {
		return oneToken / 3
	}
	return 3 * oneToken / 4
}

// prefixLength counts the bytes at the start of text that match.
func prefixLength(text string, matches func(byte) bool) int {
	length := 0
	for length < len(text) && matches(text[length]) {
		length++
	}
	return length
}

func divideRoundingUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

func isUpper(char byte) bool { return 'A' <= char && char <= 'Z' }

func isLower(char byte) bool { return 'a' <= char && char <= 'z' }

func isLetter(char byte) bool { return isLower(char) || isUpper(char) }

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

// isPunctuation counts control characters, such as a line break, as punctuation too.
func isPunctuation(char byte) bool {
	return char < utf8.RuneSelf && char != ' ' && !isLetter(char) && !isDigit(char)
}
