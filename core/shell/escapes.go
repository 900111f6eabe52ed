package shell

import (
	"strconv"
	"strings"
)

// removeBackslashes drops the backslashes that escape a character, and joins
// continued lines. Inside double quotes only a few characters can be escaped.
func removeBackslashes(text string, quoted bool) string {
	const escapableInQuotes = "$`\"\\\n"
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		isEscape := text[i] == '\\' && i+1 < len(text)
		if isEscape && quoted {
			isEscape = strings.IndexByte(escapableInQuotes, text[i+1]) >= 0
		}
		if isEscape {
			i++
		}
		continuesLine := isEscape && text[i] == '\n'
		if !continuesLine {
			plain.WriteByte(text[i])
		}
	}
	return plain.String()
}

// decodeEscapes decodes escapes such as \n and \x41, as $'…', printf and "echo -e" do.
func decodeEscapes(text string) string {
	var plain strings.Builder
	for {
		before, afterBackslash, _ := strings.Cut(text, `\`)
		plain.WriteString(before)
		if afterBackslash == "" {
			return plain.String()
		}
		decoded, rest := cutEscape(afterBackslash)
		plain.WriteString(decoded)
		text = rest
	}
}

// cutEscape decodes the escape at the start of text, which is what follows a backslash.
func cutEscape(text string) (decoded, rest string) {
	const (
		octal       = 8
		hexadecimal = 16
	)
	switch {
	case text[0] == 'x':
		return cutCharacterCode(text[1:], hexadecimal, 2)
	case text[0] == 'u':
		return cutCharacterCode(text[1:], hexadecimal, 4)
	case text[0] == 'U':
		return cutCharacterCode(text[1:], hexadecimal, 8)
	case strings.HasPrefix(text, "01"):
		// echo writes a zero before the three digits: \0101 is "A".
		return cutCharacterCode(text, octal, 4)
	default:
		return cutCharacterCode(text, octal, 3)
	}
}

// cutCharacterCode decodes the character whose number starts text. If text does
// not start with a number, its first letter is taken as the escape.
func cutCharacterCode(text string, base, maxDigits int) (decoded, rest string) {
	digits := "01234567"
	if base == 16 {
		digits = "0123456789abcdefABCDEF"
	}
	digitCount := len(text) - len(strings.TrimLeft(text, digits))
	digitCount = min(digitCount, maxDigits)
	code, err := strconv.ParseInt(text[:digitCount], base, 32)
	if err != nil {
		return cutEscapeLetter(text)
	}
	return string(rune(code)), text[digitCount:]
}

func cutEscapeLetter(text string) (decoded, rest string) {
	if text == "" {
		return "", ""
	}
	switch text[0] {
	case 'n':
		return "\n", text[1:]
	case 't':
		return "\t", text[1:]
	case 'r':
		return "\r", text[1:]
	default:
		return text[:1], text[1:]
	}
}
