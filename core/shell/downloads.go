package shell

import (
	"path"
	"slices"
	"strings"
)

// curlDataOptions lists the options of curl that send data, which may come from a file.
const curlDataOptions = "-d --data --data-binary --data-urlencode --json -F --form"

// downloadCall is the arguments of curl or wget.
type downloadCall struct {
	options     Options
	outputFiles []string
	// usesRemoteName is set if each download is saved under the last part of its URL.
	usesRemoteName bool
	// numbersCopies is set if a download under such a name is saved beside an existing file, as by wget.
	numbersCopies bool
}

// overwrites reports whether a download replaces a file that is already there.
func (c downloadCall) overwrites(file string) bool {
	keepsFile := c.options.Has("--no-clobber --continue --continue-at")
	return !keepsFile && (!c.numbersCopies || slices.Contains(c.outputFiles, file))
}

func parseDownload(program string, args []string) downloadCall {
	if program == "wget" {
		options := ParseOptions(args, "-O --output-document --post-file")
		outputFiles := options.Values("-O --output-document")
		return downloadCall{
			options:        options,
			outputFiles:    outputFiles,
			usesRemoteName: len(outputFiles) == 0,
			numbersCopies:  true,
		}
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
		isFile := w.recordAccess(command, FileAccess{Path: file, Effect: Writes, Destroys: call.overwrites(file)})
		if isFile {
			w.writeFile(w.cleanPath(file), overwrites, downloadedMark)
		}
	}
}
