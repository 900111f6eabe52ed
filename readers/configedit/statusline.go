package configedit

import (
	"cmp"

	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/runtimes"
)

func (e *Editor) statuslineFile() string {
	return e.scan.Absolute(cmp.Or(e.runtime.Writing.StatusLineFile, e.runtime.Hooks.File))
}

// statuslinePath returns the path of the status line if it is Ambit's, and otherwise nil.
func (e *Editor) statuslinePath(c Connection, root *doc.Node) []string {
	key := e.runtime.Hooks.StatusLine
	if key == nil || c.commandIn(root.Get(key...)).subcommand != "statusline" {
		return nil
	}
	return key
}

// hasStatusline reports whether Ambit's status line is installed.
func (e *Editor) hasStatusline(c Connection) bool {
	data, _ := e.scan.ReadFile(e.statuslineFile()) // a file that cannot be read runs no status line
	config, err := edit.Open(data, doc.JSON)
	return err == nil && e.statuslinePath(c, config.Root) != nil
}

// removeStatusline is for a status line in a file of its own. One in the file of the hooks goes with them.
func (e *Editor) removeStatusline(c Connection) error {
	if e.runtime.Writing.StatusLineFile == "" || !e.hasStatusline(c) {
		return nil
	}
	file := e.statuslineFile()
	find := func(root *doc.Node) []string { return e.statuslinePath(c, root) }
	_, err := e.remove(file, e.backupWithout(file, find), find)
	return err
}

func (e *Editor) addStatusline(c Connection) error {
	if !c.Statusline {
		return nil
	}
	if e.runtime.Hooks == nil || e.runtime.Hooks.StatusLine == nil {
		e.Leave(e.runtime.Name +
			` has no status line that runs a command; "ambit statusline" suits a prompt or tmux too.`)
		return nil
	}
	key := e.runtime.Hooks.StatusLine
	return e.edit(e.statuslineFile(), func(config *edit.File) (*edit.File, error) {
		existing := config.Root.Get(key...)
		if existing == nil {
			e.noteAddition(e.statuslineFile(), connectionAddition)
			return config.Set(key, statuslineEntry(hookCommand{program: c.HookProgram, subcommand: "statusline"}))
		}
		if e.statuslinePath(c, config.Root) != nil {
			command := c.commandIn(existing)
			command.program = c.HookProgram
			return c.repoint(config, key, statuslineEntry(command))
		}
		e.Leave(`Your own status line was kept. To show Ambit in it, have its command also run "ambit statusline".`)
		return config, nil
	})
}

func statuslineEntry(command hookCommand) *doc.Node {
	line := command.forEntry().UnixLine()
	return runtimes.Fields{{Name: "type", Value: "command"}, {Name: "command", Value: line}}.Node()
}
