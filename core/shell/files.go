package shell

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// Programs, grouped by what they do with their operands.
const (
	// nonOpeningPrograms open no file. At most they look at a file's name or metadata.
	nonOpeningPrograms = "echo printf ls ll tree stat file du df test [ pwd which type whereis whoami id date " +
		"uname hostname basename dirname realpath readlink tr seq sleep expr ps uptime nproc"
	// readingPrograms read the files that they are given.
	readingPrograms = "cat tac nl head tail less more bat batcat wc cut paste column fold rev od xxd hexdump " +
		"strings base64 base32 diff cmp comm join md5sum sha1sum sha256sum sha512sum shasum cksum zcat sort uniq"
)

// recordAccess adds an access to command, with its path made absolute. It
// reports false, and adds nothing, if the path is a stream such as /dev/null.
func (w *walker) recordAccess(command *Command, access FileAccess) bool {
	file := access.Path
	cleanPath := w.cleanPath(file)
	if file == "" || file == "-" || isStream(cleanPath) {
		return false
	}
	access.Path = AbsolutePath(w.dir, file)
	command.Accesses = append(command.Accesses, access)
	if access.Effect == Removes {
		w.mayEmptyFile(file)
	}

	// To remove a link is not to remove what it leads to.
	keepsLastLink := access.Effect == Removes && !strings.HasSuffix(file, "/")
	for _, target := range w.linkTargets(cleanPath, keepsLastLink) {
		access.Path = target
		command.Accesses = append(command.Accesses, access)
	}
	return true
}

// recordFiles records an effect on each of files.
func (w *walker) recordFiles(command *Command, effect Effect, files ...string) {
	w.recordEach(command, FileAccess{Effect: effect}, files)
}

// recordEach records the same access for each of files.
func (w *walker) recordEach(command *Command, access FileAccess, files []string) {
	for _, file := range files {
		access.Path = file
		w.recordAccess(command, access)
	}
}

func isStream(file string) bool {
	switch file {
	case "/dev/null", "/dev/zero", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty",
		"/dev/random", "/dev/urandom":
		return true
	}
	return strings.HasPrefix(file, "/dev/fd/")
}

// recordFileArguments records what a program that runs no other command does to the files in its arguments.
func (w *walker) recordFileArguments(command *Command, stdin string) {
	args := command.Argv[1:]
	name := command.Name()
	switch name {
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "jq", "yq", "awk", "gawk", "sed", "gsed":
		w.recordSearch(command)
	case "rm", "unlink", "rmdir", "srm":
		w.recordRemoval(command)
	case "trash", "trash-put", "rimraf":
		w.recordEach(command, FileAccess{Effect: Removes, Recursive: true}, ParseOptions(args, "").Operands)
	case "tee", "sponge":
		w.recordTee(command, stdin)
	case "truncate":
		for _, file := range parseFileOptions(name, args).Operands {
			w.recordFiles(command, Writes, file)
			w.mayEmptyFile(file)
		}
	case "touch", "mkdir", "shred", "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "patch",
		"gzip", "bzip2", "xz", "mkfifo":
		w.recordFiles(command, Writes, parseFileOptions(name, args).Operands...)
	case "chmod", "chown", "chgrp", "chattr", "setfacl":
		w.recordAttributeChange(command)
	case "cp", "mv", "install", "ln", "rsync", "scp":
		w.recordCopy(command, name, args)
	case "dd":
		w.recordDiskDump(command)
	case "curl", "wget":
		w.recordDownload(command)
	case "tar", "gtar", "bsdtar":
		w.recordTar(command)
	case "zip", "7z":
		operands := ParseOptions(args, "-f -x --exclude").Operands
		w.recordEach(command, FileAccess{Effect: Reads, Recursive: true}, operands)
	case "apply_patch":
		patch := stdin + strings.Join(args, "\n")
		for _, access := range PatchedFiles(patch) {
			w.recordAccess(command, access)
		}
	default:
		w.recordOtherProgram(command)
	}
}

func (w *walker) recordOtherProgram(command *Command) {
	name := command.Name()
	args := command.Argv[1:]
	switch {
	case words.InList(nonOpeningPrograms, name):
		// There is nothing to record.
	case words.InList(readingPrograms, name):
		w.recordReading(command)
	case !IsKnown(name) && hasRecursiveForce(args):
		// An unknown program that is given -r and -f is most likely rm.
		w.recordRemoval(command)
	default:
		for _, arg := range args {
			// A file may also follow "=" or "@", as in "--config=file" and "@file".
			file := arg[strings.LastIndexAny(arg, "=@")+1:]
			w.recordFiles(command, Mentions, file)
		}
	}
}

func hasRecursiveForce(args []string) bool {
	options := ParseOptions(args, "")
	return options.Has("-r -R") && options.Has("-f")
}

// recordReading records the files of one of readingPrograms, a few of which can also write one.
func (w *walker) recordReading(command *Command) {
	name := command.Name()
	options := parseFileOptions(name, command.Argv[1:])
	w.recordEach(command, FileAccess{Effect: Reads, Recursive: name == "diff"}, options.Operands)
	switch name {
	case "sort":
		w.recordFiles(command, Writes, options.Values("-o --output")...)
	case "uniq", "xxd":
		// The second operand is the output file.
		w.recordFiles(command, Writes, options.operandsFrom(1)...)
	}
}

func (w *walker) recordRemoval(command *Command) {
	options := ParseOptions(command.Argv[1:], "")
	recursive := options.Has("-r -R --recursive")
	w.recordEach(command, FileAccess{Effect: Removes, Recursive: recursive}, options.Operands)
}

func (w *walker) recordTee(command *Command, stdin string) {
	options := ParseOptions(command.Argv[1:], "")
	mode := overwrites
	if options.Has("-a --append") {
		mode = appends
	}
	for _, file := range options.Operands {
		w.recordFiles(command, Writes, file)
		w.writeFile(w.cleanPath(file), mode, stdin)
	}
}

// recordAttributeChange records the files of a program like chmod, whose first operand is a mode or an owner.
func (w *walker) recordAttributeChange(command *Command) {
	options := ParseOptions(command.Argv[1:], "")
	files := options.operandsFrom(1)
	if len(options.Operands) == 1 {
		files = options.Operands // In "chmod -x file", the mode was parsed as an option.
	}
	recursive := options.Has("-R --recursive")
	w.recordEach(command, FileAccess{Effect: Writes, Recursive: recursive}, files)
}

// recordDiskDump records the files in "dd if=INPUT of=OUTPUT".
func (w *walker) recordDiskDump(command *Command) {
	for _, arg := range command.Argv[1:] {
		key, file, _ := strings.Cut(arg, "=")
		switch key {
		case "if":
			w.recordFiles(command, Reads, file)
		case "of":
			w.recordFiles(command, Writes, file)
		}
	}
}

// recordSearch records the files of a program like grep, jq, awk or sed, whose
// first operand is a pattern or a script unless an option gives that.
func (w *walker) recordSearch(command *Command) {
	name := command.Name()
	args := command.Argv[1:]
	valueOptions := "-e -f -A -B -C -m -g -t --regexp --file --include --exclude --exclude-dir --glob --type " +
		"--after-context --before-context --max-count --max-depth"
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
	read := FileAccess{Effect: Reads, Recursive: searchesRecursively(name, options)}
	w.recordEach(command, read, files)
	w.recordEach(command, read, options.Values("-f --file"))
	if inPlace || hasInPlaceOption(name, options) {
		w.recordFiles(command, Writes, files...)
	}
	if name == "awk" || name == "gawk" {
		w.scanInlineCode(command, options.Operand(0))
	}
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
	case "jq", "yq", "sed":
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

// PatchedFiles returns the files that a patch in the format of apply_patch changes.
// Their paths are as the patch gives them, and may be relative.
func PatchedFiles(patch string) []FileAccess {
	var accesses []FileAccess
	for line := range strings.Lines(patch) {
		header, file, _ := strings.Cut(strings.TrimSpace(line), ": ")
		file = strings.TrimSpace(file)
		switch header {
		case "*** Add File", "*** Update File", "*** Move to":
			accesses = append(accesses, FileAccess{Path: file, Effect: Writes})
		case "*** Delete File":
			accesses = append(accesses, FileAccess{Path: file, Effect: Removes})
		}
	}
	return accesses
}
