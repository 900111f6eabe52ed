package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// outputFile is a file that takes a statement's standard output.
type outputFile struct {
	cleanPath string
	mode      writeMode
	// textsBefore holds the texts that the file may have had before the statement.
	textsBefore []string
}

// applyRedirects records on command the files that redirects open. It returns the
// statement's input, and the files that take its output. In zsh, there can be several.
func (w *walker) applyRedirects(command *Command, redirects []*syntax.Redirect, stdin string) (string, []outputFile) {
	var outputs []outputFile
	for _, redirect := range redirects {
		target := w.expandWord(redirect.Word)
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = w.expandHereDocument(redirect)
		case syntax.WordHdoc:
			stdin = target + "\n"
		case syntax.RdrIn:
			stdin = w.fileContent(target, stdin)
			w.recordAccess(command, FileAccess{Path: target, Effect: Reads, Redirect: true})
		default:
			if copiesDescriptor(redirect, target) {
				continue
			}
			if output, ok := w.openForWriting(command, redirect, target); ok {
				outputs = append(outputs, output)
			}
		}
	}
	return stdin, outputs
}

// openForWriting records a redirect that writes to target. It reports whether
// target is a file that takes standard output.
func (w *walker) openForWriting(command *Command, redirect *syntax.Redirect, target string) (outputFile, bool) {
	mode := redirectMode(redirect.Op)
	access := FileAccess{Path: target, Effect: Writes, Redirect: true, Destroys: mode == overwrites}
	isFile := w.recordAccess(command, access)
	if !isFile {
		return outputFile{}, false
	}
	if !takesStdout(redirect) {
		if mode == overwrites {
			w.mayEmptyFile(target)
		}
		return outputFile{}, false
	}
	cleanPath := w.cleanPath(target)
	return outputFile{cleanPath: cleanPath, mode: mode, textsBefore: w.writtenFiles[cleanPath]}, true
}

func takesStdout(redirect *syntax.Redirect) bool {
	if redirect.N != nil {
		return redirect.N.Value == "1"
	}
	return redirect.Op != syntax.RdrInOut
}

func redirectMode(operator syntax.RedirOperator) writeMode {
	switch {
	case strings.Contains(operator.String(), ">>"):
		return appends
	case operator == syntax.RdrInOut:
		return mayOverwrite // "1<>file" writes over the start of the file and leaves the rest.
	default:
		return overwrites
	}
}

// writeOutputs remembers that stdout went to each of outputs.
func (w *walker) writeOutputs(outputs []outputFile, stdout string) {
	for _, output := range outputs {
		mode := output.mode
		// The shell empties the file before the statement runs, so what the statement itself wrote there may remain.
		writtenMeanwhile := !slices.Equal(output.textsBefore, w.writtenFiles[output.cleanPath])
		if mode == overwrites && writtenMeanwhile {
			mode = mayOverwrite
		}
		w.writeFile(output.cleanPath, mode, stdout)
	}
}

// copiesDescriptor reports whether a redirect names no file, as in "2>&1" and "<&-".
func copiesDescriptor(redirect *syntax.Redirect, target string) bool {
	hasAmpersand := redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut
	return hasAmpersand && strings.Trim(target, "0123456789-") == ""
}
