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

	"ambit/core/secret"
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
	// BackupDir is the folder of the file's backups. It is empty where there is no home for one.
	BackupDir string

	// Lock is the lock that the file's runtime takes to write it.
	Lock runtimes.Lock

	runtime setup.RuntimeID
	masking edit.Masking
	// addition and undone are hashes of what the change adds that can be undone, and of what it undoes.
	addition string
	undone   []string
	// versions are the file as it was read, and then after each edit.
	versions [][]byte
}

// Diff returns the unified diff from Before to After, without the person's values.
func (c *Change) Diff() string { return c.masking.Diff(c.versions...) }

// WholeLineDiff returns that diff with each changed line whole, as mask returns it.
func (c *Change) WholeLineDiff(mask func(line string) string) string {
	return edit.WholeLineDiff(mask, c.versions...)
}

func (c *Change) setContent(data []byte) {
	if !bytes.Equal(c.After, data) {
		c.versions = append(c.versions, data)
	}
	c.After = data
}

// Editor collects the changes to one runtime's files. The editors that For returns add to the same changes.
type Editor struct {
	*changeSet
	runtime *runtimes.Runtime
}

// changeSet is the changes of one operation.
type changeSet struct {
	// ManualSteps is what the person must still do.
	ManualSteps []string

	scan    *scan.Scan
	all     runtimes.Runtimes
	changes []*Change
	// hidden are the values that no diff may show.
	hidden []secret.Text
}

// New returns an Editor for a runtime. For an id that names none, it can only change files that are no runtime's.
func New(m host.Machine, id setup.RuntimeID) *Editor {
	s := scan.New(m)
	return (&Editor{changeSet: &changeSet{scan: s, all: runtimes.All(s.Machine)}}).For(id)
}

// For returns the editor of another runtime's files.
func (e *Editor) For(id setup.RuntimeID) *Editor {
	return &Editor{changeSet: e.changeSet, runtime: cmp.Or(e.all.Find(id), &runtimes.Runtime{})}
}

// Try calls attempt, and takes back all that it changed if it returns an error.
func (e *Editor) Try(attempt func() error) error {
	saved := *e.changeSet
	saved.changes = nil
	for _, change := range e.changes {
		saved.changes = append(saved.changes, new(*change))
	}
	err := attempt()
	if err != nil {
		// The files that were only read stay, since the error rests on them.
		for _, change := range e.changes[len(saved.changes):] {
			saved.changes = append(saved.changes, e.For(change.runtime).unchanged(change.File, change.Before))
		}
		*e.changeSet = saved
	}
	return err
}

// Changes returns the files that would differ.
func (e *Editor) Changes() []Change {
	var changes []Change
	for _, change := range e.changes {
		if !SameContent(change.Before, change.After) {
			change.masking.Known = e.hidden
			changes = append(changes, *change)
		}
	}
	return changes
}

// Runtime returns the runtime whose file this is.
func (c *Change) Runtime() setup.RuntimeID { return c.runtime }

// FilesRead returns every file that the changes were worked out from, whether or not it would differ.
func (e *Editor) FilesRead() []*Change { return e.changes }

// Lock returns the lock that the runtime takes to write its configs.
func (e *Editor) Lock() runtimes.Lock { return e.runtime.Writing.Lock }

// BackupsDir returns the folder of all backups, or "".
func (e *Editor) BackupsDir() string { return BackupsDir(e.scan.Machine) }

// changeOf returns the change to a file that has been opened, or nil.
func (e *Editor) changeOf(file string) *Change {
	for _, change := range e.changes {
		if change.File == file {
			return change
		}
	}
	return nil
}

// Leave adds to what the person must still do.
func (e *Editor) Leave(step string) {
	if !slices.Contains(e.ManualSteps, step) {
		e.ManualSteps = append(e.ManualSteps, step)
	}
}

// open returns the change to a file so far. It reads the file the first time.
func (e *Editor) open(file string) (*Change, error) {
	if change := e.changeOf(file); change != nil {
		return change, nil
	}
	if strings.HasPrefix(file, "~") && e.scan.Home == "" {
		return nil, fmt.Errorf("there is no home folder for %s; set HOME", file)
	}
	data, err := e.scan.ReadFile(file)
	if err != nil && !host.IsAbsent(err) {
		return nil, fmt.Errorf("%s: %s", file, scan.Unreadable(file, err).Problem.Message)
	}
	change := e.unchanged(file, data)
	e.changes = append(e.changes, change)
	return change, nil
}

func (e *Editor) unchanged(file string, data []byte) *Change {
	return &Change{
		File:      file,
		Before:    data,
		After:     data,
		BackupDir: backupDirOf(e.scan.Machine, file),
		Lock:      e.runtime.Writing.Lock,
		runtime:   e.runtime.ID,
		versions:  [][]byte{data},
	}
}

func syntaxOf(file string) doc.Syntax { return cmp.Or(doc.SyntaxOf(file), doc.JSON) }

// parse returns a config with the changes so far.
func (e *Editor) parse(file string) (*edit.File, error) {
	change, err := e.open(file)
	if err != nil {
		return nil, err
	}
	config, err := edit.Open(change.After, syntaxOf(file))
	if err != nil {
		return nil, doc.ErrorInFile(file, err)
	}
	return config, nil
}

// edit changes a config in one place. step may return the config as it is.
func (e *Editor) edit(file string, step func(*edit.File) (*edit.File, error)) error {
	before, err := e.parse(file)
	if err != nil {
		return err
	}
	after, err := step(before)
	if err != nil {
		return doc.ErrorInFile(file, err)
	}
	if after != before {
		e.changeOf(file).setContent(after.Data)
	}
	return nil
}

// finder returns the path of something in a config, or nil where it is not there.
type finder func(root *doc.Node) []string

// remove takes out what find finds, and reports whether it found anything.
// original is the file from before that was added, whose layout is restored.
func (e *Editor) remove(file string, original *edit.File, find finder) (removed bool, err error) {
	err = e.edit(file, func(config *edit.File) (*edit.File, error) {
		key := find(config.Root)
		if key == nil {
			return config, nil
		}
		removed = true
		original = e.originalForRemoving(file, config.Root, key, original)
		return config.Undo(key, original)
	})
	if err == nil && removed && original.Data == nil {
		e.removeIfEmpty(file)
	}
	return removed, err
}

// removeIfEmpty removes a file that Ambit made, once nothing is left in it but the header of a new file.
func (e *Editor) removeIfEmpty(file string) {
	change := e.changeOf(file)
	if header := e.newFileHeader(file); header != nil && bytes.Equal(change.After, header) {
		change.After = nil
		return
	}
	if len(bytes.TrimSpace(change.After)) > 0 {
		return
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
