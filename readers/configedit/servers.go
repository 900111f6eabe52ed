package configedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ambit/core/identity"
	"ambit/core/portable"
	"ambit/core/proposal"
	"ambit/core/secret"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/engine"
	"ambit/readers/scan"
)

// userServerFiles are the files that the runtime reads the user's own servers from, the usual one first.
func (e *Editor) userServerFiles() []string {
	files := []string{e.scan.Absolute(e.runtime.MainFile().Pattern)}
	for _, file := range e.runtime.ConfigFiles() {
		if !file.Main && isUserServerFile(file) {
			files = append(files, e.scan.Absolute(file.Pattern))
		}
	}
	return files
}

func isUserServerFile(file engine.File) bool {
	isOnePath := file.Pattern != "" && file.Text == nil && !strings.Contains(file.Pattern, "*")
	isUsers := file.Scope == "" && !scan.IsInProject(file.Pattern) && !scan.IsAboveProject(file.Pattern)
	isForServers := file.Role == 0 && file.When == nil && !file.Borrowed
	return isOnePath && isUsers && isForServers
}

// fileForNewServer prefers a file that has servers already, and then any that is there.
func (e *Editor) fileForNewServer() string {
	files := e.userServerFiles()
	for _, file := range files {
		root := e.scan.Load(file).Root()
		if root != nil && root.Get(e.runtime.ServerKey(root, syntaxOf(file))...) != nil {
			return file
		}
	}
	for _, file := range files {
		if e.scan.Load(file) != nil {
			return file
		}
	}
	return files[0]
}

// serverPath returns the path of the entry with a name under key, or nil.
func serverPath(root *doc.Node, key []string, name string) []string {
	servers := root.Get(key...)
	for i, item := range servers.Items() {
		if item.Get("name").Text() == name {
			return slices.Concat(key, []string{strconv.Itoa(i)})
		}
	}
	if servers.Get(name) == nil {
		return nil
	}
	return slices.Concat(key, []string{name})
}

// commandOf returns an entry's program and arguments.
func commandOf(entry *doc.Node) []string {
	if transport := entry.Get("transport"); transport.Kind() == doc.Object {
		entry = transport
	}
	return slices.Concat(entry.GetFirst("command", "cmd").Strings(), entry.Get("args").Strings())
}

// programPath returns the path, inside an entry, of the program that commandOf finds.
func programPath(entry *doc.Node) []string {
	var found []string
	if entry.Get("transport").Kind() == doc.Object {
		found = []string{"transport"}
	}
	field := "command"
	if entry.At(found...).Get(field) == nil {
		field = "cmd"
	}
	found = append(found, field)
	if entry.At(found...).Kind() == doc.List {
		found = append(found, "0")
	}
	return found
}

// identityOf is the package or host that an entry runs or reaches.
func identityOf(entry *doc.Node) string {
	if argv := secret.HideAll(commandOf(entry)); len(argv) > 0 {
		return string(identity.FromCommand(argv[0], argv[1:]).ID)
	}
	return string(identity.FromURL(secret.Hide(engine.FieldsOf(entry).URL.Text())).ID)
}

// nameChooser picks the name for a new server, given the entries that stand
// under its key. It returns "" where the server is there already.
type nameChooser func(entryNamed func(name string) *doc.Node, entry *doc.Node) (string, error)

// firstFreeName numbers the name until it is free, unless the same server has it.
func firstFreeName(wanted string) nameChooser {
	return func(entryNamed func(string) *doc.Node, entry *doc.Node) (string, error) {
		name := wanted
		for number := 2; entryNamed(name) != nil; number++ {
			if identityOf(entryNamed(name)) == identityOf(entry) {
				return "", nil
			}
			name = wanted + "-" + strconv.Itoa(number)
		}
		return name, nil
	}
}

// addServer adds a server of the catalog to the user's own servers.
func (e *Editor) addServer(server tree.Server, chooseName nameChooser) (proposal.UndoRecord, error) {
	return e.addServerAt(Place{File: e.fileForNewServer()}, e.runtime.FromCatalog(server), chooseName)
}

// addServerAt adds the entry of an adapted server. The result has no Name where nothing was added.
func (e *Editor) addServerAt(place Place, server portable.Server, chooseName nameChooser) (proposal.UndoRecord, error) {
	written := proposal.UndoRecord{File: place.File}
	if err := e.startNewFile(written.File); err != nil {
		return written, err
	}
	err := e.edit(written.File, func(config *edit.File) (*edit.File, error) {
		key := place.key
		if key == nil {
			key = e.runtime.ServerKey(config.Root, syntaxOf(written.File))
		}
		entryNamed := func(name string) *doc.Node {
			if found := serverPath(config.Root, key, name); found != nil {
				return config.Root.At(found...)
			}
			return nil
		}
		name, err := chooseName(entryNamed, e.runtime.ServerEntry(server, key).Node())
		if name == "" {
			return config, err
		}
		server.Name = name
		entry := e.runtime.ServerEntry(server, key).Node()
		written.Key = key
		written.Name = name
		written.Digest = identityOf(entry)
		e.noteAddition(written.File, "server", name)
		if e.runtime.Writing.AsList && config.Root.Get(key...).Kind() != doc.Object {
			return config.Set(slices.Concat(key, []string{doc.ListEnd}), entry)
		}
		return config.Set(slices.Concat(key, []string{name}), entry)
	})
	return written, err
}

// newFileHeader is what the runtime wants at the top of a new file, if anything.
func (e *Editor) newFileHeader(file string) []byte {
	header := e.runtime.Writing.NewFileHeader
	if header == nil || syntaxOf(file) != doc.YAML {
		return nil
	}
	return []byte(header.YAML() + "\n")
}

func (e *Editor) startNewFile(file string) error {
	change, err := e.open(file)
	if err != nil {
		return err
	}
	if header := e.newFileHeader(file); header != nil && len(change.After) == 0 {
		change.setContent(header)
	}
	return nil
}

// removeServer takes an entry out, and with it a file that Ambit made for it alone.
func (e *Editor) removeServer(file string, key []string, name string, original *edit.File) error {
	_, err := e.remove(file, original, func(root *doc.Node) []string { return serverPath(root, key, name) })
	e.noteUndone(file, "server", name)
	return err
}

// ManualCommand says how to add a server without Ambit. It is "" for nil.
func (e *Editor) ManualCommand(server *tree.Server) string {
	if server == nil {
		return ""
	}
	writing := e.runtime.Writing
	key := e.runtime.Servers.Key
	entry := e.runtime.ServerEntry(e.runtime.FromCatalog(*server), key).Node()
	if writing.AddJSON != "" {
		named := doc.JSON.Inline(entry.With([]string{"name"}, doc.NodeOf(server.Name)))
		return "Add it yourself with: " + fmt.Sprintf(writing.AddJSON, words.ShellQuote(named))
	}
	format := writing.AddCommand
	argv := slices.Concat([]string{server.Command}, server.Args)
	if server.URL != "" {
		format = writing.AddURL
		argv = []string{server.URL}
	}
	if format == "" {
		return fmt.Sprintf("Add it yourself, as %q under %q: %s", server.Name, key[0], doc.JSON.Inline(entry))
	}
	command := fmt.Sprintf(format, server.Name, shell.Quote(argv))
	if variables := portable.FromCatalog(*server).Variables(); len(variables) > 0 {
		return "Add it yourself, and give it " + words.List(variables, "and") + ", with: " + command
	}
	return "Add it yourself with: " + command
}
