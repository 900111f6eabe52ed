package process

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// cmdPrefix starts cmd.exe with no AutoRun commands (/d), with the extensions that emptyExpansion needs (/e:on),
// and with "!" as a plain character (/v:off). With /s, it strips only the outer quotes of what follows /c.
const cmdPrefix = `cmd.exe /d /e:on /v:off /s /c `

var errLineBreak = errors.New("cmd.exe cannot pass on an argument with a line break")

// cmdLine returns the whole command line for a program whose arguments cmd.exe parses, and "" for any other.
// Those are a batch file, such as npx.cmd, and a script given as "cmd /d /s /c SCRIPT". os/exec quotes by the
// rules of the C runtime, under which cmd.exe splits a path with a space and runs what follows an "&".
func cmdLine(file string, argv []string) (string, error) {
	scriptPrefix := []string{"cmd", "/d", "/s", "/c"}
	last := len(argv) - 1
	if slices.Equal(argv[:last], scriptPrefix) {
		return cmdPrefix + `"` + argv[last] + `"`, nil
	}
	extension := strings.ToLower(path.Ext(file))
	if extension != ".cmd" && extension != ".bat" {
		return "", nil
	}
	words := []string{quoteForCmd(file)}
	for _, argument := range argv[1:] {
		if strings.ContainsAny(argument, "\r\n") {
			return "", errLineBreak
		}
		words = append(words, quoteIfNeeded(argument))
	}
	return cmdPrefix + `"` + strings.Join(words, " ") + `"`, nil
}

// quoteIfNeeded leaves a plain word bare, because a batch file sees the quotes around its arguments.
func quoteIfNeeded(argument string) string {
	const plain = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./\:@+`
	if argument != "" && strings.Trim(argument, plain) == "" {
		return argument
	}
	return quoteForCmd(argument)
}

// quoteForCmd quotes a word for cmd.exe, and for the program to which a batch file hands it on.
func quoteForCmd(word string) string {
	// Quotes do not stop the expansion of %NAME%. An empty part of %cd% after each "%" does.
	const emptyExpansion = "%cd:~,%"
	// A doubled quote keeps cmd.exe inside the quotes. The program halves the backslashes before any quote.
	parts := strings.Split(word, `"`)
	for i, part := range parts {
		trailingBackslashes := part[len(strings.TrimRight(part, `\`)):]
		parts[i] = part + trailingBackslashes
	}
	escaped := strings.Join(parts, `""`)
	return `"` + strings.ReplaceAll(escaped, "%", "%"+emptyExpansion) + `"`
}
