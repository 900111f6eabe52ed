package configedit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// Switch works out the change that turns a declared server on or off. Turning
// it off and on again leaves the file as it was.
func (e *Editor) Switch(server *setup.Declaration, on bool) error {
	if e.runtime.Servers.Switch.List != nil {
		return e.switchInList(server.Name, on)
	}
	return e.edit(server.File, func(config *edit.File) (*edit.File, error) {
		return e.switchInEntry(config, server, on)
	})
}

// switchInList is for a runtime that keeps a list of the servers that are off.
func (e *Editor) switchInList(name string, on bool) error {
	offSwitch := e.runtime.Servers.Switch
	file := e.scan.Absolute(cmp.Or(offSwitch.ListFile, e.runtime.MainFile().Pattern))
	key := offSwitch.ListKey(e.scan.Project.Root())
	if !on {
		return e.edit(file, func(config *edit.File) (*edit.File, error) {
			return config.Set(slices.Concat(key, []string{doc.ListEnd}), doc.NodeOf(name))
		})
	}
	find := func(root *doc.Node) []string {
		if i := slices.Index(root.Get(key...).Strings(), name); i >= 0 {
			return slices.Concat(key, []string{strconv.Itoa(i)})
		}
		return nil
	}
	_, err := e.remove(file, e.backupWithout(file, find), find)
	return err
}

// switchInEntry is for a runtime whose entries have an "enabled" or a "disabled" field.
func (e *Editor) switchInEntry(config *edit.File, server *setup.Declaration, on bool) (*edit.File, error) {
	key := e.runtime.ServerKey(config.Root, syntaxOf(server.File))
	entryPath := serverPath(config.Root, key, server.Name)
	if entryPath == nil {
		return nil, errors.New("the entry is not where Ambit can switch it")
	}
	field := e.switchField(config.Root.At(entryPath...), key, on)
	fieldPath := slices.Concat(entryPath, []string{field})
	offValue := doc.NodeOf(field == "disabled")
	if !on {
		return config.Set(fieldPath, offValue)
	}
	original := e.backupWithout(server.File, func(root *doc.Node) []string {
		if doc.Equal(root.At(fieldPath...), offValue) {
			return fieldPath
		}
		return nil
	})
	// If Ambit added the field to turn the server off, the field goes again.
	if original.Data != nil && original.Root.At(fieldPath...) == nil {
		return config.Remove(fieldPath)
	}
	return config.Set(fieldPath, doc.NodeOf(field == "enabled"))
}

// switchField is the field that has the entry off, where it is to be turned on, and otherwise the runtime's own.
func (e *Editor) switchField(entry *doc.Node, key []string, on bool) string {
	offSwitch := e.runtime.Servers.Switch
	switch {
	case on && entry.Get("disabled").IsTrue():
		return "disabled"
	case on && entry.Get("enabled").IsFalse():
		return "enabled"
	case offSwitch.FieldUnder != nil:
		return offSwitch.FieldUnder(key)
	}
	return offSwitch.Field
}
