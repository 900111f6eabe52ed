package configedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/runtimes"
)

const noLedgerFlag = "--no-ledger"

// hookPath returns the path of Ambit's handler for an event, or nil. With an
// empty subcommand, any of Ambit's will do. Where the handler is alone in its
// group, the path is the group's, so that the two are added and removed together.
func (c Connection) hookPath(root *doc.Node, event, subcommand string) (itemPath []string, handler *doc.Node) {
	matches := func(handler *doc.Node) bool {
		runs := c.commandIn(handler).subcommand
		return runs != "" && (subcommand == "" || runs == subcommand)
	}
	for i, item := range root.Get("hooks", event).Items() {
		itemPath = []string{"hooks", event, strconv.Itoa(i)}
		handlers := item.Get("hooks").Items()
		inGroup := slices.IndexFunc(handlers, matches)
		switch {
		case inGroup >= 0 && len(handlers) > 1:
			return append(itemPath, "hooks", strconv.Itoa(inGroup)), handlers[inGroup]
		case inGroup >= 0:
			return itemPath, handlers[inGroup]
		case matches(item):
			return itemPath, item
		}
	}
	return nil, nil
}

func (e *Editor) hookFile() string { return e.scan.Absolute(e.runtime.Hooks.File) }

// withInstalledHooks adds to c the hooks that are there already, so that all of them follow a program that has moved.
func (e *Editor) withInstalledHooks(c Connection) Connection {
	hooks := e.runtime.Hooks
	if hooks == nil {
		return c
	}
	// A file that cannot be read is reported when it is to be changed.
	data, _ := e.scan.ReadFile(e.hookFile())
	if hooks.Script != nil {
		installed, _ := hooks.Script.Read(string(data))
		c.Gate = c.Gate || installed.Gate
		c.Ledger = c.Ledger || installed.Ledger
		return c
	}
	config, err := edit.Open(data, doc.JSON)
	if err != nil {
		return c
	}
	gate, _ := c.hookPath(config.Root, hooks.Gate[0].Name, "gate")
	briefing, _ := c.hookPath(config.Root, hooks.Start[0].Name, "briefing")
	c.Gate = c.Gate || gate != nil
	c.Ledger = c.Ledger || briefing != nil
	c.Statusline = c.Statusline || e.hasStatusline(c)
	if hooks.DisableKey != nil && config.Root.Get(hooks.DisableKey...).IsTrue() && (c.Gate || c.Ledger) {
		e.Leave(fmt.Sprintf("Remove %q from %s, or no hook runs.", strings.Join(hooks.DisableKey, "."), e.hookFile()))
	}
	return c
}

// wantedHook is a command to run at an event.
type wantedHook struct {
	runtimes.HookEvent
	command hookCommand
}

func (e *Editor) wantedHooks(c Connection) []wantedHook {
	var wanted []wantedHook
	add := func(events []runtimes.HookEvent, program, subcommand, flag string) {
		flags := strings.TrimSpace(flag + " --runtime " + string(e.runtime.ID))
		for _, event := range events {
			wanted = append(wanted, wantedHook{event, hookCommand{program, subcommand, flags}})
		}
	}
	hooks := e.runtime.Hooks
	if c.Gate {
		add(hooks.Gate, c.HookProgram, "gate", "")
	}
	if c.Gate && !c.Ledger {
		add(hooks.Taint, c.HookProgram, "hook", noLedgerFlag)
	}
	if c.Ledger {
		add(hooks.Ledger, c.HookProgram, "hook", "")
		add(hooks.Start, c.Program, "briefing", "--hook")
	}
	return wanted
}

func (e *Editor) addHooks(c Connection) error {
	hooks := e.runtime.Hooks
	switch {
	case !c.Gate && !c.Ledger:
		return nil
	case hooks == nil:
		e.Leave(e.runtime.Name + " has no hooks that Ambit supports, " +
			"so it gets only the MCP server: no gate and no ledger.")
		return nil
	case hooks.Script != nil:
		return e.addScript(c)
	}
	change, err := e.open(e.hookFile())
	if err != nil {
		return err
	}
	versionsBefore := len(change.versions)
	if err := e.addVersion(); err != nil {
		return err
	}
	for _, wanted := range e.wantedHooks(c) {
		err := e.edit(e.hookFile(), func(config *edit.File) (*edit.File, error) { return e.addHook(config, c, wanted) })
		if err != nil {
			return err
		}
	}
	if len(change.versions) > versionsBefore && hooks.AfterInstall != "" {
		e.Leave(hooks.AfterInstall)
	}
	return nil
}

func (e *Editor) addVersion() error {
	return e.edit(e.hookFile(), func(config *edit.File) (*edit.File, error) {
		if e.runtime.Hooks.Version == 0 || config.Root.Get("version") != nil {
			return config, nil
		}
		return config.Set([]string{"version"}, doc.NodeOf(e.runtime.Hooks.Version))
	})
}

func (e *Editor) addHook(config *edit.File, c Connection, wanted wantedHook) (*edit.File, error) {
	item := e.runtime.Hooks.Entry(wanted.command.forEntry(), wanted.Matcher).Node()
	itemPath, handler := c.hookPath(config.Root, wanted.Name, wanted.command.subcommand)
	if itemPath == nil {
		e.noteAddition(e.hookFile(), connectionAddition)
		// It goes at the end, because a runtime may record its trust in a hook by the hook's place in the list.
		return config.Set([]string{"hooks", wanted.Name, doc.ListEnd}, item)
	}
	const groupPathLength = 3
	installed := c.commandIn(handler)
	gainsLedger := c.Ledger && strings.Contains(installed.flags, noLedgerFlag)
	if gainsLedger && len(itemPath) == groupPathLength {
		// The hook now runs after every tool. A matcher that it shares with other handlers is not Ambit's to change.
		var err error
		config, err = setMatcher(config, itemPath, item.Get("matcher"))
		if err != nil {
			return nil, err
		}
		installed.flags = strings.TrimSpace(strings.Replace(installed.flags, noLedgerFlag, "", 1))
		_, handler = c.hookPath(config.Root, wanted.Name, wanted.command.subcommand)
	}
	if config.Root.At(itemPath...) != handler {
		itemPath = append(itemPath, "hooks", "0")
	}
	// A bare name that is looked up on PATH stays.
	if strings.Contains(installed.program, "/") {
		installed.program = wanted.command.program
	}
	fresh := e.runtime.Hooks.Entry(installed.forEntry(), "").Node()
	if handlers := fresh.Get("hooks").Items(); handlers != nil {
		fresh = handlers[0]
	}
	return c.repoint(config, itemPath, fresh)
}

func setMatcher(config *edit.File, itemPath []string, matcher *doc.Node) (*edit.File, error) {
	matcherPath := slices.Concat(itemPath, []string{"matcher"})
	if matcher == nil {
		return config.Remove(matcherPath)
	}
	return config.Set(matcherPath, matcher)
}

func (e *Editor) addScript(c Connection) error {
	script := e.runtime.Hooks.Script
	change, err := e.open(e.hookFile())
	if err != nil {
		return err
	}
	if _, isAmbits := script.Read(string(change.After)); change.After != nil && !isAmbits {
		return fmt.Errorf("%s is not Ambit's plugin, and was not changed", change.File)
	}
	settings := runtimes.ScriptSettings{Program: c.Program, HookProgram: c.HookProgram, Gate: c.Gate, Ledger: c.Ledger}
	change.setContent([]byte(script.Write(settings)))
	change.WrittenByAmbit = true
	return nil
}

func (e *Editor) removeHooks(c Connection) error {
	hooks := e.runtime.Hooks
	if hooks == nil || !e.scan.Exists(e.hookFile()) {
		return nil
	}
	change, err := e.open(e.hookFile())
	if err != nil {
		return err
	}
	// A file that does not speak of Ambit need not even parse.
	text := string(doc.Decode(change.After))
	if !strings.Contains(text, "ambit") && !strings.Contains(text, c.Program) {
		return nil
	}
	if hooks.Script == nil {
		return e.removeHookEntries(c)
	}
	if _, isAmbits := hooks.Script.Read(string(change.After)); isAmbits {
		change.setContent(nil)
		change.WrittenByAmbit = true
	}
	return nil
}

func (e *Editor) removeHookEntries(c Connection) error {
	file := e.hookFile()
	findLast := func(root *doc.Node) []string {
		if found := e.statuslinePath(c, root); found != nil {
			return found
		}
		for _, event := range slices.Backward(root.Get("hooks").Members()) {
			if found, _ := c.hookPath(root, event.Key, ""); found != nil {
				return found
			}
		}
		return nil
	}
	original := e.backupWithout(file, findLast)
	removedAny := false
	for {
		removed, err := e.remove(file, original, findLast)
		if err != nil {
			return err
		}
		if !removed {
			break
		}
		removedAny = true
	}
	addedVersion := e.runtime.Hooks.Version != 0 && original.Root.Get("version") == nil
	if !removedAny || !addedVersion {
		return nil
	}
	_, err := e.remove(file, original, func(root *doc.Node) []string {
		if root.Get("hooks") != nil {
			return nil
		}
		return []string{"version"}
	})
	return err
}
