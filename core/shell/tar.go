package shell

import (
	"path"
	"strings"

	"ambit/core/words"
)

const tarValueOptions = "-f -C -T -X -b -g -F -I -K -N -V --file --directory --files-from --exclude-from --exclude " +
	"--blocking-factor --listed-incremental --use-compress-program --newer --label --strip-components " +
	"--transform --format --owner --group --mode --mtime --sort"

// tarCall is the arguments of tar.
type tarCall struct {
	options  Options
	archives []string
	// listFiles holds the files that list what to include or exclude.
	listFiles []string
	// members holds the operands, each joined to the folder of the -C before it.
	members []string
	// dir is the folder that the last -C leads to, or else the working directory.
	dir string
}

func (w *walker) parseTar(args []string) tarCall {
	call := tarCall{dir: w.dir}
	args = expandTarLetters(args)
	optionsEnded := false
	for len(args) > 0 {
		// Each -C can make the folder longer, and each member holds a copy of it.
		if !w.spendSteps(len(call.dir) / bytesPerStep) {
			break
		}
		arg := args[0]
		args = args[1:]
		switch {
		case optionsEnded || !isOption(arg):
			call.members = append(call.members, AbsolutePath(call.dir, arg))
		case arg == "--":
			optionsEnded = true
		default:
			args = call.options.addArgument(arg, args, tarValueOptions)
			// Only the last option of a cluster can have a value.
			call.noteValue(call.options.given[len(call.options.given)-1])
		}
	}
	return call
}

func (c *tarCall) noteValue(given option) {
	switch given.name {
	case "-f", "--file":
		c.archives = append(c.archives, given.value)
	case "-C", "--directory":
		c.dir = limitLength(AbsolutePath(c.dir, given.value))
	case "-X", "--exclude-from":
		c.listFiles = append(c.listFiles, given.value)
	case "-T", "--files-from":
		c.listFiles = append(c.listFiles, given.value)
		// The list may name anything in the folder.
		c.members = append(c.members, c.dir)
	}
}

// selection returns what tar packs of a member. A pattern may start with the member's own name, so only its end counts.
func (c *tarCall) selection() *Selection {
	var names []string
	for _, pattern := range c.options.exactValues("--exclude") {
		names = append(names, path.Base(strings.TrimSuffix(pattern, "/*")))
	}
	selection := excluding(names, "--exclude=%s")
	selection.HeedsIgnoreFiles = c.options.exactValues("--exclude-vcs-ignores") != nil
	return selection
}

// expandTarLetters turns the traditional "cfC a.tar src" into "-c -f a.tar -C src".
func expandTarLetters(args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || !IsKnown(args[0]) {
		return args
	}
	var expanded []string
	rest := args[1:]
	for _, letter := range args[0] {
		name := "-" + string(letter)
		expanded = append(expanded, name)
		if len(rest) > 0 && words.InList(tarValueOptions, name) {
			expanded = append(expanded, rest[0])
			rest = rest[1:]
		}
	}
	return append(expanded, rest...)
}

// recordTar records the archive, and the files that tar packs or extracts.
func (w *walker) recordTar(command *Command) {
	call := w.parseTar(command.Argv[1:])
	w.recordFiles(command, Reads, call.listFiles...)
	switch {
	case call.options.Has("-x --extract --get"):
		w.recordFiles(command, Reads, call.archives...)
		w.recordExtraction(command, call)
	case call.options.Has("-t --list"):
		w.recordFiles(command, Reads, call.archives...)
	case call.options.Has("--delete"):
		w.recordFiles(command, Writes, call.archives...)
	case call.options.Has("-c -r -u -A --create --append --update --catenate --concatenate"):
		w.recordEach(command, FileAccess{Effect: Writes, Destroys: call.options.Has("-c --create")}, call.archives)
		selection := call.selection()
		w.recordEach(command, FileAccess{Effect: Reads, Recursive: true, Selection: selection}, call.members)
		w.recordPacked(command, call.archives, call.members, selection)
		if call.options.Has("--remove-files") {
			w.recordEach(command, FileAccess{Effect: Removes, Recursive: true}, call.members)
		}
	default:
		w.recordFiles(command, Reads, call.archives...)
		w.recordEach(command, FileAccess{Effect: Reads, Recursive: true}, call.members)
	}
}

// recordExtraction records a write to the folder that tar extracts into, and to the members that it is
// asked for. The write is not recursive: that would make every extraction a change to each protected
// file in the project or the home folder.
func (w *walker) recordExtraction(command *Command, call tarCall) {
	if call.options.Has("-O --to-stdout") {
		return
	}
	// An unknown working directory could match any rule, though the command names no file in it.
	if IsKnown(call.dir) || call.dir != w.dir {
		w.recordFiles(command, Writes, call.dir)
	}
	w.recordFiles(command, Writes, call.members...)
}
