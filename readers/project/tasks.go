package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// taskTable is a table of a file whose keys are the names of tasks.
type taskTable struct {
	// files has the names that the file may have, with spaces between them.
	files  string
	syntax doc.Syntax
	key    []string
}

func taskTablesOf(runner string) []taskTable {
	switch runner {
	case "npm", "pnpm", "yarn", "bun", "turbo", "nr":
		return []taskTable{{"package.json", doc.JSON, []string{"scripts"}}}
	case "deno":
		return []taskTable{{"deno.json deno.jsonc", doc.JSON, []string{"tasks"}}}
	case "composer":
		return []taskTable{{"composer.json", doc.JSON, []string{"scripts"}}}
	case "mise":
		const files = "mise.toml .mise.toml mise.local.toml .config/mise.toml .mise/config.toml"
		return []taskTable{{files, doc.TOML, []string{"tasks"}}}
	case "task":
		return []taskTable{{"Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml", doc.YAML, []string{"tasks"}}}
	case "poe":
		return []taskTable{{"pyproject.toml", doc.TOML, []string{"tool", "poe", "tasks"}}}
	case "pdm":
		return []taskTable{{"pyproject.toml", doc.TOML, []string{"tool", "pdm", "scripts"}}}
	case "pixi":
		return []taskTable{{"pixi.toml", doc.TOML, []string{"tasks"}}}
	case "cargo":
		return []taskTable{{".cargo/config.toml", doc.TOML, []string{"alias"}}}
	}
	return nil
}

// ruleFilesOf returns the names that a runner's Makefile or justfile may have, with spaces between them.
func ruleFilesOf(runner string) string {
	switch runner {
	case "make", "gmake":
		return "Makefile makefile GNUmakefile"
	case "just":
		return "justfile Justfile .justfile"
	}
	return ""
}

// Tasks returns the tasks that the project of the working directory defines for a runner such as npm or make.
// A file that cannot be read defines none.
func Tasks(m host.Machine, runner string) []string {
	tables := taskTablesOf(runner)
	ruleFiles := ruleFilesOf(runner)
	if tables == nil && ruleFiles == "" {
		return nil
	}
	r := newReader(scan.New(m))
	var tasks []string
	for _, dir := range r.Project.Dirs {
		for _, table := range tables {
			for name := range strings.FieldsSeq(table.files) {
				for _, member := range r.load(path.Join(dir, name), table.syntax).Get(table.key...).Members() {
					tasks = append(tasks, member.Key)
				}
			}
		}
		if ruleFiles != "" {
			tasks = append(tasks, r.rulesIn(dir, ruleFiles)...)
		}
		if runner == "mise" {
			for folder := range strings.FieldsSeq("mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks") {
				tasks = append(tasks, r.scriptTasks(path.Join(dir, folder))...)
			}
		}
	}
	return tasks
}

// rulesIn returns the targets of a Makefile or the recipes of a justfile.
func (r *reader) rulesIn(dir, names string) []string {
	// A recipe's parameters may have default values, which are left out before it is read as a rule.
	defaultValue := regexp.MustCompile(`=(?:"[^"]*"|'[^']*')`)
	rulePattern := regexp.MustCompile(makeRule)
	var targets []string
	for name := range strings.FieldsSeq(names) {
		for _, line := range r.lines(path.Join(dir, name)) {
			if rule := rulePattern.FindStringSubmatch(defaultValue.ReplaceAllString(line, "")); rule != nil {
				targets = append(targets, strings.Fields(strings.TrimPrefix(rule[1], "@"))...)
			}
		}
	}
	return targets
}

// scriptTasks returns the tasks that mise makes of the scripts in a folder: "test:ci" for test/ci.sh.
func (r *reader) scriptTasks(folder string) []string {
	var tasks []string
	for _, script := range slices.Concat(r.Glob(folder+"/*"), r.Glob(folder+"/*/*")) {
		name := strings.TrimSuffix(strings.TrimPrefix(script, folder+"/"), path.Ext(script))
		tasks = append(tasks, strings.ReplaceAll(name, "/", ":"))
	}
	return tasks
}
