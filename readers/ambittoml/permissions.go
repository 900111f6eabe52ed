package ambittoml

import (
	"path"
	"slices"

	"ambit/core/rule"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// Permissions are the rules that hold in some folders.
type Permissions struct {
	User, Project rule.Set
	// Trouble names a file whose rules could not all be read.
	Trouble string
}

// ReadPermissions reads nothing but rules. It takes those of every folder above
// dirs, so that an agent does not leave them behind by changing its own.
func ReadPermissions(m host.Machine, dirs ...string) Permissions {
	s := scan.New(m)
	var permissions Permissions
	if hasUsersFile(&m) {
		permissions.User = readRulesOnly(s, UsersFile(&m), "")
	}
	var seen []string
	for _, start := range dirs {
		for _, dir := range m.Ancestors(start) {
			if slices.Contains(seen, dir) {
				break
			}
			seen = append(seen, dir)
			// Trust is recorded for the nearest file of one project, so only that file can widen.
			hasWidened := permissions.Project.Allow != nil || permissions.Project.Taint != ""
			mayWiden := slices.Contains(s.Project.Dirs, dir) && !hasWidened
			permissions.Project = permissions.Project.With(readRulesOnly(s, path.Join(dir, ProjectFile), dir), mayWiden)
		}
	}
	if problems := s.Found.Problems; len(problems) > 0 {
		permissions.Trouble = scan.ErrorOf(problems[0]).Error()
	}
	return permissions
}

// readRulesOnly reports only the mistakes that could cost a rule. project is empty for the user's file.
func readRulesOnly(s *scan.Scan, name, project string) rule.Set {
	file := s.Load(name)
	if file == nil {
		return rule.Set{}
	}
	if file.Document == nil {
		s.AddProblem(file.Problem)
		return rule.Set{}
	}
	ruleKeys := []string{"permissions", "deny", "ask"}
	for _, member := range file.Root().Members() {
		if member.Key != "permissions" && words.Nearest(member.Key, ruleKeys) != nil {
			s.Report(setup.Error, name, member.Line, "unknown key %q; rules go under [permissions]", member.Key)
		}
	}
	reader := fileReader{Scan: s, file: name, cloned: project != ""}
	reader.checkRepeats(file, ruleKeys...)
	return reader.rules(file.Root(), project)
}

func (o fileReader) rules(root *doc.Node, project string) (set rule.Set) {
	o.table(root, "permissions")
	table := root.Get("permissions")
	o.checkKeys(table, "deny", "ask", "allow", "taint")
	for key, list := range map[string]*[]rule.Rule{"deny": &set.Deny, "ask": &set.Ask, "allow": &set.Allow} {
		items := table.Get(key).Items()
		if lone := table.Get(key); lone != nil && lone.Kind() != doc.List {
			items = []*doc.Node{lone}
		}
		for _, item := range items {
			r, err := rule.Parse(item.Text())
			if r.File, r.Line, r.Root = o.file, item.Line(), project; err != nil {
				o.Report(setup.Error, o.file, item.Line(), "%s", err)
			} else {
				*list = append(*list, r)
			}
		}
	}
	taint := table.Get("taint")
	if set.Taint = rule.Taint(taint.Text()); taint != nil && !slices.Contains([]rule.Taint{rule.TaintAsk, rule.TaintDeny, rule.TaintOff}, set.Taint) {
		o.Report(setup.Error, o.file, taint.Line(), `taint is "ask", "deny" or "off"`)
		set.Taint = ""
	}
	return set
}
