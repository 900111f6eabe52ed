package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ambit/core/words"
)

// Copy is one file or folder that a program copies, moves, links or packs.
type Copy struct {
	// Source and Target are as the Path of an access is, unless they are on another machine.
	Source string
	Target string
	// IsFromRemote and IsToRemote are set for a path of the form "host:path".
	IsFromRemote bool
	IsToRemote   bool
	// TakesPlaceOfTarget is set if the source does not go inside the target, even if that is a folder.
	TakesPlaceOfTarget bool
	Recursive          bool
	Moves              bool
	// OnlyLinks is set if the target becomes a symbolic link, and so holds nothing of the source.
	OnlyLinks bool
	// Overwrites is set if an existing file of the same name is replaced, with no question and no backup.
	Overwrites bool
	// Mirrors is set if the files that the source lacks are removed from the target.
	Mirrors bool
	// Selection, if set, narrows the copy to some of the files under Source.
	Selection *Selection
}

// copyCall is the arguments of cp, mv, install, ln, rsync or scp.
type copyCall struct {
	options Options
	sources []string
	target  string
	// intoFolder is set if the arguments show that target is a folder.
	intoFolder bool
}

func parseCopy(program string, args []string) copyCall {
	valueOptions := "-t --target-directory --suffix"
	switch program {
	case "rsync":
		valueOptions = "-e -f --rsh --filter --exclude --exclude-from --include " +
			"--chmod --chown --port --timeout --bwlimit"
	case "scp":
		valueOptions = "-i -P -o -c -F -J -l -S"
	case "install":
		valueOptions = "-t -m -o -g --target-directory --mode --owner --group --suffix"
	}
	options := ParseOptions(args, valueOptions)

	targetDirs := options.Values("--target-directory")
	if program != "rsync" { // The -t of rsync keeps modification times.
		targetDirs = append(targetDirs, options.Values("-t")...)
	}
	operands := options.Operands
	switch {
	case len(targetDirs) > 0:
		return copyCall{options: options, sources: operands, target: targetDirs[0], intoFolder: true}
	case len(operands) > 1:
		last := len(operands) - 1
		intoFolder := last > 1 || strings.HasSuffix(operands[last], "/")
		return copyCall{options: options, sources: operands[:last], target: operands[last], intoFolder: intoFolder}
	default:
		// "ln -s ../file" makes its link in the current folder.
		return copyCall{options: options, sources: operands, target: ".", intoFolder: true}
	}
}

// recordCopy records the files of a program that copies, moves or links them.
func (w *walker) recordCopy(command *Command, name string, args []string) {
	call := parseCopy(name, args)
	if name == "rsync" && call.options.Has("-n --dry-run --list-only") {
		return
	}
	for _, source := range call.sources {
		command.Copies = append(command.Copies, w.copyOf(name, call, source))
	}

	switch {
	case name == "mv":
		w.recordFiles(command, Reads, call.sources...)
		w.recordEach(command, FileAccess{Effect: Removes, Recursive: true}, call.sources)
	case name == "ln" && call.options.Has("-s --symbolic"):
		// A symbolic link is made without opening the file that it points to.
	default:
		read := FileAccess{Effect: Reads, Recursive: call.isRecursive(), Selection: call.selection(name)}
		w.recordEach(command, read, call.sources)
	}
	if call.mirrorsFolder() {
		w.recordAccess(command, FileAccess{Path: call.target, Effect: Removes, Recursive: true})
	}

	w.recordFiles(command, Writes, call.target)
	for _, source := range call.sources {
		// If the target is a folder, the copy goes inside it under its own name.
		base := path.Base(source)
		if isDefiniteName(base) {
			w.recordFiles(command, Writes, call.target+"/"+base)
		}
		if texts := w.fileTexts(source); len(texts) > 0 {
			// Options such as -n and -u keep the target, and so does a target that is a folder.
			w.writeFile(w.cleanPath(call.target), mayOverwrite, texts...)
		}
	}
	if name == "ln" || name == "cp" && call.options.Has("-s -l --symbolic-link --link") {
		w.rememberLinks(call)
	}
}

func (w *walker) copyOf(program string, call copyCall, source string) Copy {
	isOverNetwork := program == "rsync" || program == "scp"
	copiesContents := strings.HasSuffix(source, "/.") || source == "." || program == "rsync" &&
		strings.HasSuffix(source, "/")
	copied := Copy{
		Source:             source,
		Target:             call.target,
		IsFromRemote:       isOverNetwork && namesHost(source),
		IsToRemote:         isOverNetwork && namesHost(call.target),
		TakesPlaceOfTarget: copiesContents || !isOverNetwork && call.options.Has("-T --no-target-directory"),
		Recursive:          call.isRecursive() || program == "mv",
		Moves:              program == "mv",
		OnlyLinks:          !isOverNetwork && call.options.Has("-s --symbolic"),
		Overwrites:         call.overwrites(program) && !w.isKnownAbsent(call.target),
		Mirrors:            program == "rsync" && call.deletesExtras() && !call.options.Has("-b --backup-dir"),
		Selection:          cmp.Or(w.findSelections[source], call.selection(program)),
	}
	if !copied.IsFromRemote {
		copied.Source = AbsolutePath(w.dir, source)
	}
	if !copied.IsToRemote {
		copied.Target = AbsolutePath(w.dir, call.target)
	}
	return copied
}

// recordPacked records that an archive, if it is a file, gets a copy of each member.
func (w *walker) recordPacked(command *Command, archives, members []string, selection *Selection) {
	if len(archives) == 0 || archives[0] == "-" || isStream(archives[0]) {
		return
	}
	for _, member := range members {
		command.Copies = append(command.Copies, Copy{
			Source:    AbsolutePath(w.dir, member),
			Target:    AbsolutePath(w.dir, archives[0]),
			Recursive: true,
			Selection: selection,
		})
	}
}

// namesHost reports whether an operand of rsync or scp is on another machine.
func namesHost(operand string) bool {
	host, _, hasColon := strings.Cut(operand, ":")
	return hasColon && !strings.Contains(host, "/") && !words.StartsWithDrive(operand)
}

func (c copyCall) isRecursive() bool { return c.options.Has("-r -R -a --recursive --archive") }

func (c copyCall) overwrites(program string) bool {
	switch program {
	case "scp":
		return true
	case "rsync":
		return !c.options.Has("-b --backup-dir --ignore-existing")
	case "ln":
		return c.options.Has("-f --force") && !c.options.Has("-b -i --backup --interactive")
	}
	keepsAll := slices.Contains(c.options.Values("--update"), "none")
	return !keepsAll && !c.options.Has("-n -b -i --no-clobber --backup --interactive")
}

// selection returns what rsync copies. It is nil for the other programs, which have no filters.
func (c copyCall) selection(program string) *Selection {
	if program != "rsync" || !c.isRecursive() {
		return nil
	}
	selection := excluding(c.options.exactValues("--exclude"), "--exclude=%s")
	selection.HeedsIgnoreFiles = anyContains(c.options.Values("-f --filter --exclude-from"), ".gitignore")
	return selection
}

func (c copyCall) deletesExtras() bool {
	return c.options.Has("--delete-after --delete-before --delete-during --delete-delay --delete-excluded")
}

// mirrorsFolder reports whether the call is like "rsync --delete source/ target",
// which removes everything in the target that the source lacks.
func (c copyCall) mirrorsFolder() bool {
	copiesContents := slices.ContainsFunc(c.sources, func(source string) bool { return strings.HasSuffix(source, "/") })
	return copiesContents && c.deletesExtras()
}

// isDefiniteName reports whether base is the name of one particular file.
func isDefiniteName(base string) bool {
	return base != "." && base != ".." && !strings.Contains(base, "*") && IsKnown(base)
}
