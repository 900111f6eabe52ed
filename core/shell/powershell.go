package shell

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// AnalyzePowerShell returns what a PowerShell or cmd command line would do. It has no
// parser for either and goes by the words alone, so it does not follow variables.
func AnalyzePowerShell(source string, environment Environment) *Script {
	w := newWalker(environment)
	w.statementText = source
	w.scanWords(source)
	return w.Script
}

// scanWords finds the commands in text without parsing it. It cuts the text at
// every character that may end a command, and takes each piece for one.
func (w *walker) scanWords(text string) {
	w.recordWindowsHazards(text)
	for _, argv := range splitWindowsStatements(text) {
		for len(argv) > 0 && precedesCommand(argv[0]) {
			argv = argv[1:]
		}
		if len(argv) > 0 {
			w.runWindowsCommand(argv)
		}
	}
}

// precedesCommand reports whether word is a shell's option or a keyword that comes before a command.
func precedesCommand(word string) bool {
	return words.InList("-c -command /c /k -noprofile -nologo then do else", strings.ToLower(word))
}

func (w *walker) recordWindowsHazards(text string) {
	// The digits are those of "FromBase64String".
	const wordCharacters = "abcdefghijklmnopqrstuvwxyz-64"
	isSeparator := func(r rune) bool { return !strings.ContainsRune(wordCharacters, r) }
	textWords := strings.FieldsFunc(strings.ToLower(text), isSeparator)
	hasAnyWord := func(list string) bool { return words.AnyInList(list, textWords) }

	evaluates := hasAnyWord("iex invoke-expression")
	if evaluates && hasAnyWord("iwr irm curl wget invoke-webrequest invoke-restmethod downloadstring") {
		w.recordHazard(RunsDownload)
	}
	evaluatesBase64 := evaluates && hasAnyWord("frombase64string")
	if evaluatesBase64 || hasAnyWord("-encodedcommand -enc -ec") {
		w.recordHazard(RunsDecoded)
	}
	// In a batch file, %0 is the file itself.
	if strings.Contains(strings.ReplaceAll(text, " ", ""), "%0|%0") {
		w.recordHazard(ForkBomb)
	}
}

// splitWindowsStatements splits text into statements, and those into words. A
// ">" becomes a word of its own. A quote that is left open ends with its line.
func splitWindowsStatements(text string) [][]string {
	var statements [][]string
	var builder fieldBuilder
	var openQuote rune
	for _, char := range text + "\n" {
		switch {
		case char == openQuote:
			openQuote = 0
		case openQuote != 0 && char != '\n':
			builder.add(string(char))
		case char == '"', char == '\'':
			openQuote = char
		case strings.ContainsRune(";|&\n(){}", char):
			statements = append(statements, builder.finish())
			builder = fieldBuilder{}
			openQuote = 0
		case strings.ContainsRune(" \t\r,", char):
			builder.endField()
		case char == '>':
			builder.endField()
			builder.add(">")
			builder.endField()
		case char == '`':
			// A backtick is PowerShell's escape character, and no part of the word.
		default:
			builder.add(string(char))
		}
	}
	return statements
}

// runWindowsCommand records a command. One of Windows' own counts as the Unix command that does the same.
func (w *walker) runWindowsCommand(argv []string) {
	command := w.newCommand(argv)
	args := w.parseWindowsArguments(argv)
	w.recordEach(command, FileAccess{Effect: Writes, Redirect: true, Destroys: !args.appends}, args.redirectTargets)
	switch command.Name() {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		removal := FileAccess{Effect: Removes, Recursive: args.recursive, Destroys: !args.isDryRun}
		w.recordEach(command, removal, args.files)
	case "set-content", "out-file", "clear-content", "sc":
		w.recordEach(command, FileAccess{Effect: Writes, Destroys: !args.isDryRun && !args.appends}, args.files)
	case "add-content", "new-item", "ac", "ni", "move-item", "rename-item", "move", "ren":
		w.recordFiles(command, Writes, args.files...)
	case "get-content", "gc", "type", "cat", "select-string":
		w.recordFiles(command, Reads, args.files...)
	case "copy-item", "copy":
		w.runCommand(slices.Concat([]string{"cp"}, args.files), "")
	case "set-location", "sl", "cd":
		w.changeDir(args.files)
	default:
		w.runCommand(without(argv, ">"), "")
	}
	w.Commands = append(w.Commands, command)
}

// windowsArguments is the arguments of a PowerShell or cmd command, sorted by their role.
type windowsArguments struct {
	files           []string
	redirectTargets []string
	recursive       bool
	appends         bool
	isDryRun        bool
}

func (w *walker) parseWindowsArguments(argv []string) windowsArguments {
	var args windowsArguments
	for i := 1; i < len(argv); i++ {
		word := argv[i]
		lower := strings.ToLower(word)
		switch {
		case lower == "-append", lower == ">" && argv[i-1] == ">":
			args.appends = true
		case lower == "-whatif":
			args.isDryRun = true
		case argv[i-1] == ">":
			args.redirectTargets = append(args.redirectTargets, w.expandWindowsPath(word))
		case lower == "/s", lower == "-fr", strings.HasPrefix(lower, "-r"):
			// PowerShell accepts any abbreviation of -Recurse.
			args.recursive = true
		case lower == "/q", lower == "/f", lower == ">", strings.HasPrefix(lower, "-"):
			// Other options do not change which files are used.
		default:
			args.files = append(args.files, w.expandWindowsPath(word))
		}
	}
	return args
}

// expandWindowsPath writes a path with slashes, and expands a leading variable
// for the home folder or the system drive.
func (w *walker) expandWindowsPath(word string) string {
	file := strings.ReplaceAll(word, `\`, "/")
	first, rest, _ := strings.Cut(file, "/")
	switch strings.ToLower(first) {
	case "~", "$home", "$env:userprofile", "$env:home", "%userprofile%":
		return w.environment.Home + "/" + rest
	case "$env:systemdrive", "%systemdrive%":
		return "C:/" + rest
	}
	isBareDrive := len(file) == 2 && file[1] == ':'
	if isBareDrive {
		return file + "/"
	}
	return file
}
