package shell

import (
	"slices"
	"strings"
)

// defaultPlaceholder is where find, xargs and parallel put each item in a command.
const defaultPlaceholder = "{}"

// followBatchRunner follows the programs that run a command for each of many
// items, or that run it later or in another terminal.
func (w *walker) followBatchRunner(command *Command, stdin string) (string, bool) {
	args := command.Argv[1:]
	switch command.Name() {
	case "find":
		return w.runFind(command), true
	case "xargs":
		command.PassThrough = true
		return w.runXargs(args, stdin), true
	case "parallel":
		w.runParallel(args, stdin)
		return unknownFrom(stdin), true
	case "tmux", "screen", "at", "batch":
		w.runDetached(args, stdin)
		return Unknown, true
	}
	return "", false
}

func (w *walker) runXargs(args []string, stdin string) string {
	const valueOptions = "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file"
	options := parseLeadingOptions(args, valueOptions)
	template := options.Operands
	if len(template) == 0 {
		return stdin // With no command, xargs echoes its input.
	}

	placeholder := defaultPlaceholder
	items := strings.Fields(stdin)
	placeholders := options.Values("-I -J --replace")
	if len(placeholders) > 0 && placeholders[0] != "" {
		placeholder = placeholders[0]
		items = splitLines(stdin)
	}
	if stdin == "" || options.Has("-a --arg-file") {
		items = []string{Unknown}
	}

	if !anyContains(template, placeholder) {
		return w.runCommand(slices.Concat(template, items), "")
	}
	for _, item := range items {
		w.runCommand(insertItem(template, placeholder, item), "")
	}
	return unknownFrom(stdin)
}

func (w *walker) runParallel(args []string, stdin string) {
	template := parseLeadingOptions(args, "-j --jobs -n").Operands
	items := splitLines(stdin)
	separator := slices.Index(template, ":::")
	if separator >= 0 {
		items = template[separator+1:]
		template = template[:separator]
	}
	for _, item := range items {
		argv := insertItem(template, defaultPlaceholder, item)
		w.runInNewShell(strings.Join(argv, " "), nil, "")
	}
}

// runDetached walks what tmux, screen, at or batch would run. They take commands
// in many ways, so standard input and each argument count as a script if they hold a space.
func (w *walker) runDetached(args []string, stdin string) {
	subcommand := ParseOptions(args, "").Operand(0)
	switch subcommand {
	case "display", "display-message", "rename-window", "set", "set-option":
		return // These tmux subcommands take plain text.
	}
	for _, text := range slices.Concat(args, []string{stdin}) {
		if strings.Contains(text, " ") {
			w.runInNewShell(text, nil, "")
		}
	}
}

// insertItem puts item in place of each placeholder, or at the end if template has none.
func insertItem(template []string, placeholder, item string) []string {
	argv := replacePlaceholder(template, placeholder, item)
	if slices.Equal(argv, template) && item != placeholder {
		return append(argv, item)
	}
	return argv
}

func replacePlaceholder(template []string, placeholder, item string) []string {
	argv := make([]string, len(template))
	for i, word := range template {
		argv[i] = limitLength(strings.ReplaceAll(word, placeholder, item))
	}
	return argv
}

func splitLines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// anyContains reports whether one of texts contains part.
func anyContains(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}
