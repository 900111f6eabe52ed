package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ambit/core/authority"
	"ambit/core/proposal"
	"ambit/core/shell"
	"ambit/native/files"
	"ambit/native/llm"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

type editArguments struct {
	Path    string `json:"path"`
	OldText string `json:"old_text"`
	// NewText is a pointer, so that an empty text differs from a missing one.
	NewText *string `json:"new_text"`
}

func (a *Agent) editTool(c *conversation) tool {
	const schema = `{"type":"object",` +
		`"properties":{"path":{"type":"string"},"old_text":{"type":"string"},"new_text":{"type":"string"}},` +
		`"required":["path","new_text"]}`
	definition := llm.Tool{
		Name: "edit",
		Description: "Replace old_text, which must occur once, in a file that you have read. " +
			"Without old_text, make new_text the whole file, or a new one.",
		Schema: json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/write_file", func(arguments editArguments) (step, error) {
		if arguments.NewText == nil {
			return step{}, errors.New("it has no new_text")
		}
		return a.editStep(c, arguments.Path, arguments.OldText, *arguments.NewText)
	})
}

// editStep works the edit out at once, so that what is written is exactly the diff that a person was shown.
func (a *Agent) editStep(c *conversation, name, oldText, newText string) (step, error) {
	access := authority.File{Path: name, Effect: shell.Writes}
	if oldText == "" {
		access.Content = &newText
		access.Destroys = true
	} else {
		access.Replacements = []authority.Replacement{{Old: oldText, New: newText}}
	}
	var before, after []byte
	description := "edit " + name + prefixLines("- ", oldText) + prefixLines("+ ", newText)
	made, err := a.fileStep(description, access, func(_ context.Context, file string) (string, error) {
		if err := a.writeWithCheckpoint(file, before, after); err != nil {
			return "", err
		}
		seenWhole := oldText == "" || c.knownFiles[file].seenWhole
		c.knownFiles[file] = knownFile{digest: proposal.Digest(after), seenWhole: seenWhole}
		return "Written.", nil
	})
	if err != nil || made.OutOfBounds != "" {
		return made, err
	}
	before, after, made.Failure = c.planEdit(made.Target, oldText, newText)
	if made.Failure == nil {
		made.diff = a.diffOfEdit(before, after, oldText, newText)
	}
	return made, nil
}

// prefixLines returns each line of text after a newline and prefix.
func prefixLines(prefix, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString("\n" + prefix + strings.TrimRight(line, "\r\n"))
	}
	return lines.String()
}

// diffOfEdit masks the file's secrets, and of the new text only keys, as a Question needs it.
func (a *Agent) diffOfEdit(before, after []byte, oldText, newText string) string {
	shownBefore := a.maskedText(before)
	shownAfter, err := edit.ReplaceText([]byte(shownBefore), oldText, a.maskKeys(newText))
	if err != nil {
		return diffHunks(shownBefore, a.maskedText(after))
	}
	return diffHunks(shownBefore, string(shownAfter))
}

// maskedText returns a file's text with its secrets masked, and with Unix line ends.
func (a *Agent) maskedText(data []byte) string {
	return a.Plane.Mask(strings.ReplaceAll(string(doc.Decode(data)), "\r\n", "\n"))
}

// diffHunks returns a unified diff without the lines that name the file.
func diffHunks(before, after string) string {
	diff := udiff.Unified("before", "after", before, after)
	return strings.TrimSuffix(strings.TrimPrefix(diff, "--- before\n+++ after\n"), "\n")
}

// planEdit returns a file's bytes, and what they are with newText in place of oldText.
// If oldText is empty, newText becomes the whole file. before is nil for a new file.
func (c *conversation) planEdit(file, oldText, newText string) (before, after []byte, err error) {
	before, err = files.Read(file)
	if err != nil {
		return nil, nil, err
	}
	if err := c.checkKnown(file, before, oldText); err != nil {
		return nil, nil, err
	}
	if masksASecret(before, oldText, newText) {
		return nil, nil, errors.New("that would put a mask in place of a secret; edit around it")
	}
	after, err = edit.ReplaceText(before, oldText, newText)
	if after == nil {
		after = []byte{} // files.Replace takes nil to mean that the file is removed
	}
	return before, after, err
}

// checkKnown refuses an edit that would change text which the model has not seen.
// content is nil if the file does not exist.
func (c *conversation) checkKnown(file string, content []byte, oldText string) error {
	known, isKnown := c.knownFiles[file]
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
