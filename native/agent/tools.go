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
	"ambit/native/adapter"
	"ambit/native/control"
	"ambit/native/files"
	"ambit/native/llm"
	"ambit/native/process"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// ownTool makes a tool whose arguments are a struct. use is a capability and its action.
func ownTool[T any](a *Agent, name, use, description, schema string, step func(T) (control.Step, error)) tool {
	return tool{Tool: llm.Tool{Name: name, Description: description, Schema: json.RawMessage(schema)}, step: func(call llm.ToolCall) (control.Step, error) {
		var arguments T
		if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
			return control.Step{}, errors.New("its arguments are not the JSON object that the tool takes")
		}
		made, err := step(arguments)
		if err == nil {
			made.Use, err = a.Plane.Loaded.Use(use)
		}
		return made, err
	}}
}

func (a *Agent) shell() string {
	for _, name := range []string{"bash", "zsh"} {
		// What an image holds is not known, but every one with a shell has sh.
		if _, err := process.FindExecutables(name, a.Plane.Bounds.Env, a.Plane.Bounds.Dir); err == nil && adapter.NameOf(a.Plane.Adapter) != adapter.Docker {
			return name
		}
	}
	return "sh"
}

func (a *Agent) shellTool(program string) tool {
	return ownTool(a, "shell", "shell-execution/run_command", "Run a command line in "+program+", and get what it printed.",
		`{"type":"object","properties":{"command":{"type":"string"}},"required":["command"]}`,
		func(in struct{ Command string }) (control.Step, error) {
			if strings.TrimSpace(in.Command) == "" {
				return control.Step{}, errors.New("it has no command")
			}
			return control.Step{Shown: in.Command, Call: authority.Call{Command: in.Command}, Argv: []string{program, "-c", in.Command}}, nil
		})
}

// sighting is a file as the model read it. whole is false where any of it was held back.
type sighting struct {
	digest string
	whole  bool
}

type reading struct {
	Path string
	From int `json:"from_line"`
}

type editing struct {
	Path string
	Old  string  `json:"old_text"`
	New  *string `json:"new_text"`
}

func (a *Agent) fileTools() []tool {
	return []tool{
		ownTool(a, "read", "file-editing/read_file", "Read a text file in the project. Of a long one you get a part, and the line to go on from.",
			`{"type":"object","properties":{"path":{"type":"string"},"from_line":{"type":"integer"}},"required":["path"]}`,
			func(in reading) (control.Step, error) {
				return a.fileStep("read", authority.File{Path: in.Path, Effect: shell.Reads}, func(file string, out io.Writer) error { return a.read(file, in.From, out) })
			}),
		ownTool(a, "edit", "file-editing/write_file",
			"Replace old_text, which must occur once, in a file that you have read. Without old_text, make new_text the whole file, or a new one.",
			`{"type":"object","properties":{"path":{"type":"string"},"old_text":{"type":"string"},"new_text":{"type":"string"}},"required":["path","new_text"]}`,
			func(in editing) (control.Step, error) {
				if in.New == nil {
					return control.Step{}, errors.New("it has no new_text")
				}
				change := authority.File{Path: in.Path, Effect: shell.Writes, Content: in.New}
				if in.Old != "" {
					change.Content, change.Swaps = nil, []authority.Swap{{Old: in.Old, New: *in.New}}
				}
				step, err := a.fileStep("edit", change, func(file string, out io.Writer) error { return a.edit(file, in.Old, *in.New, out) })
				step.Shown += prefixed("- ", in.Old) + prefixed("+ ", *in.New)
				return step, err
			}),
	}
}

func prefixed(mark, text string) (lines string) {
	for line := range strings.Lines(text) {
		lines += "\n" + mark + strings.TrimRight(line, "\r\n")
	}
	return lines
}

func (a *Agent) fileStep(verb string, f authority.File, do func(file string, out io.Writer) error) (control.Step, error) {
	if f.Path == "" {
		return control.Step{}, errors.New("it has no path")
	}
	b := a.Plane.Bounds
	guard := func(file string) error { return b.CheckAccess(file, b.Project, f.Effect != shell.Reads) }
	return control.Step{
		Shown: verb + " " + f.Path, Target: b.RealPath(f.Path), Call: authority.Call{Files: []authority.File{f}}, OutOfBounds: guard(b.RealPath(f.Path)),
		Do: func(_ context.Context, out io.Writer) error {
			// A link may have changed while a person was asked.
			file := b.RealPath(f.Path)
			if err := guard(file); err != nil {
				return err
			}
			return do(file, out)
		},
	}, nil
}

func (a *Agent) read(file string, from int, out io.Writer) error {
	data, err := files.Read(file)
	if err != nil || data == nil {
		return cmp.Or(err, fmt.Errorf("%s is not there", file))
	}
	text := doc.Decode(data)
	if bytes.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("%s is not text", file)
	}
	masked := a.Plane.Mask(string(text))
	// Masked whole, so that no part starts in the middle of a secret.
	const toSayMore = 100
	number, room := 0, a.Plane.MaxOutput-toSayMore
	a.seen[file] = sighting{proposal.Digest(data), from <= 1 && len(masked) <= room && masked == string(text)}
	for line := range strings.Lines(masked) {
		if number++; number < from {
			continue
		}
		if room -= len(line); room < 0 && number > max(1, from) {
			_, err = fmt.Fprintf(out, "[There is more, from line %d.]", number)
			break
		}
		_, err = io.WriteString(out, line)
	}
	return err
}

func (a *Agent) edit(file, old, text string, out io.Writer) error {
	const mask = "[REDACTED:"
	before, err := files.Read(file)
	switch {
	case err != nil:
		return err
	case before == nil && old != "":
		return fmt.Errorf("%s is not there", file)
	case before == nil:
	case a.seen[file].digest == "":
		return fmt.Errorf("%s has not been read; read it first", file)
	case a.seen[file].digest != proposal.Digest(before):
		return fmt.Errorf("%s has changed since it was read; read it again", file)
	case old == "" && !a.seen[file].whole:
		return fmt.Errorf("part of %s was masked or left out when it was read, so it cannot be replaced whole; give old_text", file)
	}
	// A file may have a mask of its own, but never gains one.
	if had := bytes.Count(doc.Decode(before), []byte(mask)); had == 0 && strings.Contains(old, mask) || strings.Count(text, mask) > min(had, strings.Count(cmp.Or(old, string(before)), mask)) {
		return errors.New("that would put a mask in place of a secret; edit around it")
	}
	after, err := edit.ReplaceText(before, old, text)
	if err == nil && before == nil {
		err = create(file, after)
	} else if err == nil {
		// To Replace, nil is no file.
		err = files.Replace(file, before, append([]byte{}, after...))
	}
	if err == nil {
		a.seen[file] = sighting{proposal.Digest(after), old == "" || a.seen[file].whole}
		_, err = io.WriteString(out, "Written.")
	}
	return err
}

// create gives a new file the usual mode, where Replace would keep it private.
func create(file string, data []byte) error {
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
