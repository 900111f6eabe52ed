package shell

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

// predictOutput returns what a program prints, as far as its arguments and its
// input tell. The output matters because it may become a path or a script.
func (w *walker) predictOutput(command *Command, stdin string) string {
	name := command.Name()
	args := command.Argv[1:]
	switch name {
	case "echo":
		return echoOutput(args)
	case "printf":
		return w.runPrintf(args)
	case "tee":
		return stdin
	case "cat":
		return w.readOperands(ParseOptions(args, ""), stdin)
	case "curl", "wget", "fetch", "http", "https", "xh", "nc", "ncat", "aria2c":
		return downloadedMark
	}
	options := parseFileOptions(name, args)
	if stdout, ok := w.pathOutput(name, options); ok {
		return stdout
	}
	if stdout, ok := w.decoderOutput(name, options, stdin); ok {
		return stdout
	}
	return unknownFrom(stdin)
}

// readOperands returns the content of the files in a program's operands, or stdin if it has none.
func (w *walker) readOperands(options Options, stdin string) string {
	if len(options.Operands) == 0 {
		return stdin
	}
	content := ""
	for _, file := range options.Operands {
		content = limitLength(content + w.fileContent(file, stdin))
	}
	return content
}

// pathOutput returns the output of a program that prints paths or parts of them.
func (w *walker) pathOutput(program string, options Options) (string, bool) {
	switch program {
	case "pwd":
		return w.dir, true
	case "which", "type":
		return w.programPath(options.Operand(0)), true
	case "whoami":
		return path.Base(w.environment.Home), true
	case "realpath", "readlink":
		return w.cleanPath(options.Operand(0)), true
	case "dirname":
		return path.Dir(options.Operand(0)), true
	case "mktemp":
		return "/tmp/tmp.XXXXXXXXXX", true
	case "ls":
		if anyContains(options.Operands, "*") {
			return strings.Join(options.Operands, "\n"), true
		}
		return "*", true
	}
	return "", false
}

// programPath returns what "which" prints for a program. Only the path of ambit
// matters, since the gate protects that file. For any other, the name will do.
func (w *walker) programPath(program string) string {
	if program == "ambit" && w.environment.AmbitPath != "" {
		return w.environment.AmbitPath
	}
	return program
}

// decoderOutput returns the output of a program that decodes, decrypts or
// decompresses its input, and so could hide a command. It reports false for any other use.
func (w *walker) decoderOutput(program string, options Options, stdin string) (string, bool) {
	if !isDecoding(program, options) {
		return "", false
	}
	input := stdin
	switch program {
	case "base64", "xxd", "zcat", "gunzip", "rev":
		input = w.readOperands(options, stdin)
	}
	return markDecoded(decode(program, input), input), true
}

func isDecoding(program string, options Options) bool {
	switch program {
	case "base64", "base32", "basenc":
		return options.Has("-d -D --decode")
	case "xxd":
		return options.Has("-r")
	case "openssl", "gzip", "xz", "bzip2", "zstd", "gpg":
		return options.Has("-d --decompress --decrypt")
	case "rev", "gunzip", "zcat", "bzcat", "xzcat", "uudecode":
		return true
	case "tr":
		// Mapping one range to another is a cipher such as ROT13, unless it only changes case.
		from := options.Operand(0)
		to := options.Operand(1)
		return len(options.Operands) == 2 && strings.Contains(from, "-") && !strings.EqualFold(from, to)
	}
	return false
}

// decode returns what a decoder prints for input, or "" if that is not computed
// here. Like the real programs, it keeps what it decoded before an error.
func decode(program, input string) string {
	switch program {
	case "base64", "base32", "basenc":
		text, _ := base64.StdEncoding.DecodeString(removeSpace(input))
		return string(text)
	case "xxd":
		text, _ := hex.DecodeString(removeSpace(input))
		return string(text)
	case "rev":
		letters := []rune(strings.TrimSpace(input))
		slices.Reverse(letters)
		return string(letters)
	}
	return ""
}

func removeSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// markDecoded marks text as decoded from input. Where the text is known, the
// mark goes into a trailing comment, so that the commands in it are still walked.
func markDecoded(text, input string) string {
	if text == "" || !IsKnown(input) {
		return unknownFrom(input, decodedMark)
	}
	return strings.TrimSpace(text) + "\n#" + decodedMark
}

func echoOutput(args []string) string {
	for len(args) > 0 && isEchoOption(args[0]) {
		args = args[1:]
	}
	return decodePrintedText(strings.Join(args, " ")) + "\n"
}

func isEchoOption(arg string) bool { return arg != "-" && strings.Trim(arg, "neE") == "-" }

// decodePrintedText decodes the escapes in text that echo or printf prints.
// Text with several characters written as numbers is marked as decoded.
func decodePrintedText(text string) string {
	const minNumericEscapes = 4
	// In octal, every letter starts with \1.
	numericEscapes := strings.Count(text, `\x`) + strings.Count(text, `\1`)
	if numericEscapes >= minNumericEscapes {
		return markDecoded(decodeEscapes(text), text)
	}
	return decodeEscapes(text)
}

// runPrintf returns what printf prints. With -v, it sets a variable instead.
func (w *walker) runPrintf(args []string) string {
	options := parseLeadingOptions(args, "-v")
	text := formatPrintf(options.Operands)
	variables := options.Values("-v")
	if len(variables) > 0 {
		w.setVariable(variables[0], text)
		return ""
	}
	return text
}

// formatPrintf fills the format in the first operand with the other operands. It ignores widths and flags.
func formatPrintf(operands []string) string {
	if len(operands) == 0 {
		return ""
	}
	pieces := strings.Split(decodePrintedText(operands[0]), "%")
	prefix := pieces[0]
	directives := pieces[1:]
	values := operands[1:]
	text := ""
	for {
		text += prefix
		for _, directive := range directives {
			if len(values) > 0 {
				text += decodeEscapes(values[0])
				values = values[1:]
			}
			afterVerb := directive[strings.IndexAny(directive, "sbdq")+1:]
			text = limitLength(text + afterVerb)
		}
		// printf repeats its format until it has used every value.
		if len(values) == 0 || len(directives) == 0 {
			return text
		}
	}
}
