package configedit

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"ambit/core/portable"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/engine"
	"ambit/readers/scan"
)

// This file adds, replaces and removes the entry of any server, in any scope.

// Place is where a new server goes.
type Place struct {
	File string
	// key is what it stands under, if that is not the runtime's usual key.
	key []string
}

// PlaceFor returns where the runtime keeps the servers of a scope. It reports false if there is no such place.
func (e *Editor) PlaceFor(scope setup.Scope) (Place, bool) {
	root := e.scan.Project.Root()
	switch {
	case scope == setup.User:
		return Place{File: e.fileForNewServer()}, true
	case scope == setup.Local && e.runtime.Writing.LocalKey != nil:
		file := e.scan.Absolute(e.runtime.MainFile().Pattern)
		key := slices.Clone(e.runtime.Writing.LocalKey)
		at := slices.Index(key, engine.ProjectRoot)
		key[at] = root
		if known := e.scan.ProjectKey(e.scan.Load(file).Root().Get(key[:at]...)); known != "" {
			key[at] = known
		}
		return Place{File: file, key: key}, true
	case scope == setup.Project && e.runtime.Writing.ProjectFile != "":
		usual := path.Join(root, e.runtime.Writing.ProjectFile)
		// Some runtimes read the same file under a name that allows comments.
		if !e.scan.Exists(usual) && e.scan.Exists(usual+"c") {
			usual += "c"
		}
		return Place{File: usual}, true
	}
	for _, file := range e.runtime.ConfigFiles() {
		if scope == setup.Local && file.Scope == setup.Local && file.Role == 0 && scan.IsInProject(file.Pattern) {
			return Place{File: path.Join(root, file.Pattern)}, true
		}
	}
	return Place{}, false
}

// AddEntry adds an adapted server. It reports false if the place has an entry of that name.
func (e *Editor) AddEntry(place Place, server portable.Server) (bool, error) {
	written, err := e.addServerAt(place, server, func(entryNamed func(string) *doc.Node, _ *doc.Node) (string, error) {
		if entryNamed(server.Name) != nil {
			return "", nil
		}
		return server.Name, nil
	})
	return written.Name != "", err
}

// ReplaceEntry changes in a declared server what differs between old, which describes it, and
// wanted. Both are adapted. All else stays, such as a timeout, or a key that is written out.
func (e *Editor) ReplaceEntry(declared *setup.Declaration, old, wanted portable.Server) error {
	config, entryPath, err := e.findEntry(declared)
	if err != nil {
		return err
	}
	change := e.changeOf(declared.File)
	change.masking.HidesRemoved = true
	change.masking.HidesAdded = len(e.hidden) > 0
	key := entryPath[:len(entryPath)-1]
	base := e.runtime.ServerEntry(old, key).Node()
	entry := e.runtime.ServerEntry(wanted, key).Node()
	// Fields cannot be changed one by one where the entry spells them in another way.
	actual := config.Root.At(entryPath...)
	startFields := []string{"command", "cmd", "url", "httpUrl", "serverUrl", "uri"}
	isSpelledAlike := !slices.ContainsFunc(startFields, func(field string) bool {
		return actual.Get(field).Kind() != base.Get(field).Kind()
	})
	if !isSpelledAlike || old.Transport != wanted.Transport {
		base = withOnlyLaunchFields(actual)
	}
	return merger{Editor: e, file: declared.File, layout: config, overrules: true}.mergeMembers(entryPath, base, entry)
}

// withOnlyLaunchFields returns those fields of an entry that say how its server is started or reached.
func withOnlyLaunchFields(entry *doc.Node) *doc.Node {
	launchFields := []string{
		"type", "transport", "transportType", "command", "cmd", "args", "cwd", "env", "envs", "environment", "env_vars",
		"url", "httpUrl", "serverUrl", "uri", "headers", "http_headers", "env_http_headers", "bearer_token_env_var",
	}
	return doc.NodeOf(slices.DeleteFunc(slices.Clone(entry.Members()), func(field doc.Member) bool {
		return !slices.Contains(launchFields, field.Key)
	}))
}

// ErrNotAnEntry is the error for a server that has no entry among others, such as one that is a whole file.
var ErrNotAnEntry = errors.New("this server has no entry that Ambit can change; edit or delete it by hand")

// findEntry returns a declared server's file, and the path of its entry there.
func (e *Editor) findEntry(declared *setup.Declaration) (*edit.File, []string, error) {
	config, err := e.parse(declared.File)
	if err != nil {
		return nil, nil, err
	}
	entryPath := entryAt(config.Root, declared)
	if entryPath == nil {
		return nil, nil, fmt.Errorf("%s:%d: %w", declared.File, declared.Line, ErrNotAnEntry)
	}
	return config, entryPath, nil
}

// entryAt returns the path of the entry that has a declaration's name and stands on its line, or nil.
func entryAt(container *doc.Node, declared *setup.Declaration) []string {
	for _, member := range container.Members() {
		if member.Line > declared.Line {
			continue
		}
		isServer := engine.IsEntry(member.Value) || declared.Launch.Extension != ""
		if secret.MaskKeys(member.Key) == declared.Name && member.Line == declared.Line && isServer {
			return []string{member.Key}
		}
		if below := entryAt(member.Value, declared); below != nil {
			return append([]string{member.Key}, below...)
		}
	}
	for i, item := range container.Items() {
		isNamed := item.Get("name").Text() == declared.Name || declared.Nameless
		if item.Line() == declared.Line && item.Kind() == doc.Object && isNamed {
			return []string{strconv.Itoa(i)}
		}
	}
	return nil
}

// RemoveEntry takes a declared server out of its file. otherFiles are all the files of its runtime.
func (e *Editor) RemoveEntry(declared *setup.Declaration, otherFiles []string) error {
	_, entryPath, err := e.findEntry(declared)
	if err != nil {
		return err
	}
	key := entryPath[:len(entryPath)-1]
	original := e.backupWithout(declared.File, func(root *doc.Node) []string {
		return serverPath(root, key, declared.Name)
	})
	if original.Data == nil && !e.hasAddition(declared.File, "server", declared.Name) {
		// The file is the person's own, so it stays, with its key for servers.
		original, err = e.parse(declared.File)
	}
	if err != nil {
		return err
	}
	if _, err := e.remove(declared.File, original, func(*doc.Node) []string { return entryPath }); err != nil {
		return err
	}
	e.noteUndone(declared.File, "server", declared.Name)
	// What Ambit has switched inside the entry goes with it.
	for _, field := range []string{"enabled", "disabled", e.runtime.Servers.IncludeToolsField} {
		e.noteUndone(declared.File, pathTo(entryPath, field)...)
	}
	for _, tool := range declared.Launch.ExcludeTools {
		listPath := pathTo(entryPath, e.runtime.Servers.ExcludeToolsField)
		e.noteUndone(declared.File, append([]string{tool}, listPath...)...)
	}
	return e.removeHalfEntries(declared.Name, otherFiles)
}

// ForgetSwitches takes out what Ambit has written, outside a server's entry, to turn it or its tools off.
func (e *Editor) ForgetSwitches(declared *setup.Declaration, runtime setup.Runtime) error {
	for _, tool := range runtime.ToolsHiddenOf(declared.Name) {
		if err := e.removeFromHiddenTools(declared, tool, runtime.Files, true); err != nil {
			return err
		}
	}
	if declared.Switch == nil {
		return nil
	}
	for _, list := range declared.Switch.ListedIn {
		if !e.hasAddition(list.File, append([]string{declared.Name}, list.Key...)...) {
			continue
		}
		if err := e.removeFromOffList(list, declared.Name); err != nil {
			return err
		}
	}
	return nil
}

// removeHalfEntries removes the entries that only change a field of a server that is gone. A runtime would reject them.
func (e *Editor) removeHalfEntries(name string, files []string) error {
	if e.runtime.Servers.Clash != engine.FieldsMerge {
		return nil
	}
	halfPath := pathTo(e.runtime.Servers.Key, name)
	for _, file := range files {
		half := e.scan.Load(file).Root().At(halfPath...)
		if half == nil || engine.IsEntry(half) {
			continue
		}
		remove := func(config *edit.File) (*edit.File, error) { return config.Remove(halfPath) }
		if err := e.edit(file, remove); err != nil {
			return err
		}
	}
	return nil
}

// WriteFile puts text in a file that is no config, such as a skill's.
func (e *Editor) WriteFile(file, text string) error {
	change, err := e.open(file)
	if err != nil {
		return err
	}
	// Going through an empty file makes the diff show all of the new text, and not just the bytes that differ.
	if len(change.After) > 0 && string(change.After) != text {
		change.setContent([]byte{})
	}
	change.setContent([]byte(text))
	return nil
}

// SetValues writes every value of an object into a config, and leaves the config's other values.
func (e *Editor) SetValues(file string, values *doc.Node) error {
	if err := e.startNewFile(file); err != nil {
		return err
	}
	config, err := e.parse(file)
	if err != nil {
		return err
	}
	e.changeOf(file).masking.HidesRemoved = true
	return merger{Editor: e, file: file, layout: config, overrules: true}.mergeMembers(nil, nil, values)
}
