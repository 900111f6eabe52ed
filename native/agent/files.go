package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ambit/core/authority"
	"ambit/core/proposal"
	"ambit/core/shell"
	"ambit/native/control"
	"ambit/native/files"
	"ambit/native/llm"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// knownFile is a file as the model last read or wrote it.
type knownFile struct {
	digest string
	// seenWhole is false if any of the file was masked or left out.
	seenWhole bool
}

type readArguments struct {
	Path     string `json:"path"`
	FromLine int    `json:"from_line"`
}

func (a *Agent) readTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"path":{"type":"string"},"from_line":{"type":"integer"}},` +
		`"required":["path"]}`
	definition := llm.Tool{
		Name:        "read",
		Description: "Read a text file in the project. Of a long one you get a part, and the line to go on from.",
		Schema:      json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/read_file", a.readStep)
}

func (a *Agent) readStep(arguments readArguments) (control.Step, error) {
	access := authority.File{Path: arguments.Path, Effect: shell.Reads}
	return a.fileStep("read "+arguments.Path, access, func(file string) (string, error) {
		return a.readFile(file, arguments.FromLine)
	})
}

type editArguments struct {
	Path    string `json:"path"`
	OldText string `json:"old_text"`
	// NewText is a pointer, so that an empty text differs from a missing one.
	NewText *string `json:"new_text"`
}

func (a *Agent) editTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"path":{"type":"string"},"old_text":{"type":"string"},"new_text":{"type":"string"}},` +
		`"required":["path","new_text"]}`
	definition := llm.Tool{
		Name: "edit",
		Description: "Replace old_text, which must occur once, in a file that you have read. " +
			"Without old_text, make new_text the whole file, or a new one.",
		Schema: json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/write_file", a.editStep)
}

func (a *Agent) editStep(arguments editArguments) (control.Step, error) {
	if arguments.NewText == nil {
		return control.Step{}, errors.New("it has no new_text")
	}
	oldText := arguments.OldText
	newText := *arguments.NewText
	access := authority.File{Path: arguments.Path, Effect: shell.Writes}
	if oldText == "" {
		access.Content = &newText
		access.Destroys = true
	} else {
		access.Replacements = []authority.Replacement{{Old: oldText, New: newText}}
	}
	description := "edit " + arguments.Path + prefixLines("- ", oldText) + prefixLines("+ ", newText)
	return a.fileStep(description, access, func(file string) (string, error) {
		return "Written.", a.editFile(file, oldText, newText)
	})
}

// prefixLines returns each line of text after a newline and prefix.
func prefixLines(prefix, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString("\n" + prefix + strings.TrimRight(line, "\r\n"))
	}
	return lines.String()
}

// fileStep returns a step that calls do with the file's real path, if that path is within the plane's bounds.
// What do returns is the step's output.
func (a *Agent) fileStep(
	description string, access authority.File, do func(file string) (string, error),
) (control.Step, error) {
	if access.Path == "" {
		return control.Step{}, errors.New("it has no path")
	}
	bounds := a.Plane.Bounds
	writes := access.Effect != shell.Reads
	target := bounds.RealPath(access.Path)
	step := control.Step{
		Description: description,
		Target:      target,
		Call:        authority.Call{Files: []authority.File{access}},
	}
	if err := bounds.CheckAccess(target, bounds.Project, writes); err != nil {
		step.OutOfBounds = err.Error()
	}
	step.Do = func(_ context.Context, out io.Writer) error {
		// The path is resolved and checked again, because a link may have changed while a person was asked.
		file := bounds.RealPath(access.Path)
		if err := bounds.CheckAccess(file, bounds.Project, writes); err != nil {
			return err
		}
		output, err := do(file)
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, output)
		return err
	}
	return step, nil
}

// readFile returns as many lines of a file as fit in a step's output, with their secrets masked.
func (a *Agent) readFile(file string, fromLine int) (string, error) {
	data, err := files.Read(file)
	if err != nil {
		return "", err
	}
	if data == nil {
		return "", fmt.Errorf("%s does not exist", file)
	}
	text := string(doc.Decode(data))
	if strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is not text", file)
	}

	// The whole file is masked before it is cut, so that no part starts in the middle of a secret.
	masked := a.Plane.Mask(text)
	const roomForNotice = 100
	maxBytes := a.Plane.MaxOutput - roomForNotice
	digest := proposal.Digest(data)
	isShownWhole := fromLine <= 1 && len(masked) <= maxBytes && masked == text
	wasShownWhole := a.knownFiles[file] == knownFile{digest: digest, seenWhole: true}
	a.knownFiles[file] = knownFile{digest: digest, seenWhole: isShownWhole || wasShownWhole}
	return excerpt(masked, max(1, fromLine), maxBytes), nil
}

// excerpt returns the lines of text from firstLine on that fit in maxBytes, and then a notice if
// there are more. The first line is included even if it is too long.
func excerpt(text string, firstLine, maxBytes int) string {
	var kept strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number < firstLine {
			continue
		}
		if number > firstLine && kept.Len()+len(line) > maxBytes {
			fmt.Fprintf(&kept, "[There is more, from line %d.]", number)
			break
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// editFile replaces oldText in a file. If oldText is empty, newText becomes the whole file.
func (a *Agent) editFile(file, oldText, newText string) error {
	before, err := files.Read(file)
	if err != nil {
		return err
	}
	if err := a.checkKnown(file, before, oldText); err != nil {
		return err
	}
	if masksASecret(before, oldText, newText) {
		return errors.New("that would put a mask in place of a secret; edit around it")
	}
	after, err := edit.ReplaceText(before, oldText, newText)
	if err != nil {
		return err
	}
	if err := writeFile(file, before, after); err != nil {
		return err
	}
	a.knownFiles[file] = knownFile{
		digest:    proposal.Digest(after),
		seenWhole: oldText == "" || a.knownFiles[file].seenWhole,
	}
	return nil
}

// checkKnown refuses an edit that would change text which the model has not seen.
// content is nil if the file does not exist.
func (a *Agent) checkKnown(file string, content []byte, oldText string) error {
	known, isKnown := a.knownFiles[file]
	switch {
	case content == nil && oldText != "":
		return fmt.Errorf("%s does not exist", file)
	case content == nil:
		return nil
	case !isKnown:
		return fmt.Errorf("%s has not been read; read it first", file)
	case known.digest != proposal.Digest(content):
		return fmt.Errorf("%s has changed since it was read; read it again", file)
	case oldText == "" && !known.seenWhole:
		return fmt.Errorf(
			"part of %s was masked or left out when it was read, so it cannot be replaced whole; give old_text", file)
	}
	return nil
}

// masksASecret reports whether an edit takes a mask that the model was shown for the file's real text.
// A file may hold text that looks like a mask, and may keep it, but never gains more.
func masksASecret(before []byte, oldText, newText string) bool {
	const mask = "[REDACTED:"
	masksInFile := bytes.Count(doc.Decode(before), []byte(mask))
	if masksInFile == 0 && strings.Contains(oldText, mask) {
		return true
	}
	replaced := cmp.Or(oldText, string(before))
	masksReplaced := min(masksInFile, strings.Count(replaced, mask))
	return strings.Count(newText, mask) > masksReplaced
}

// writeFile changes a file's content from before, which is nil for a new file, to after.
func writeFile(file string, before, after []byte) error {
	if before == nil {
		return createFile(file, after)
	}
	if after == nil {
		after = []byte{} // files.Replace takes nil to mean that the file is removed
	}
	return files.Replace(file, before, after)
}

// createFile gives a new file the usual permissions, where files.Replace would make it private.
func createFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	opened, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = opened.Write(data)
	return errors.Join(err, opened.Close())
}
