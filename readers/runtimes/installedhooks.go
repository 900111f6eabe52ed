package runtimes

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/words"
	"ambit/readers/builtin"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/hook"
)

// This file finds the hooks that a runtime runs before a call: Ambit's gate, and any other.

// promptEvent is the event at which a hook may answer a question in the person's place.
const promptEvent = "PermissionRequest"

func (r *Runtime) readInstalledHooks(p engine.Permissions) {
	hooks := r.Hooks
	p.Gate.IsSupported = true
	if hooks.Script != nil {
		r.readInstalledScripts(p)
		return
	}
	p.Gate.CanAsk = hooks.CanAsk != nil && hooks.CanAsk(hooks.Gate[0].Name)
	for _, src := range r.hookSources(p) {
		r.checkHooks(p, src)
		for _, event := range src.Parsed().Get("hooks").Members() {
			// Some runtimes take an event's name with either case at its start.
			isBefore := hooks.Events[event.Key] == hook.Before || strings.EqualFold(event.Key, hooks.Gate[0].Name)
			if !isBefore && event.Key != promptEvent {
				continue
			}
			for _, item := range event.Value.Items() {
				r.readHookItem(p, src, item, isBefore)
			}
		}
	}
	if src, disabled := p.Setting(hooks.DisableKey...); hooks.DisableKey != nil && disabled.IsTrue() {
		turnOffHooks(p, "all hooks are turned off in "+src.Path)
	}
}

// turnOffHooks is for a setting that keeps the runtime from running any hook.
func turnOffHooks(p engine.Permissions, why string) {
	p.Hooks = nil
	p.Gate.Off = why
	p.Gate.Sees = nil
}

func (r *Runtime) hookSources(p engine.Permissions) []*engine.Source {
	sources := slices.Clone(p.Sources)
	patterns := slices.Concat([]string{r.Hooks.File}, r.Hooks.OtherFiles)
	for _, dir := range p.PluginDirs {
		patterns = append(patterns, dir+"/hooks/hooks.json")
	}
	for _, pattern := range patterns {
		for _, opened := range p.OpenFiles(pattern, engine.CommentsAndCommas) {
			if !slices.ContainsFunc(sources, func(src *engine.Source) bool { return src.Path == opened.Path }) {
				sources = append(sources, opened)
			}
		}
	}
	return sources
}

// readHookItem reads an item of an event's list, which is a handler or a group of them.
func (r *Runtime) readHookItem(p engine.Permissions, src *engine.Source, item *doc.Node, isBefore bool) {
	handlers := item.Get("hooks").Items()
	if handlers == nil {
		handlers = []*doc.Node{item}
	}
	for _, handler := range handlers {
		place := p.PlaceOf(src, handler.Line())
		program, subcommand := ambitCommandIn(handler.GetFirst("command", "bash").Text())
		sees := r.hookMatcher(p, item.Get("matcher").Text())
		switch {
		case subcommand == "gate" && isBefore:
			r.addGate(p, place, whyHookIsOff(p, src, program), sees)
		case subcommand == "" && src.Root != nil && !handler.Get("async").IsTrue():
			p.Hooks = append(p.Hooks, permission.Hook{Place: place, Sees: sees, AnswersPrompts: !isBefore})
		}
	}
}

// addGate notes one hook that runs the gate for the calls which it sees. off says why it does not run, or is empty.
func (r *Runtime) addGate(p engine.Permissions, place permission.Place, off string, sees func(permission.Call) bool) {
	if !p.Gate.IsLive() {
		p.Gate.Place = place
		p.Gate.Off = off
	}
	if off != "" {
		return
	}
	otherHookSees := p.Gate.Sees
	p.Gate.Sees = func(call permission.Call) bool {
		if call.Kind == rule.Fetch && r.Hooks.MissesFetches {
			return false
		}
		return sees(call) || otherHookSees != nil && otherHookSees(call)
	}
}

func seesEveryCall(permission.Call) bool { return true }

// ambitCommandIn returns the program and the subcommand of a line that runs Ambit. Both are empty for any other.
func ambitCommandIn(line string) (program, subcommand string) {
	argv := identity.SplitProgram(strings.TrimPrefix(line, "& "))
	if len(argv) < 2 || !IsAmbitProgram(argv[0]) {
		return "", ""
	}
	return argv[0], argv[1]
}

// IsAmbitProgram reports whether a path or a name is that of one of Ambit's programs.
func IsAmbitProgram(program string) bool {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe")
	return words.InList("ambit ambit-hook ambit-cli", name)
}

func whyHookIsOff(p engine.Permissions, src *engine.Source, program string) string {
	if src.Root == nil {
		return p.Name + " ignores that file"
	}
	if p.Discovering && words.IsAbsolutePath(program) && !p.Exists(p.Slashed(program)) {
		return program + " is gone"
	}
	return ""
}

// hookMatcher returns the test of whether a hook's matcher takes the tool of a call.
func (r *Runtime) hookMatcher(p engine.Permissions, matcher string) func(permission.Call) bool {
	behavior := p.Behavior
	kinds := map[rule.Kind][]builtin.Kind{
		rule.Shell: {builtin.Shell},
		rule.Read:  {builtin.Read},
		rule.Edit:  {builtin.Write, builtin.Patch},
		rule.Fetch: {builtin.Web},
	}
	return func(call permission.Call) bool {
		names := []string{behavior.FullToolName(call.Server, call.Subject)}
		if call.Kind != rule.Server {
			names = nil
		}
		for _, kind := range kinds[call.Kind] {
			names = append(names, r.Tools[kind][:min(1, len(r.Tools[kind]))]...)
		}
		return slices.ContainsFunc(names, func(name string) bool { return matchesTool(matcher, name) })
	}
}

// matchesTool takes a matcher for a list of names if it is one, and otherwise for a regular expression.
func matchesTool(matcher, tool string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	if !strings.ContainsAny(matcher, `.*+?^$()[]\`) {
		return slices.Contains(strings.Split(matcher, "|"), tool)
	}
	matches, err := regexp.MatchString(matcher, tool)
	return matches || err != nil
}

// readInstalledScripts is for a runtime whose hooks are plugins. Another plugin counts if it names a deciding event.
func (r *Runtime) readInstalledScripts(p engine.Permissions) {
	for _, pattern := range r.Hooks.OtherFiles {
		for _, src := range p.OpenFiles(pattern, engine.Strict) {
			text := src.Content()
			installed, isAmbits := r.Hooks.Script.Read(text)
			decides := func(event string) bool { return strings.Contains(text, event) }
			switch {
			case isAmbits && installed.Gate:
				off := engine.OffIf(!p.Exists(installed.HookProgram), installed.HookProgram+" is gone")
				r.addGate(p, p.PlaceOf(src, 1), off, seesEveryCall)
			case !isAmbits && slices.ContainsFunc(r.Hooks.Script.DecidingEvents, decides):
				p.Hooks = append(p.Hooks, permission.Hook{Place: p.PlaceOf(src, 1), Sees: seesEveryCall})
			}
		}
	}
}
