package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

const openCodeOutsideKey = "external_directory"

func openCodeKeys() map[rule.Kind]string {
	return map[rule.Kind]string{rule.Shell: "bash", rule.Read: "read", rule.Edit: "edit", rule.Fetch: "webfetch"}
}

// openCodeEntryList is the value of one key of "permission", as the files have it when they are merged.
type openCodeEntryList struct {
	key string
	// isWord is set if the value is one action, and no object of patterns.
	isWord bool
	rules  []language.OrderedRule
}

func openCodeDefault(key, pattern string, decision permission.Decision, reason string) language.OrderedRule {
	byDefault := &permission.Rule{Decision: decision, Written: secret.Hide(reason)}
	return language.OrderedRule{Rule: byDefault, Key: key, Pattern: pattern}
}

func openCodeDefaults(agent string, folders permission.Folders) []language.OrderedRule {
	const runs = "everything runs that no rule stops"
	const dotenv = "it asks before it reads a .env file"
	rules := []language.OrderedRule{
		openCodeDefault("*", "*", permission.Allow, runs),
		openCodeDefault(openCodeOutsideKey, "*", permission.Ask, "it uses a folder outside the project"),
		openCodeDefault("read", "*.env", permission.Ask, dotenv),
		openCodeDefault("read", "*.env.*", permission.Ask, dotenv),
		openCodeDefault("read", "*.env.example", permission.Allow, runs),
	}
	for _, temporary := range folders.Temporary {
		rules = append(rules, openCodeDefault(openCodeOutsideKey, temporary+"/opencode/*", permission.Allow, runs))
	}
	if agent == "plan" {
		rules = append(rules, openCodeDefault("edit", "*", permission.Deny, "the plan agent edits nothing"))
	}
	return rules
}

func readOpenCodePermissions(p engine.Permissions, dir string) {
	p.FailIfRejected()
	src, written := p.Setting("default_agent")
	p.Mode = p.SettingOf(src, written, "build")
	agent := p.Mode.Value
	p.Mode.Value += " agent"
	ordered := language.LastMatch{
		Folders:      p.Start(),
		Rules:        openCodeDefaults(agent, p.Start()),
		Keys:         openCodeKeys(),
		OutsideKey:   openCodeOutsideKey,
		PathCommands: "cd pushd rm cp mv mkdir touch chmod chown cat",
	}
	for _, owner := range [][]string{nil, {"agent", agent}} {
		for _, entries := range mergeOpenCodePermissions(p, owner) {
			for _, read := range entries.rules {
				if checkOpenCodeRule(p, read) {
					p.AddRule(read.Rule)
				}
				ordered.Rules = append(ordered.Rules, read)
			}
		}
	}
	p.Language = ordered
	checkOpenCodeBlanket(p)
	for src, newer := range p.Each("permissions") {
		p.Failure = permission.Setting{
			Value: "Ambit does not read the permissions of OpenCode 2",
			Place: p.PlaceOf(src, newer.Line()),
		}
	}
	if p.Env["OPENCODE_PERMISSION"] != "" {
		p.Failure = permission.Setting{Value: "OPENCODE_PERMISSION overrides its files"}
	}
	p.Translate = func(wish permission.Wish) (permission.Translation, error) {
		return translateForOpenCode(wish, cmp.Or(wish.File, openCodeFileFor(p, wish, dir)))
	}
}

// mergeOpenCodePermissions merges "tools" and then "permission" under a key, from the lowest file to the highest.
// A key that comes again keeps its first place.
func mergeOpenCodePermissions(p engine.Permissions, owner []string) []*openCodeEntryList {
	var merged []*openCodeEntryList
	set := func(entries *openCodeEntryList) {
		index := slices.IndexFunc(merged, func(other *openCodeEntryList) bool { return other.key == entries.key })
		switch {
		case index < 0:
			merged = append(merged, entries)
		case entries.isWord || merged[index].isWord:
			merged[index] = entries
		default:
			merged[index].overrideWith(entries.rules)
		}
	}
	for _, src := range slices.Backward(p.Sources) {
		for _, tool := range src.Root.Get(owner...).Get("tools").Members() {
			set(readOpenCodeTool(p, src, tool))
		}
	}
	for _, src := range slices.Backward(p.Sources) {
		value := src.Root.Get(owner...).Get("permission")
		members := value.Members()
		if value.IsScalar() {
			members = []doc.Member{{Key: "*", Line: value.Line(), Value: value}}
		}
		for _, member := range members {
			set(readOpenCodeEntries(p, src, member))
		}
	}
	return merged
}

func (list *openCodeEntryList) overrideWith(rules []language.OrderedRule) {
	for _, later := range rules {
		index := slices.IndexFunc(list.rules, func(other language.OrderedRule) bool {
			return other.Pattern == later.Pattern
		})
		if index < 0 {
			list.rules = append(list.rules, later)
		} else {
			list.rules[index] = later
		}
	}
}

// readOpenCodeTool reads a member of the older "tools".
func readOpenCodeTool(p engine.Permissions, src *engine.Source, tool doc.Member) *openCodeEntryList {
	key := tool.Key
	if words.InList("write patch multiedit", key) {
		key = "edit"
	}
	decision := permission.Deny
	if tool.Value.IsTrue() {
		decision = permission.Allow
	}
	read := p.NewRule(decision, fmt.Sprintf("tools.%s: %s", tool.Key, tool.Value.Text()), src, tool.Line)
	read.Meaning = openCodeMeaning(p, key, "*")
	return &openCodeEntryList{
		key:    key,
		isWord: true,
		rules:  []language.OrderedRule{{Rule: read, Key: key, Pattern: "*"}},
	}
}

func readOpenCodeEntries(p engine.Permissions, src *engine.Source, member doc.Member) *openCodeEntryList {
	entries := &openCodeEntryList{key: member.Key, isWord: member.Value.IsScalar()}
	patterns := member.Value.Members()
	if entries.isWord {
		patterns = []doc.Member{{Key: "*", Line: member.Line, Value: member.Value}}
	} else if words.InList("webfetch websearch todowrite question doom_loop", member.Key) {
		p.Fail(p.PlaceOf(src, member.Line), member.Key+" takes no patterns", `write "allow", "ask" or "deny"`)
	}
	for _, pattern := range patterns {
		action := pattern.Value.Text()
		if !words.InList("allow ask deny", action) {
			p.Fail(p.PlaceOf(src, pattern.Line), "a permission has no valid action", `write "allow", "ask" or "deny"`)
			continue
		}
		read := p.NewRule(permission.Decision(action), openCodeRuleText(member.Key, pattern.Key), src, pattern.Line)
		read.Meaning = openCodeMeaning(p, member.Key, pattern.Key)
		expanded := pattern.Key
		if strings.HasPrefix(expanded, "~/") || strings.HasPrefix(expanded, "$HOME/") {
			expanded = p.Start().Home + expanded[strings.IndexByte(expanded, '/'):]
		}
		entries.rules = append(entries.rules, language.OrderedRule{Rule: read, Key: member.Key, Pattern: expanded})
	}
	return entries
}

func openCodeRuleText(key, pattern string) string {
	if pattern == "*" {
		return key
	}
	return key + ": " + pattern
}

func openCodeMeaning(p engine.Permissions, key, pattern string) rule.Rule {
	for kind, itsKey := range openCodeKeys() {
		switch {
		case key != itsKey || strings.Contains(pattern, "?"):
		case kind == rule.Read, kind == rule.Edit:
			return rule.New(kind, openCodePathMeaning(pattern))
		default:
			return rule.New(kind, pattern)
		}
	}
	for _, server := range p.Settings.Servers {
		if tool, isIts := strings.CutPrefix(key, language.InToolName(server.Name)+"_"); isIts {
			return rule.New(rule.Server, server.Name+"/"+tool)
		}
	}
	const ownKeys = openCodeOutsideKey + " doom_loop plan_enter plan_exit"
	if server, tool, hasTool := strings.Cut(key, "_"); hasTool && !words.InList(ownKeys, key) {
		return rule.New(rule.Server, server+"/"+tool)
	}
	return rule.Rule{}
}

// openCodePathMeaning turns the stars at a pattern's ends, which cross slashes, into Ambit's "**".
func openCodePathMeaning(pattern string) string {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "**", "*"), "/*", "/**/*")
	if strings.HasPrefix(pattern, "*") {
		pattern = "**/" + strings.TrimPrefix(pattern, "*/")
	}
	if folder, isFolder := strings.CutSuffix(pattern, "**/*"); isFolder {
		pattern = folder + "**"
	}
	return "./" + pattern
}

// checkOpenCodeRule reports whether a rule can match as its author meant.
func checkOpenCodeRule(p engine.Permissions, read language.OrderedRule) bool {
	lowerKey := strings.ToLower(read.Key)
	isForFiles := read.Key == "read" || read.Key == "edit"
	switch {
	case read.Key == "write":
		p.NeverApplies(read.Rule, `"edit" is the key for every change to a file`, `write "edit"`)
	case read.Key != lowerKey && words.InList("bash read edit write webfetch", lowerKey):
		p.NeverApplies(read.Rule, "keys are in lower case", fmt.Sprintf("write %q", lowerKey))
	case isForFiles && (strings.HasPrefix(read.Pattern, "/") || strings.HasPrefix(read.Pattern, "./")):
		p.NeverApplies(read.Rule, "a path is matched as it is from the project's root",
			`start it with a name, as in "src/*"; for a folder outside the project, use "external_directory"`)
	case read.Key == "bash" && strings.HasSuffix(read.Pattern, ":*") && !strings.Contains(read.Pattern, " run "):
		p.NeverApplies(read.Rule, `the ":" is taken literally`,
			fmt.Sprintf("write %q", strings.TrimSuffix(read.Pattern, ":*")+" *"))
	default:
		return true
	}
	return false
}

func checkOpenCodeBlanket(p engine.Permissions) {
	prediction := p.PredictWithoutHooks(permission.AnyCommand()[0])
	if prediction.Decision != permission.Allow || prediction.Rule != nil && prediction.Rule.Meaning.Kind != "" {
		return
	}
	place := prediction.Place
	if installedAt := p.InstalledAt(); place.File == "" && installedAt != nil {
		place = permission.Place{File: installedAt.Path, Line: 1}
	}
	p.Blanket(place, "OpenCode runs every command unasked", `add "permission": {"bash": {"*": "ask"}}`)
	// With no rule this is OpenCode's default, and no mistake in a file.
	if prediction.Rule == nil || prediction.Place.File == "" {
		p.MarkLastAsMaybeMeant()
	}
}

// openCodeFileFor prefers a file that is there, and of those the one with the highest precedence.
func openCodeFileFor(p engine.Permissions, wish permission.Wish, dir string) string {
	scope := setup.User
	if wish.Rule.Root != "" {
		scope = setup.Project
	}
	for _, src := range p.Sources {
		if src.Scope == scope && src.File.Text == nil {
			return src.Path
		}
	}
	return fileFor(p, wish, dir+"/opencode.json", "opencode.json")
}

func translateForOpenCode(wish permission.Wish, file string) (permission.Translation, error) {
	key := openCodeKeys()[wish.Rule.Kind]
	var patterns []string
	var err error
	switch wish.Rule.Kind {
	case rule.Shell:
		patterns = []string{wish.CommandPattern()}
	case rule.Read, rule.Edit:
		patterns, err = openCodePathsFor(wish)
	case rule.Server:
		key = strings.Replace(strings.TrimPrefix(serverToolName(wish.Rule.Pattern), "mcp__"), "__", "_", 1)
		if strings.HasPrefix(key, "*") {
			err = errors.New("a wildcard for the server would also cover its own tools")
		}
	case rule.Fetch:
		if wish.Rule.Pattern != "*" {
			err = errors.New("it has one setting for all hosts")
		}
	}
	if strings.Contains(wish.Rule.Pattern, "?") {
		err = errors.New(`it takes "?" for any character`)
	}
	edit := permission.Edit{File: file, Value: language.QuoteJSON(string(wish.Decision)), WordKey: "*"}
	edit.Overwrites = wish.Decision != permission.Allow
	translation := permission.Translation{Text: key}
	if patterns == nil {
		edit.Key = []string{"permission", key}
		translation.Edits = []permission.Edit{edit}
		return translation, err
	}
	for _, pattern := range patterns {
		edit.Key = []string{"permission", key, pattern}
		translation.Edits = append(translation.Edits, edit)
	}
	translation.Text = key + ": " + strings.Join(patterns, " and ")
	if wish.Rule.Kind == rule.Shell && wish.Decision == permission.Allow && strings.HasSuffix(patterns[0], "*") {
		translation.Note = "OpenCode lets an allowed command have any redirect."
	}
	return translation, err
}

// openCodePathsFor writes paths from the project's root, in which every star crosses slashes.
func openCodePathsFor(wish permission.Wish) ([]string, error) {
	pattern := wish.PathPattern()
	name, isEverywhere := strings.CutPrefix(strings.TrimPrefix(pattern, "/"), "**/")
	switch {
	case strings.ContainsAny(pattern, "[{"):
		return nil, errors.New(`its paths have only the wildcards "*" and "?"`)
	case isEverywhere && strings.HasPrefix(name, "*"):
		return []string{strings.ReplaceAll(name, "**", "*")}, nil
	case isEverywhere:
		name = strings.ReplaceAll(name, "**", "*")
		return []string{name, "*/" + name}, nil
	case strings.HasPrefix(pattern, "/"), strings.HasPrefix(pattern, "~/"):
		return nil, errors.New("outside the project it has one rule for reading, editing and commands alike")
	}
	return []string{strings.ReplaceAll(strings.ReplaceAll(pattern, "**/", ""), "**", "*")}, nil
}
