package identity

import "strings"

// optionSyntax says which of a launcher's options take no value. Every other
// option takes the next word, unless that word is an option too. The guess errs
// this way so that the key in "--token KEY" is never taken for a server's name.
type optionSyntax struct {
	// switches lists the options that take no value, with spaces between them.
	switches string
	// switchLetters holds the one-letter switches, which may be run together as in "-it".
	switchLetters string
}

type option struct {
	name  string
	value string
}

// parse returns the options at the start of args, and the words that follow them.
func (s optionSyntax) parse(args []string) (options []option, rest []string) {
	for len(args) > 0 && isOption(args[0]) {
		name, value, hasValue := strings.Cut(args[0], "=")
		args = args[1:]
		if name == "--" {
			break
		}
		needsValue := !hasValue && !s.isSwitch(name)
		if needsValue && len(args) > 0 && !isOption(args[0]) {
			value = args[0]
			args = args[1:]
		}
		options = append(options, option{name: name, value: value})
	}
	return options, args
}

// skip returns the words that follow the options at the start of args.
func (s optionSyntax) skip(args []string) []string {
	_, rest := s.parse(args)
	return rest
}

func (s optionSyntax) isSwitch(name string) bool {
	isNegation := strings.HasPrefix(name, "--no-")
	// "-e NAME=value" is sometimes written as one word, which already holds its value.
	holdsValue := strings.Contains(name, " ")
	isListed := strings.Contains(" "+s.switches+" ", " "+name+" ")
	isSwitchLetters := strings.Trim(name[1:], s.switchLetters) == ""
	return isNegation || holdsValue || isListed || isSwitchLetters
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }
