package shell

import (
	"slices"
	"strings"
)

// recordSearch records the files of a program like grep, jq, awk or sed, whose
// first operand is a pattern or a script unless an option gives that.
func (w *walker) recordSearch(command *Command, stdin string) {
	name := command.Name()
	args := command.Argv[1:]
	valueOptions := "-e -f -A -B -C -m -g -t --regexp --file --include --exclude --exclude-dir --glob --type " +
		"--after-context --before-context --max-count --max-depth --iglob --ignore --ignore-dir"
	patternOptions := "-e -f --regexp --file --expression"
	inPlace := false
	switch name {
	case "jq", "yq":
		valueOptions = "--arg --argjson -f"
		patternOptions = "-f"
	case "awk", "gawk":
		valueOptions = "-F -v -f -i"
	case "sed", "gsed":
		valueOptions = "-e -f --expression --file"
		args, inPlace = cutSedInPlace(args)
	}

	options := ParseOptions(args, valueOptions)
	files := options.Operands
	if !options.Has(patternOptions) {
		files = options.operandsFrom(1)
	}
	if searchesRecursively(name, options) {
		w.recordRecursiveSearch(command, options, files, stdin)
	} else {
		w.recordFiles(command, Reads, files...)
	}
	w.recordFiles(command, Reads, options.exactValues("-f --file")...)
	if inPlace || hasInPlaceOption(name, options) {
		w.recordFiles(command, Writes, files...)
	}
	if name == "awk" || name == "gawk" {
		w.scanInlineCode(command, options.Operand(0))
	}
}

// recordRecursiveSearch records the folders of a search. With none, it searches the working directory.
func (w *walker) recordRecursiveSearch(command *Command, options Options, files []string, stdin string) {
	name := command.Name()
	if options.exactValues("--files --type-list --help --version") != nil {
		return // With these, the program opens no file.
	}
	readsPipe := stdin != "" && !strings.HasSuffix(name, "grep")
	if len(files) == 0 && !readsPipe {
		files = []string{"."}
	}
	w.recordEach(command, FileAccess{Effect: Reads, Recursive: true, Selection: searchSelection(name, options)}, files)
}

// cutSedInPlace reports whether sed is given -i, and returns args without it.
// What follows the "i" in "-Ei.bak" is a backup suffix and not more options, and
// BSD sed takes an empty suffix as an argument of its own.
func cutSedInPlace(args []string) ([]string, bool) {
	const switchLetters = "nErsuz"
	args = slices.Clone(args)
	inPlace := false
	for i, arg := range args {
		switches, _, hasLetterI := strings.Cut(arg, "i")
		if hasLetterI && strings.Trim(switches, switchLetters) == "-" {
			// A harmless letter keeps the argument an option, where a bare "-" would be an operand.
			args[i] = switches + "n"
			inPlace = true
		}
	}
	if !inPlace {
		return args, false
	}
	return without(args, ""), true
}

func searchesRecursively(program string, options Options) bool {
	switch program {
	case "rg", "ag", "ack":
		return true
	case "jq", "yq", "sed", "gsed":
		return false // Their -r means something else.
	}
	return options.Has("-r -R --recursive")
}

func hasInPlaceOption(program string, options Options) bool {
	switch program {
	case "yq", "awk", "gawk":
		return options.Has("-i --in-place --inplace")
	}
	return options.Has("--in-place --inplace")
}
