package ambittoml

import (
	"path"
	"slices"
	"strings"

	"ambit/core/rule"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// Permissions are Ambit's own rules, from the user's ambit.toml and from those of projects.
type Permissions struct {
	User    rule.Set
	Project rule.Set
	// Problem describes the first mistake that may have cost a rule. It is empty if there is none.
	Problem string
}

// ReadPermissions reads only the rules that hold in dirs. It also takes those of
// every folder above them, so that an agent cannot escape a rule by changing into a subfolder.
func ReadPermissions(m host.Machine, dirs ...string) Permissions {
	s := scan.New(m)
	var permissions Permissions
	if hasConfigHome(&m) {
		permissions.User = fileReader{Scan: s, file: UserFile(&m)}.readRulesOnly()
	}
	var seen []string
	for _, start := range dirs {
		for _, dir := range m.Ancestors(start) {
			if slices.Contains(seen, dir) {
				break
			}
			seen = append(seen, dir)
			reader := fileReader{Scan: s, file: path.Join(dir, ProjectFile), projectDir: dir}
			// Trust is recorded for the nearest file of one project, so only that file can widen what is allowed.
			hasWidened := permissions.Project.Allow != nil || permissions.Project.HasSettings()
			mayWiden := slices.Contains(s.Project.Dirs, dir) && !hasWidened
			permissions.Project = permissions.Project.WithProject(reader.readRulesOnly(), mayWiden)
		}
	}
	if len(s.Found.Problems) > 0 {
		permissions.Problem = scan.ErrorOf(s.Found.Problems[0]).Error()
	}
	return permissions
}

// readRulesOnly loads the file and returns its rules. It reports only the mistakes that could cost a rule.
func (r fileReader) readRulesOnly() rule.Set {
	file := load(r.Scan, r.file)
	if file == nil {
		return rule.Set{}
	}
	if file.Document == nil {
		r.AddProblem(file.Problem)
		return rule.Set{}
	}
	ruleKeys := []string{"permissions", "deny", "ask"}
	for _, member := range file.Root().Members() {
		if member.Key != "permissions" && words.Nearest(member.Key, ruleKeys) != nil {
			r.reportError(member.Line, "unknown key %q; rules go under [permissions]", member.Key)
		}
	}
	r.checkRepeats(file, ruleKeys...)
	return r.rules(file.Root())
}

func (r fileReader) rules(root *doc.Node) rule.Set {
	for _, member := range root.Members() {
		if member.Key != "permissions" {
			r.checkMisplacedRules(member.Key, member.Value)
		}
	}
	table := r.table(root, "permissions")
	r.checkKeys(table, "deny", "ask", "allow", "taint", "guard", "confirm_defaults")
	return rule.Set{
		Deny:  r.ruleList(table.Get("deny")),
		Ask:   r.ruleList(table.Get("ask")),
		Allow: r.ruleList(table.Get("allow")),
		Taint: r.setting(table, "taint"),
		Guard: r.setting(table, "guard"),

		ConfirmDefaults: r.isSwitchedOn(table, "confirm_defaults"),
	}
}

// checkMisplacedRules reports each list of deny or ask rules under a table other than [permissions].
func (r fileReader) checkMisplacedRules(table string, value *doc.Node) {
	for _, item := range value.Items() {
		r.checkMisplacedRules(table, item)
	}
	for _, member := range value.Members() {
		if holdsRestrictions(member.Key, member.Value) {
			r.reportError(member.Line, "%q is under [%s], where rules have no effect; move it under [permissions]",
				member.Key, table)
		}
		r.checkMisplacedRules(table+"."+member.Key, member.Value)
	}
}

// holdsRestrictions reports whether the value of a key was meant as deny or ask rules.
// Under those two keys, the rules may be in any spelling, such as Bash(git push) or "git push*".
func holdsRestrictions(key string, value *doc.Node) bool {
	switch key {
	case "allow", "command":
		return false
	case "deny", "ask":
		return value.Kind() == doc.List && len(value.Strings()) > 0 || strings.ContainsAny(value.Text(), "(*")
	}
	return slices.ContainsFunc(value.Items(), func(item *doc.Node) bool {
		_, err := rule.Parse(item.Text())
		return err == nil
	})
}

func (r fileReader) ruleList(list *doc.Node) []rule.Rule {
	var rules []rule.Rule
	for _, item := range itemsOf(list) {
		parsed, err := rule.Parse(item.Text())
		if err != nil {
			r.reportError(item.Line(), "%s", err)
			continue
		}
		parsed.File = r.file
		parsed.Line = item.Line()
		parsed.Root = r.projectDir
		rules = append(rules, parsed)
	}
	return rules
}

// setting returns the setting of one of the gate's checks, or "" if it is missing or not valid.
func (r fileReader) setting(table *doc.Node, key string) rule.Setting {
	value := table.Get(key)
	if value == nil {
		return ""
	}
	setting := rule.Setting(value.Text())
	if !slices.Contains([]rule.Setting{rule.SetToAsk, rule.SetToDeny, rule.SetOff}, setting) {
		r.reportError(value.Line(), `%s is "ask", "deny" or "off"`, key)
		return ""
	}
	return setting
}

func (r fileReader) isSwitchedOn(table *doc.Node, key string) bool {
	value := table.Get(key)
	if value != nil && value.Kind() != doc.Bool {
		r.reportError(value.Line(), "%s is true or false, with no quotes", key)
	}
	return value.IsTrue()
}
