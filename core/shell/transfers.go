package shell

import (
	"path"
	"slices"
	"strings"
)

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
		valueOptions = "-e -f --rsh --filter --exclude --include --chmod --chown --port --timeout --bwlimit"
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

	switch {
	case name == "mv":
		w.recordFiles(command, Reads, call.sources...)
		w.recordEach(command, FileAccess{Effect: Removes, Recursive: true}, call.sources)
	case name == "ln" && call.options.Has("-s --symbolic"):
		// A symbolic link is made without opening the file that it points to.
	default:
		recursive := call.options.Has("-r -R -a --recursive --archive")
		w.recordEach(command, FileAccess{Effect: Reads, Recursive: recursive}, call.sources)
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

// mirrorsFolder reports whether the call is like "rsync --delete source/ target",
// which removes everything in the target that the source lacks.
func (c copyCall) mirrorsFolder() bool {
	copiesContents := slices.ContainsFunc(c.sources, func(source string) bool { return strings.HasSuffix(source, "/") })
	return copiesContents && c.options.Has("--delete --delete-after --delete-before")
}

// isDefiniteName reports whether base is the name of one particular file.
func isDefiniteName(base string) bool {
	return base != "." && base != ".." && !strings.Contains(base, "*") && IsKnown(base)
}

// curlDataOptions lists the options of curl that send data, which may come from a file.
const curlDataOptions = "-d --data --data-binary --data-urlencode --json -F --form"

// downloadCall is the arguments of curl or wget.
type downloadCall struct {
	options     Options
	outputFiles []string
	// usesRemoteName is set if each download is saved under the last part of its URL.
	usesRemoteName bool
}

func parseDownload(program string, args []string) downloadCall {
	if program == "wget" {
		options := ParseOptions(args, "-O --output-document --post-file")
		outputFiles := options.Values("-O --output-document")
		return downloadCall{options: options, outputFiles: outputFiles, usesRemoteName: len(outputFiles) == 0}
	}
	options := ParseOptions(args, "-o --output -T --upload-file -H -X -u "+curlDataOptions)
	return downloadCall{
		options:        options,
		outputFiles:    options.Values("-o --output"),
		usesRemoteName: options.Has("-O --remote-name"),
	}
}

// recordDownload records the files that curl or wget sends and saves.
func (w *walker) recordDownload(command *Command) {
	call := parseDownload(command.Name(), command.Argv[1:])
	savedFiles := call.outputFiles
	for _, url := range call.options.Operands {
		if file, isLocal := strings.CutPrefix(url, "file://"); isLocal {
			w.recordFiles(command, Reads, file)
			continue
		}
		if call.usesRemoteName && IsKnown(url) {
			savedFiles = append(savedFiles, path.Base(url))
		}
	}

	for _, data := range call.options.Values(curlDataOptions) {
		// curl reads a file for "@file" and "field=@file", but not for "user@host".
		field, file, hasAt := strings.Cut(data, "@")
		if hasAt && (field == "" || strings.HasSuffix(field, "=")) {
			w.recordFiles(command, Reads, file)
		}
	}
	w.recordFiles(command, Reads, call.options.Values("-T --upload-file --post-file")...)

	for _, file := range savedFiles {
		isFile := w.recordAccess(command, FileAccess{Path: file, Effect: Writes})
		if isFile {
			w.writeFile(w.cleanPath(file), overwrites, downloadedMark)
		}
	}
}
