package configedit

import (
	"errors"
	"slices"
	"strconv"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// SwitchBack works out the change that turns a server on or off by taking back an earlier
// switch of Ambit's, so that the file is as it was. Without such a switch it changes nothing.
func (e *Editor) SwitchBack(server *setup.Declaration, on bool) error {
	hasList := server.Switch.OffList.File != ""
	if hasList && (on || e.runtime.Servers.ExtraOffField == "") {
		return nil
	}
	file := server.Switch.EntryFile
	fieldPath, err := e.switchFieldPath(server, on)
	if err != nil {
		return err
	}
	present := switchValue(fieldPath, !on)
	original := e.backupWithout(file, func(root *doc.Node) []string {
		if doc.Equal(root.At(fieldPath...), present) {
			return fieldPath
		}
		return nil
	})
	earlier := original.Root.At(fieldPath...)
	// Where a list is the runtime's switch, Ambit never adds the field, and only changes one that is there.
	wasChanged := hasList && doc.Equal(earlier, switchValue(fieldPath, on))
	wasAdded := !hasList && original.Data != nil && earlier == nil
	if !wasChanged && !wasAdded {
		return nil
	}
	return e.edit(file, func(config *edit.File) (*edit.File, error) {
		e.noteUndone(file, fieldPath...)
		if wasAdded {
			return config.Remove(fieldPath)
		}
		return config.Set(fieldPath, earlier)
	})
}

// Switch works out the change that turns a server on or off. server.Switch must be set.
func (e *Editor) Switch(server *setup.Declaration, on bool) error {
	hasList := server.Switch.OffList.File != ""
	if hasList && !on {
		return e.addToOffList(server.Switch.OffList, server.Name)
	}
	for _, list := range server.Switch.ListedIn {
		if err := e.removeFromOffList(list, server.Name); err != nil {
			return err
		}
	}
	if hasList && server.Switch.OffField == "" {
		return nil
	}
	return e.setSwitchField(server, on)
}

func (e *Editor) addToOffList(list setup.NameList, name string) error {
	err := e.edit(list.File, func(config *edit.File) (*edit.File, error) {
		return config.Set(slices.Concat(list.Key, []string{doc.ListEnd}), doc.NodeOf(name))
	})
	// If the person has taken the name out by hand, the backup from before is no longer the one to go back to.
	e.noteUndone(list.File, append([]string{name}, list.Key...)...)
	e.noteAddition(list.File, append([]string{name}, list.Key...)...)
	return err
}

func (e *Editor) removeFromOffList(list setup.NameList, name string) error {
	find := func(root *doc.Node) []string {
		if i := slices.Index(root.Get(list.Key...).Strings(), name); i >= 0 {
			return slices.Concat(list.Key, []string{strconv.Itoa(i)})
		}
		return nil
	}
	original := e.backupWithout(list.File, find)
	// A list may have a name twice.
	for {
		removed, err := e.remove(list.File, original, find)
		if err != nil || !removed {
			e.noteUndone(list.File, append([]string{name}, list.Key...)...)
			return err
		}
	}
}

func (e *Editor) setSwitchField(server *setup.Declaration, on bool) error {
	file := server.Switch.EntryFile
	fieldPath, err := e.switchFieldPath(server, on)
	if err != nil {
		return err
	}
	return e.edit(file, func(config *edit.File) (*edit.File, error) {
		if config.Root.At(fieldPath...) == nil || server.Switch.OffList.File != "" {
			e.noteUndone(file, fieldPath...)
			e.noteAddition(file, fieldPath...)
		}
		return config.Set(fieldPath, switchValue(fieldPath, on))
	})
}

// switchValue is the value of an "enabled" or "disabled" field that has its server on, or off.
func switchValue(fieldPath []string, on bool) *doc.Node {
	meansOn := fieldPath[len(fieldPath)-1] == "enabled"
	return doc.NodeOf(meansOn == on)
}

// switchFieldPath returns the path of the field that has a server off, where it is to
// be turned on, and otherwise that of the runtime's own field. The field need not exist.
func (e *Editor) switchFieldPath(server *setup.Declaration, on bool) ([]string, error) {
	file := server.Switch.EntryFile
	config, err := e.parse(file)
	if err != nil {
		return nil, err
	}
	entryPath := e.entryPath(config.Root, server)
	if entryPath == nil {
		return nil, doc.ErrorInFile(file, errors.New("the entry is not where Ambit can switch it"))
	}
	own := e.runtime.Servers.Switch
	field := own.Field
	switch {
	case on && server.Switch.OffField != "":
		field = server.Switch.OffField
	case server.Switch.OffList.File != "":
		field = e.runtime.Servers.ExtraOffField
	case own.FieldUnder != nil:
		field = own.FieldUnder(entryPath[:len(entryPath)-1])
	}
	return append(entryPath, field), nil
}

// entryPath returns the path of a server's entry in the file that decides whether it is on, or nil.
func (e *Editor) entryPath(root *doc.Node, server *setup.Declaration) []string {
	file := server.Switch.EntryFile
	if file == server.File {
		// A runtime may read servers under several keys, and the line tells which this one is under.
		if found := entryAt(root, server); found != nil {
			return found
		}
	}
	if found := serverPath(root, e.runtime.ServerKey(root, syntaxOf(file)), server.Name); found != nil {
		return found
	}
	return serverPath(root, e.runtime.Servers.Key, server.Name)
}
