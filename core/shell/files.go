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
	access.Destroys = access.Destroys && !w.isKnownAbsent(file)
	if found, isFromFind := w.findSelections[file]; isFromFind {
		access.Selection = found
	}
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

// recordOverwrites records that each of files is replaced.
func (w *walker) recordOverwrites(command *Command, files ...string) {
	w.recordEach(command, FileAccess{Effect: Writes, Destroys: true}, files)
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
		w.recordSearch(command, stdin)
	case "rm", "unlink", "rmdir", "srm":
		w.recordRemoval(command)
	case "trash", "trash-put", "rimraf":
		removal := FileAccess{Effect: Removes, Recursive: true, Destroys: name == "rimraf"}
		w.recordEach(command, removal, ParseOptions(args, "").Operands)
	case "tee", "sponge":
		w.recordTee(command, stdin)
	case "truncate", "shred":
		w.recordTruncation(command)
	case "ssh-keygen", "openssl":
		w.recordKeyGeneration(command)
	case "touch", "mkdir", "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "patch",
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
		w.recordZip(command)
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
	read := FileAccess{Effect: Reads}
	if name == "diff" {
		read.Recursive = true
		read.Selection = excluding(options.Values("-x --exclude"), "--exclude=%s")
	}
	w.recordEach(command, read, options.Operands)
	switch name {
	case "sort":
		for _, file := range options.Values("-o --output") {
			isInPlace := slices.Contains(options.Operands, file)
			w.recordAccess(command, FileAccess{Path: file, Effect: Writes, Destroys: !isInPlace})
		}
	case "uniq", "xxd":
		// The second operand is the output file.
		w.recordOverwrites(command, options.operandsFrom(1)...)
	}
}

// recordTruncation records the files of truncate or shred.
func (w *walker) recordTruncation(command *Command) {
	options := parseFileOptions(command.Name(), command.Argv[1:])
	grows := slices.ContainsFunc(options.Values("-s --size"), func(size string) bool {
		return startsWithAny(size, "+>")
	})
	for _, file := range options.Operands {
		w.recordAccess(command, FileAccess{Path: file, Effect: Writes, Destroys: !grows})
		w.mayEmptyFile(file)
	}
}

// recordKeyGeneration records the key that openssl or ssh-keygen makes. With most options, ssh-keygen only uses one.
func (w *walker) recordKeyGeneration(command *Command) {
	if command.Name() == "openssl" {
		const outputOptions = "-out -keyout"
		w.recordOtherProgram(command)
		w.recordOverwrites(command, ParseOptions(command.Argv[1:], outputOptions).exactValues(outputOptions)...)
		return
	}
	options := ParseOptions(command.Argv[1:], "-a -b -C -E -f -F -I -m -n -N -O -P -R -s -t -V -Y")
	if options.Has("-A -B -c -e -F -H -i -k -l -L -p -Q -r -R -s -y -Y") {
		w.recordFiles(command, Mentions, options.Values("-f")...)
		return
	}
	w.recordOverwrites(command, options.Values("-f")...)
}

// recordZip records what zip or 7z packs. In zip, every word after -x is a pattern to leave out.
func (w *walker) recordZip(command *Command) {
	args := command.Argv[1:]
	var excluded []string
	if start := slices.Index(args, "-x"); start >= 0 {
		excluded = args[start+1:]
		args = args[:start]
	}
	options := ParseOptions(args, "-f --exclude")
	selection := excluding(slices.Concat(excluded, options.Values("--exclude")), "-x '*%s'")
	w.recordEach(command, FileAccess{Effect: Reads, Recursive: true, Selection: selection}, options.Operands)
	if command.Name() == "zip" && options.Has("-r") && len(options.Operands) > 1 {
		w.recordPacked(command, options.Operands[:1], options.Operands[1:], selection)
	}
}

func (w *walker) recordRemoval(command *Command) {
	options := ParseOptions(command.Argv[1:], "")
	recursive := options.Has("-r -R --recursive")
	removal := FileAccess{Effect: Removes, Recursive: recursive, Destroys: command.Name() != "rmdir"}
	w.recordEach(command, removal, options.Operands)
}

func (w *walker) recordTee(command *Command, stdin string) {
	options := ParseOptions(command.Argv[1:], "")
	mode := overwrites
	if options.Has("-a --append") {
		mode = appends
	}
	// The input of sponge is usually made from the file that it writes.
	destroys := mode == overwrites && command.Name() != "sponge"
	for _, file := range options.Operands {
		w.recordAccess(command, FileAccess{Path: file, Effect: Writes, Destroys: destroys})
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
			appends := anyContains(command.Argv, "oflag=append")
			w.recordAccess(command, FileAccess{Path: file, Effect: Writes, Destroys: !appends})
		}
	}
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
			isAddedAgain := strings.Contains(patch, "*** Add File: "+file+"\n")
			accesses = append(accesses, FileAccess{Path: file, Effect: Removes, Destroys: !isAddedAgain})
		}
	}
	return accesses
}
