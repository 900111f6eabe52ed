package authority

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// HookGuard is how an agent could get rid of Ambit's hooks in one runtime. The
// runtime's table gives it, and the floor refuses each of those ways. A path is
// absolute, or else relative to the root of a project.
type HookGuard struct {
	// HookFile is the user's file that Ambit's hooks are written into.
	HookFile string
	// SettingsFiles may also hold hooks, or turn them off.
	SettingsFiles []string
	// EnvFiles are dotenv files that the runtime loads for itself and its hooks.
	// Other programs use them too, so they are guarded only while HookFile has Ambit's hook.
	EnvFiles []string
	// OffSwitches are texts that an agent may not add to any of those files, nor give another value there.
	OffSwitches []string
	// HookMarks are texts, other than Ambit's command, by which a file keeps the hook working.
	HookMarks []string
	// PluginManagers are the runtime's programs that can uninstall Ambit's plugin.
	PluginManagers []string
}

// UserFiles returns the files with hooks or settings that belong to no project.
func (g HookGuard) UserFiles() []string {
	files := []string{g.HookFile}
	for _, file := range g.SettingsFiles {
		if isAbsolute(file) {
			files = append(files, file)
		}
	}
	return files
}

// removesHook reports whether a part would remove Ambit's hook from any runtime, or turn it off.
func (p *Policy) removesHook(part part) bool {
	if p.uninstallsAmbit(part.command) {
		return true
	}
	for _, access := range part.accesses {
		if !access.Changes() {
			continue
		}
		for _, guard := range p.OwnFiles.Hooks {
			if p.breaksGuard(guard, part, access) {
				return true
			}
		}
	}
	return false
}

func (p *Policy) breaksGuard(guard HookGuard, part part, access fileAccess) bool {
	for _, file := range p.inEveryProject(append([]string{guard.HookFile}, guard.SettingsFiles...)) {
		if p.reaches(access, file) && p.losesHook(guard, file, part, access) {
			return true
		}
	}
	for _, file := range p.inEveryProject(guard.EnvFiles) {
		if p.reaches(access, file) && guard.isIn(p.ReadFile(guard.HookFile)) && p.losesHook(guard, file, part, access) {
			return true
		}
	}
	return false
}

// inEveryProject makes paths absolute. A relative one gives a path in each project of the call.
func (p *Policy) inEveryProject(files []string) []string {
	var absolute []string
	for _, file := range files {
		for _, root := range p.ProjectRoots {
			if file := shell.AbsolutePath(root, file); !slices.Contains(absolute, file) {
				absolute = append(absolute, file)
			}
		}
	}
	return absolute
}

// losesHook reports whether a change to a guarded file would cost Ambit's hook.
func (p *Policy) losesHook(guard HookGuard, file string, part part, access fileAccess) bool {
	change := part.file
	if change == nil {
		// All that is known of what a command writes is the script that it is in.
		change = &File{Patch: part.script}
	}
	for _, swap := range change.Replacements {
		if guard.isIn(swap.Old) && !guard.isIn(swap.New) {
			return true
		}
	}
	before := p.ReadFile(file)
	if guard.maySwitchOff(change, before) {
		return true
	}
	if after, isKnown := change.appliedTo(before); isKnown {
		return guard.isIn(before) && guard.hookSettings(before) != guard.hookSettings(after)
	}
	// Removing a folder that the hook file is not in yet loses nothing.
	changesHookFile := file == guard.HookFile && (!access.Recursive || p.Exists(file))
	return guard.isIn(before) || changesHookFile
}

// maySwitchOff reports whether a change adds an off switch to a file, or may alter the value of one that is there.
func (g HookGuard) maySwitchOff(change *File, before string) bool {
	after, isKnown := change.appliedTo(before)
	// These variables tell the hook where its rules and grants are.
	for _, offSwitch := range append([]string{"AMBIT_", "XDG_"}, g.OffSwitches...) {
		valuesBefore := switchValues(before, offSwitch)
		if valuesBefore == nil && strings.Contains(change.addedText(), offSwitch) {
			return true
		}
		if valuesBefore != nil && !isKnown && slices.Contains(g.OffSwitches, offSwitch) {
			return true
		}
		for _, value := range switchValues(after, offSwitch) {
			if !slices.Contains(valuesBefore, value) {
				return true
			}
		}
	}
	return false
}

// switchValues returns, without its spaces, the value that follows each mention of a switch in a text.
func switchValues(text, offSwitch string) []string {
	var values []string
	for _, rest := range strings.Split(text, offSwitch)[1:] {
		rest = strings.TrimLeft(rest, "\"':= \t\r\n")
		endsValue := ",}\n"
		if strings.HasPrefix(rest, "{") {
			endsValue = "}"
		}
		if end := strings.IndexAny(rest, endsValue); end >= 0 {
			rest = rest[:end]
		}
		values = append(values, strings.Join(strings.Fields(rest), ""))
	}
	return values
}

// addedText is all the text that a change may put into its file.
func (f *File) addedText() string {
	added := f.Patch
	if f.Content != nil {
		added = *f.Content
	}
	for _, swap := range f.Replacements {
		added += swap.New
	}
	return added
}

// appliedTo returns a file's text after the change. The result of a command or a patch is not known.
func (f *File) appliedTo(before string) (after string, isKnown bool) {
	after = before
	if f.Content != nil {
		after = *f.Content
	}
	for _, swap := range f.Replacements {
		after = strings.ReplaceAll(after, swap.Old, swap.New)
	}
	return after, f.Content != nil || f.Replacements != nil
}

// isIn reports whether a text holds Ambit's hook, or something that the hook depends on.
func (g HookGuard) isIn(text string) bool {
	if !strings.Contains(text, "ambit") {
		return false
	}
	marks := append([]string{" gate", " hook", `"gate"`}, g.HookMarks...)
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// hookSettings returns what a settings file says of Ambit's hooks and plugins, in
// a form that no other change to the file alters. A text that is not JSON is returned whole.
func (g HookGuard) hookSettings(text string) string {
	var settings struct {
		Hooks          map[string][]any
		EnabledPlugins map[string]any
	}
	if json.Unmarshal([]byte(text), &settings) != nil {
		return text
	}
	var form strings.Builder
	for _, event := range slices.Sorted(maps.Keys(settings.Hooks)) {
		for _, group := range settings.Hooks[event] {
			if written := fmt.Sprint(event, group); g.isIn(written) {
				form.WriteString(written)
			}
		}
	}
	for _, plugin := range slices.Sorted(maps.Keys(settings.EnabledPlugins)) {
		if strings.HasPrefix(plugin, "ambit") {
			fmt.Fprint(&form, plugin, settings.EnabledPlugins[plugin])
		}
	}
	return form.String()
}

// uninstallsAmbit reports whether a command has a package manager or a runtime remove Ambit or its plugin.
func (p *Policy) uninstallsAmbit(command *shell.Command) bool {
	if command == nil || command.Argv == nil {
		return false
	}
	program := command.Name()
	managesPlugins := func(guard HookGuard) bool { return slices.Contains(guard.PluginManagers, program) }
	isManager := words.InList("npm pnpm yarn bun brew", program) ||
		slices.ContainsFunc(p.OwnFiles.Hooks, managesPlugins)
	if !isManager {
		return false
	}
	hasArgument := func(list string) bool {
		return slices.ContainsFunc(command.Argv[1:], func(argument string) bool {
			withoutVersion, _, _ := strings.Cut(argument, "@")
			return words.InList(list, withoutVersion)
		})
	}
	// Removing Ambit's MCP server leaves its hooks in place.
	return hasArgument("uninstall remove rm un disable unlink") &&
		hasArgument("ambit ambit-gate ambit-cli") &&
		!hasArgument("mcp")
}
