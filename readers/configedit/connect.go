package configedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/tree"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/runtimes"
)

// serverName is the name of Ambit's own MCP server in a runtime's config.
const serverName = "ambit"

// Connection is what of Ambit to put into a runtime, beside its MCP server.
type Connection struct {
	// Program is the whole path of ambit.
	Program string
	// HookProgram is the whole path of ambit-hook. Where that is not installed, it is Program.
	HookProgram string

	Gate, Ledger, Statusline bool
}

// Server is Ambit's own MCP server.
func (c Connection) Server() tree.Server {
	return tree.Server{Name: serverName, Command: c.Program, Args: []string{"mcp"}}
}

// isAmbit reports whether a program is one of Ambit's, here or wherever it once was.
func (c Connection) isAmbit(program string) bool {
	return program == c.Program || runtimes.IsAmbitProgram(program)
}

func (c Connection) isAmbitServer(entry *doc.Node) bool {
	argv := commandOf(entry)
	return slices.Contains(argv, "mcp") && slices.ContainsFunc(argv, c.isAmbit)
}

// Connect works out the changes that put Ambit into the runtime. What is there
// already stays, and follows Ambit's programs if they have moved.
func (e *Editor) Connect(c Connection) error {
	c.HookProgram = cmp.Or(c.HookProgram, c.Program)
	c = e.withInstalledHooks(c)
	if err := e.connectServer(c); err != nil {
		return err
	}
	if err := errors.Join(e.addHooks(c), e.addStatusline(c)); err != nil {
		return err
	}
	if len(e.Changes()) > 0 {
		e.Leave("Restart " + e.runtime.Name + ".")
	}
	return nil
}

// connectionAddition stands for Ambit's hooks and status line, in the name of the backup from before them.
const connectionAddition = "connection"

func (e *Editor) connectServer(c Connection) error {
	err := e.eachAmbitEntry(func(file string, entryPath []string, entry *doc.Node) error {
		if entry.Get("disabled").IsTrue() || entry.Get("enabled").IsFalse() {
			e.Leave(`Its entry "ambit" is switched off; turn it on.`)
		}
		if !c.isAmbitServer(entry) {
			return nil
		}
		program := commandOf(entry)[0]
		if !e.isOtherAmbit(program, c) {
			return nil
		}
		if e.scan.Exists(e.scan.Absolute(program)) {
			const note = `Its entry "ambit" still runs %s. To use this Ambit instead, change the command in %s to %s.`
			e.Leave(fmt.Sprintf(note, program, file, c.Program))
			return nil
		}
		// Only the program changes, so that all that the person has added to the entry stays.
		return e.edit(file, func(config *edit.File) (*edit.File, error) {
			return config.Set(slices.Concat(entryPath, programPath(entry)), doc.NodeOf(c.Program))
		})
	})
	if err != nil {
		return err
	}
	_, err = e.addServer(c.Server(), func(entryNamed func(string) *doc.Node, _ *doc.Node) (string, error) {
		existing := entryNamed(serverName)
		switch {
		case existing == nil:
			return serverName, nil
		case c.isAmbitServer(existing):
			return "", nil
		}
		cause := fmt.Sprintf("another server is called %q; rename or remove it", serverName)
		return "", &doc.Error{Line: existing.Line(), Cause: cause}
	})
	return err
}

// isOtherAmbit reports whether program is the whole path of an Ambit other than the running one. It may be gone.
func (e *Editor) isOtherAmbit(program string, c Connection) bool {
	isPath := strings.Contains(e.scan.Slashed(program), "/") && !strings.Contains(program, "$")
	return isPath && c.isAmbit(program) && e.scan.RealPath(e.scan.Absolute(program)) != e.scan.RealPath(c.Program)
}

// eachAmbitEntry calls visit for each of the user's entries called "ambit".
func (e *Editor) eachAmbitEntry(visit func(file string, entryPath []string, entry *doc.Node) error) error {
	for _, file := range e.userServerFiles() {
		config, err := e.parse(file)
		if err != nil {
			return err
		}
		entryPath := serverPath(config.Root, e.runtime.ServerKey(config.Root, syntaxOf(file)), serverName)
		if entryPath == nil {
			continue
		}
		if err := visit(file, entryPath, config.Root.At(entryPath...)); err != nil {
			return err
		}
	}
	return nil
}

// Disconnect works out the changes that take all of Ambit out of the runtime. Only c's programs count.
func (e *Editor) Disconnect(c Connection) error {
	if err := errors.Join(e.removeHooks(c), e.removeStatusline(c)); err != nil {
		return err
	}
	for _, change := range e.changes {
		e.noteUndone(change.File, connectionAddition)
	}
	return e.eachAmbitEntry(func(file string, entryPath []string, entry *doc.Node) error {
		if !c.isAmbitServer(entry) {
			return nil
		}
		key := entryPath[:len(entryPath)-1]
		original := e.backupWithout(file, func(root *doc.Node) []string { return serverPath(root, key, serverName) })
		return e.removeServer(file, key, serverName, original)
	})
}
