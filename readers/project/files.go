package project

import (
	"iter"
	"path"
	"regexp"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// readFolder collects the clues in one folder of the project.
func (r *reader) readFolder(dir string) {
	r.readManifests(dir)
	r.readSchemas(dir)
	r.readWorkflows(dir)
	r.readComposeFiles(dir)
	r.readVariableNames(dir)
}

// load parses a JSON or TOML file. It returns nil for one that is absent, and warns of one that is broken.
func (r *reader) load(file string, syntax doc.Syntax) *doc.Node {
	data, err := r.ReadFile(file)
	if err != nil {
		r.warnUnreadable(file, err)
		return nil
	}
	document, parseErr := r.Parser(data, syntax)
	if parseErr != nil {
		r.warnUnreadable(file, parseErr)
		return nil
	}
	return document.Root
}

// warnUnreadable only warns, because what an agent has does not depend on the file.
func (r *reader) warnUnreadable(file string, err error) {
	if info, statErr := r.Stat(file); host.IsAbsent(err) || statErr == nil && info.IsDir() {
		return
	}
	problem := scan.Unreadable(file, err).Problem
	problem.Severity = setup.Warning
	problem.Unread = false
	problem.Cost = "Ambit's advice may miss a service that the project uses."
	problem.Message += "; until that is fixed, Ambit cannot tell what this file says of the project"
	r.AddProblem(problem)
}

// lines yields the lines of a file's start with their numbers. It leaves out those that are only a comment.
func (r *reader) lines(file string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		data, err := r.ReadHead(file, maxTextSize)
		if err != nil {
			r.warnUnreadable(file, err)
		}
		number := 0
		// Text that was copied from a web page has no-break spaces.
		decoded := strings.ReplaceAll(string(doc.Decode(data)), "\u00a0", " ")
		for line := range strings.Lines(decoded) {
			number++
			text := strings.TrimSpace(line)
			isComment := strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
			if !isComment && !yield(number, strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// eachMatch calls visit with the first group of each match of expression, in the files that pattern names.
func (r *reader) eachMatch(dir, pattern, expression string, visit func(clue)) {
	files := r.find(dir, pattern)
	if len(files) == 0 {
		return
	}
	compiled := regexp.MustCompile(expression)
	for _, file := range files {
		for number, line := range r.lines(file) {
			for _, match := range compiled.FindAllStringSubmatch(line, -1) {
				visit(clue{name: match[1], file: file, line: number})
			}
		}
	}
}

// addMatches adds a clue for each match of expression, in the files that each of patterns names.
func (r *reader) addMatches(sign catalog.Sign, dir, patterns, expression string) {
	for pattern := range strings.FieldsSeq(patterns) {
		r.eachMatch(dir, pattern, expression, func(found clue) { r.addClue(sign, found.name, found.file, found.line) })
	}
}

// readSchemas finds the database that an ORM is set up for.
func (r *reader) readSchemas(dir string) {
	const prismaFiles = "prisma/*.prisma prisma/schema/*.prisma schema.prisma"
	r.addMatches(catalog.DatabaseSign, dir, prismaFiles, `^\s*provider\s*=\s*"(\w+)"`)
	r.addMatches(catalog.DatabaseSign, dir, "drizzle.config.* knexfile.*", `\b(?:dialect|client)"?\s*:\s*["'](\w+)`)
	r.addMatches(catalog.DatabaseSign, dir, "config/database.yml", `^\s*adapter:\s*["']?(\w+)`)
	r.addMatches(catalog.DatabaseSign, dir, "alembic.ini", `^sqlalchemy\.url\s*=\s*([a-z]+)`)
	r.eachMatch(dir, "manage.py", `DJANGO_SETTINGS_MODULE["'],\s*["'](\w[\w.]*)`, func(module clue) {
		settings := strings.ReplaceAll(module.name, ".", "/")
		files := settings + ".py " + settings + "/*.py"
		r.addMatches(catalog.DatabaseSign, dir, files, `\.db\.backends\.(\w+)`)
	})
}

// readWorkflows finds the actions and the programs that CI runs. It reads by the line, since workflows can be many.
func (r *reader) readWorkflows(dir string) {
	for _, pattern := range []string{".github/workflows/*.yml", ".github/workflows/*.yaml", ".gitlab-ci.yml"} {
		for _, file := range r.find(dir, pattern) {
			r.readWorkflow(file)
		}
	}
}

func (r *reader) readWorkflow(file string) {
	// A line with no key continues the value of the last key, which may be a script or may be prose.
	isInScript := false
	for number, line := range r.lines(file) {
		text := strings.TrimLeft(line, " \t-")
		key, value, hasKey := strings.Cut(text+" ", ": ")
		if hasKey && !strings.Contains(key, " ") {
			isInScript = words.InList("run script before_script after_script", key)
			text = strings.Trim(value, ` "'`)
		}
		switch {
		case key == "uses":
			action, _, _ := strings.Cut(text, "@")
			r.addClue(catalog.ActionSign, action, file, number)
		case isInScript:
			r.addCommands(text, file, number)
		}
	}
}

// addCommands adds the program of each command in a script.
func (r *reader) addCommands(script, file string, line int) {
	for command := range strings.SplitSeq(script, "&&") {
		for word := range strings.FieldsSeq(command) {
			isLauncher := word == "npx" || word == "bunx" || word == "pnpm" || word == "yarn" || word == "dlx"
			if !isLauncher && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				program, _, _ := strings.Cut(word, "@")
				r.addClue(catalog.CommandSign, program, file, line)
				break
			}
		}
	}
}

func (r *reader) readComposeFiles(dir string) {
	for _, pattern := range []string{"compose*.y*ml", "docker-compose*.y*ml"} {
		r.eachMatch(dir, pattern, `\bimage:\s*["']?(?:\S*/)?([\w.-]+)`, func(image clue) {
			r.addClue(catalog.ImageSign, image.name, image.file, image.line)
		})
	}
}

// readVariableNames reads the names in the example of a .env file. It does not follow a link, which may lead to .env.
func (r *reader) readVariableNames(dir string) {
	for name := range strings.FieldsSeq(".env.example .env.sample .env.template .env.local.example") {
		if r.has(dir, name) && path.Base(r.RealPath(path.Join(dir, name))) == name {
			r.addMatches(catalog.VariableSign, dir, name, `^\s*(?:export\s+)?(\w+)\s*=`)
		}
	}
}

// readGitRemotes finds the host of each remote.
func (r *reader) readGitRemotes() {
	if !r.Project.InGit {
		return
	}
	file := path.Join(r.CommonGitDir(r.Project.Root()), "config")
	section := ""
	for number, line := range r.lines(file) {
		key, value, _ := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if strings.HasPrefix(key, "[") {
			section = key
		}
		if key == "url" && strings.HasPrefix(section, "[remote ") {
			r.addClue(catalog.HostSign, hostOfRemote(strings.Trim(value, ` "`)), file, number)
		}
	}
}

// hostOfRemote takes a URL, or an address such as "git@github.com:acme/shop".
func hostOfRemote(remote string) string {
	if _, afterScheme, hasScheme := strings.Cut(remote, "://"); hasScheme {
		remote = afterScheme
	}
	authority, _, _ := strings.Cut(remote, "/")
	hostAndPort := authority[strings.LastIndex(authority, "@")+1:]
	name, _, _ := strings.Cut(hostAndPort, ":")
	return name
}
