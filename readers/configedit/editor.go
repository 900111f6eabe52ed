// Package configedit works out changes to a runtime's files: adding a server,
// connecting Ambit, turning a server off, and undoing each. It writes nothing.
// Its result is a list of files before and after, for the caller to show or write.
package configedit

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/host"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// Change is one file before and after. nil stands for no file.
type Change struct {
	File          string
	Before, After []byte
	// WrittenByAmbit marks a file that holds nothing of the person's, and so needs no backup.
	WrittenByAmbit bool

	// versions are the file as it was read, and then after each edit.
	versions [][]byte
}

// Diff returns the unified diff from Before to After, without the person's values.
func (c *Change) Diff() string { return edit.Diff(c.versions...) }

func (c *Change) setContent(data []byte) {
	if !bytes.Equal(c.After, data) {
		c.versions = append(c.versions, data)
	}
	c.After = data
}

// Editor collects the changes to one runtime's files.
type Editor struct {
	// ManualSteps is what the person must still do.
	ManualSteps []string

	scan    *scan.Scan
	runtime *runtimes.Runtime
	changes []*Change
}

// New returns an Editor for a runtime. For an id that names none, it can only add rules for agents.
func New(m host.Machine, id setup.RuntimeID) *Editor {
	s := scan.New(m)
	return &Editor{scan: s, runtime: cmp.Or(runtimes.All(s.Machine).Find(id), &runtimes.Runtime{})}
}

// Changes returns the files that would differ.
func (e *Editor) Changes() []Change {
	var changes []Change
	for _, change := range e.changes {
		isCreatedOrRemoved := (change.Before == nil) != (change.After == nil)
		if isCreatedOrRemoved || !bytes.Equal(change.Before, change.After) {
			changes = append(changes, *change)
		}
	}
	return changes
}

func (e *Editor) leave(step string) { e.ManualSteps = append(e.ManualSteps, step) }

// open returns the change to a file so far. It reads the file the first time.
func (e *Editor) open(file string) (*Change, error) {
	for _, change := range e.changes {
		if change.File == file {
			return change, nil
		}
	}
	if strings.HasPrefix(file, "~") && e.scan.Home == "" {
		return nil, fmt.Errorf("there is no home folder for %s; set HOME", file)
	}
	data, err := e.scan.ReadFile(file)
	if err != nil && !host.IsAbsent(err) {
		return nil, fmt.Errorf("%s: %s", file, scan.Unreadable(file, err).Problem.Message)
	}
	change := &Change{File: file, Before: data, After: data, versions: [][]byte{data}}
	e.changes = append(e.changes, change)
	return change, nil
}

func syntaxOf(file string) doc.Syntax { return cmp.Or(doc.SyntaxOf(file), doc.JSON) }

// edit changes a config in one place. step may return the config as it is.
func (e *Editor) edit(file string, step func(*edit.File) (*edit.File, error)) error {
	change, err := e.open(file)
	if err != nil {
		return err
	}
	before, err := edit.Open(change.After, syntaxOf(file))
	if err != nil {
		return doc.ErrorInFile(file, err)
	}
	after, err := step(before)
	if err != nil {
		return doc.ErrorInFile(file, err)
	}
	if after != before {
		change.setContent(after.Data)
	}
	return nil
}

// BackupMark stands between a file's name and the time in the name of its backup.
const BackupMark = ".ambit-"

// finder returns the path of something in a config, or nil where it is not there.
type finder func(root *doc.Node) []string

// backupWithout returns the newest backup of a file in which find finds nothing.
// That is the file as it was before Ambit added the thing. With no such backup it is an absent file.
func (e *Editor) backupWithout(file string, find finder) *edit.File {
	dir := path.Dir(file)
	for _, name := range slices.Backward(e.scan.List(dir)) {
		if !strings.HasPrefix(name, path.Base(file)+BackupMark) {
			continue
		}
		data, _ := e.scan.ReadFile(path.Join(dir, name)) // one that cannot be read counts as an absent file
		backup, err := edit.Open(data, syntaxOf(file))
		if err == nil && find(backup.Root) == nil {
			return backup
		}
	}
	return absentFile(file)
}

func absentFile(file string) *edit.File {
	absent, _ := edit.Open(nil, syntaxOf(file)) // no text is always valid
	return absent
}

// remove takes out what find finds, and reports whether it found anything.
// original is the file from before that was added, whose layout is restored.
func (e *Editor) remove(file string, original *edit.File, find finder) (removed bool, err error) {
	err = e.edit(file, func(config *edit.File) (*edit.File, error) {
		key := find(config.Root)
		if key == nil {
			return config, nil
		}
		removed = true
		return config.Undo(key, original)
	})
	if err != nil || !removed || original.Data != nil {
		return removed, err
	}
	return true, e.removeIfEmpty(file)
}

// removeIfEmpty removes a file that Ambit made, once nothing is left in it.
func (e *Editor) removeIfEmpty(file string) error {
	change, err := e.open(file)
	if err != nil || len(bytes.TrimSpace(change.After)) > 0 {
		return err
	}
	// The target of a link was the person's, whatever it held, so it stays as an empty config.
	isLink := e.scan.RealPath(file) != path.Join(e.scan.RealPath(path.Dir(file)), path.Base(file))
	switch {
	case !isLink:
		change.After = nil
	case syntaxOf(file) == doc.JSON:
		change.After = []byte("{}\n")
	default:
		change.After = []byte("\n")
	}
	return nil
}

// AddAgentRule adds text to a file of rules for agents, unless the file speaks
// of ambit_can already. With no file named, it takes the project's usual one.
func (e *Editor) AddAgentRule(file, text string) error {
	if file == "" {
		file = e.agentRulesFile()
	}
	if doc.SyntaxOf(file) != doc.UnknownSyntax {
		return fmt.Errorf("%s is a config; name a file of text, such as AGENTS.md", file)
	}
	change, err := e.open(e.scan.Absolute(file))
	if err != nil {
		return err
	}
	if !bytes.Contains(doc.Decode(change.After), []byte("ambit_can")) {
		change.setContent(edit.AppendParagraph(change.After, "## Ambit\n\n"+text+"\n"))
	}
	return nil
}

func (e *Editor) agentRulesFile() string {
	root := e.scan.Project.Root()
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", ".cursorrules"} {
		if file := path.Join(root, name); e.scan.Exists(file) {
			return file
		}
	}
	return path.Join(root, "AGENTS.md")
}
