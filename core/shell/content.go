package shell

import (
	"slices"
	"strings"
)

// This file remembers the text that a script writes to files, in case it runs them later.

// maxFileTexts limits how many possible texts of one file are kept apart.
const maxFileTexts = 8

// writeMode is what a write does to the text that a file already has.
type writeMode uint8

const (
	overwrites writeMode = iota
	// mayOverwrite leaves the earlier text possible, as "cp -n" does.
	mayOverwrite
	appends
)

// fileTexts returns the texts that file may have, or none if the script has not written it.
func (w *walker) fileTexts(file string) []string {
	if len(w.writtenFiles) == 0 {
		return nil
	}
	cleanPath := w.cleanPath(file)
	texts := w.writtenFiles[cleanPath]
	for _, target := range w.linkTargets(cleanPath, false) {
		texts = limitTexts(slices.Concat(texts, w.writtenFiles[target]))
	}
	return texts
}

// fileContent returns what a program gets when it reads file. Only standard input and the
// files that the script wrote are known. Each possible text starts on a line of its own.
func (w *walker) fileContent(file, stdin string) string {
	if isStdin(file) {
		return stdin
	}
	texts := w.fileTexts(file)
	if len(texts) == 0 {
		return Unknown
	}
	return limitLength(strings.Join(without(texts, ""), "\n"))
}

// writeFile remembers a write of one of texts to the file at cleanPath.
func (w *walker) writeFile(cleanPath string, mode writeMode, texts ...string) {
	w.updateTexts(cleanPath, mode, texts)
	if mode == overwrites {
		mode = mayOverwrite // The link may have been removed, or never made.
	}
	for _, target := range w.linkTargets(cleanPath, false) {
		w.updateTexts(target, mode, texts)
	}
}

func (w *walker) updateTexts(cleanPath string, mode writeMode, texts []string) {
	earlier := w.writtenFiles[cleanPath]
	if len(earlier) == 0 {
		earlier = []string{""}
	}
	var possible []string
	switch {
	case mode == appends:
		possible = w.textsAfterAppend(earlier, texts[0])
	case mode == overwrites && w.writeIsCertain():
		possible = texts
	default:
		possible = slices.Concat(texts, earlier)
	}
	possible = limitTexts(possible)
	w.writtenFiles[cleanPath] = possible
	// Each further text is copied and compared at every later write.
	for _, text := range possible[1:] {
		w.spendSteps(len(text) / copiedBytesPerStep)
	}
}

func (w *walker) textsAfterAppend(earlier []string, added string) []string {
	var texts []string
	for _, text := range earlier {
		texts = append(texts, limitLength(text+added))
	}
	// Whole lines do not change what the next line means, so only an unfinished
	// line makes it matter whether the append ran.
	leavesLineOpen := !strings.HasSuffix(added, "\n")
	if leavesLineOpen && !w.writeIsCertain() && 2*len(earlier) <= maxFileTexts {
		return append(texts, earlier...)
	}
	return texts
}

// limitTexts drops repeated texts, and joins those past maxFileTexts into one, so that none is lost.
func limitTexts(texts []string) []string {
	var distinct []string
	for _, text := range texts {
		if !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	if len(distinct) <= maxFileTexts {
		return distinct
	}
	const last = maxFileTexts - 1
	return append(distinct[:last], limitLength(strings.Join(distinct[last:], "\n")))
}

// mayEmptyFile notes that a file that the script wrote may have lost its text.
func (w *walker) mayEmptyFile(file string) {
	if len(w.fileTexts(file)) > 0 {
		w.writeFile(w.cleanPath(file), mayOverwrite, "")
	}
}

func (w *walker) writeIsCertain() bool { return w.conditionalDepth == 0 && !w.writesInDoubt }

// putsWritesInDoubt reports whether a write that is walked after the start of command may leave a local file as it is.
func putsWritesInDoubt(command *Command) bool {
	switch command.Name() {
	case "exit", "return", "trap", "ssh", "chmod", "chown", "chattr", "setopt":
		return true
	case "set":
		args := command.Argv[1:]
		return slices.Contains(args, "noclobber") || ParseOptions(args, "").Has("-C")
	}
	return false
}

// walkFileTexts walks each text that a script file may have. The most likely one
// comes last, so that its variables and functions are the ones that remain.
func (w *walker) walkFileTexts(texts []string, stdin string) string {
	stdout := ""
	for _, text := range slices.Backward(texts) {
		stdout = limitLength(stdout + w.walkScript(text, stdin))
	}
	return stdout
}
