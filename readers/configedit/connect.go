package configedit

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ambit/core/tree"
	"ambit/readers/doc"
	"ambit/readers/edit"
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
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe")
	return program == c.Program || name == "ambit" || name == "ambit-hook" || name == "ambit-cli"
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
		e.leave("Restart " + e.runtime.Name + ".")
	}
	return nil
}

func (e *Editor) connectServer(c Connection) error {
	// An entry whose program has moved is taken out, to be written again.
	err := e.removeAmbitServer(func(entry *doc.Node) bool {
		if entry.Get("disabled").IsTrue() || entry.Get("enabled").IsFalse() {
			e.leave(`Its entry "ambit" is switched off; turn it on.`)
		}
		if !c.isAmbitServer(entry) {
			return false
		}
		program := commandOf(entry)[0]
		return strings.Contains(program, "/") && !e.scan.Exists(program)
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

// removeAmbitServer takes out each of the user's entries called "ambit" for which shouldGo is true.
func (e *Editor) removeAmbitServer(shouldGo func(entry *doc.Node) bool) error {
	for _, file := range e.userServerFiles() {
		change, err := e.open(file)
		if err != nil {
			return err
		}
		config, err := edit.Open(change.After, syntaxOf(file))
		if err != nil {
			return doc.ErrorInFile(file, err)
		}
		key := e.runtime.ServerKey(config.Root, syntaxOf(file))
		find := func(root *doc.Node) []string { return serverPath(root, key, serverName) }
		found := find(config.Root)
		if found == nil || !shouldGo(config.Root.At(found...)) {
			continue
		}
		if err := e.removeServer(file, key, serverName, e.backupWithout(file, find)); err != nil {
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
	return e.removeAmbitServer(c.isAmbitServer)
}
