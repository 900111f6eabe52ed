package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"ambit/core/authority"
	"ambit/core/proposal"
	"ambit/core/shell"
	"ambit/native/control"
	"ambit/native/files"
	"ambit/native/llm"
	"ambit/readers/doc"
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

func (a *Agent) readTool(c *conversation) tool {
	const schema = `{"type":"object",` +
		`"properties":{"path":{"type":"string"},"from_line":{"type":"integer"}},` +
		`"required":["path"]}`
	definition := llm.Tool{
		Name:        "read",
		Description: "Read a text file in the project. Of a long one you get a part, and the line to go on from.",
		Schema:      json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/read_file", func(arguments readArguments) (step, error) {
		access := authority.File{Path: arguments.Path, Effect: shell.Reads}
		return a.fileStep("read "+arguments.Path, access, func(_ context.Context, file string) (string, error) {
			return a.readFile(c, file, arguments.FromLine)
		})
	})
}

// fileStep returns a step that calls do with the file's real path, if that path is within the plane's bounds.
// What do returns is the step's output.
func (a *Agent) fileStep(
	description string, access authority.File, do func(ctx context.Context, file string) (string, error),
) (step, error) {
	if access.Path == "" {
		return step{}, errors.New("it has no path")
	}
	bounds := a.Plane.Bounds
	target := bounds.RealPath(access.Path)
	made := control.Step{
		Description: description,
		Target:      target,
		Call:        authority.Call{Files: []authority.File{access}},
	}
	if err := bounds.CheckAccess(target, bounds.Project, access.Effect != shell.Reads); err != nil {
		made.OutOfBounds = err.Error()
	}
	made.Do = writingOutputOf(func(ctx context.Context) (string, error) {
		// A link may have changed while a person was asked.
		if bounds.RealPath(access.Path) != target {
			return "", fmt.Errorf("%s leads to another file than when it was judged", access.Path)
		}
		return do(ctx, target)
	})
	return step{Step: made}, nil
}

var errNotText = errors.New("is not text")

// readText returns the bytes and the text of a file that exists.
func readText(file string) (data []byte, text string, err error) {
	data, err = files.Read(file)
	if err != nil {
		return nil, "", err
	}
	if data == nil {
		return nil, "", fmt.Errorf("%s does not exist", file)
	}
	text = string(doc.Decode(data))
	if strings.Contains(text, "\x00") {
		return nil, "", fmt.Errorf("%s %w", file, errNotText)
	}
	return data, text, nil
}

// readFile returns as many lines of a file as fit in a step's output, with their secrets masked.
func (a *Agent) readFile(c *conversation, file string, fromLine int) (string, error) {
	data, text, err := readText(file)
	if err != nil {
		return "", err
	}
	// The whole file is masked before it is cut, so that no part starts in the middle of a secret.
	shown := a.excerptForModel(a.Plane.Mask(text), fromLine)
	digest := proposal.Digest(data)
	wasShownWhole := c.knownFiles[file] == knownFile{digest: digest, seenWhole: true}
	c.knownFiles[file] = knownFile{digest: digest, seenWhole: shown == text || wasShownWhole}
	return shown, nil
}

// excerptForModel returns the lines of text from firstLine on that fit in a
// step's output, and then a notice if there are more. A line that is too long by itself is cut.
func (a *Agent) excerptForModel(text string, firstLine int) string {
	const roomForNotice = 100
	maxBytes := a.Plane.MaxOutput - roomForNotice
	var kept strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case number < firstLine:
		case kept.Len()+len(line) <= maxBytes:
			kept.WriteString(line)
		case kept.Len() == 0:
			return fmt.Sprintf("%s\n[Line %d is cut off here.]", firstBytes(line, maxBytes), number)
		default:
			return fmt.Sprintf("%s[There is more, from line %d.]", kept.String(), number)
		}
	}
	if number < firstLine && number > 0 {
		return fmt.Sprintf("[The last line is %d.]", number)
	}
	return kept.String()
}
