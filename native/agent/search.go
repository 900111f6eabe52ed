package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ambit/core/authority"
	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/native/control"
	"ambit/native/llm"
)

// This file has the tools that find files by their content and by their names.

const maxMatches = 200

type searchArguments struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Glob    string `json:"glob"`
}

func (a *Agent) searchTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"pattern":{"type":"string"},"path":{"type":"string"},"glob":{"type":"string"}},` +
		`"required":["pattern"]}`
	definition := llm.Tool{
		Name: "search",
		Description: "Find the single lines that match a regular expression (RE2; (?i) ignores case), in the files " +
			"under path that git does not ignore. glob, such as *.go, narrows the files.",
		Schema: json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/read_file", a.searchStep)
}

func (a *Agent) searchStep(arguments searchArguments) (step, error) {
	if arguments.Pattern == "" {
		return step{}, errors.New("it has no pattern")
	}
	pattern, err := regexp.Compile("(?m)" + arguments.Pattern)
	if err != nil {
		return step{}, err
	}
	description := strings.TrimSpace("search " + arguments.Pattern + " " + arguments.Glob)
	return a.walkStep(description, arguments.Path, cmp.Or(arguments.Glob, "*"), func(file string) ([]string, error) {
		return a.matchingLines(file, pattern)
	})
}

// matchingLines searches a file as the model may see it. A search of the real text would let it guess at a secret.
func (a *Agent) matchingLines(file string, pattern *regexp.Regexp) ([]string, error) {
	const maxLineLength = 300
	_, text, err := readText(file)
	if errors.Is(err, errNotText) {
		return nil, nil
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if err != nil || !pattern.MatchString(text) {
		return nil, err
	}
	var matches []string
	for i, line := range strings.Split(a.Plane.Mask(text), "\n") {
		if pattern.MatchString(line) {
			shortened := words.Shorten(line, maxLineLength)
			matches = append(matches, fmt.Sprintf("%s:%d:%s", a.displayPath(file), i+1, shortened))
		}
	}
	return matches, nil
}

func (a *Agent) globTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"pattern":{"type":"string"},"path":{"type":"string"}},` +
		`"required":["pattern"]}`
	definition := llm.Tool{
		Name:        "glob",
		Description: "List the files under path that match a pattern, such as *.md or src/**/*.ts.",
		Schema:      json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "file-editing/read_file", func(arguments searchArguments) (step, error) {
		listFile := func(file string) ([]string, error) { return []string{a.displayPath(file)}, nil }
		return a.walkStep("glob "+arguments.Pattern, arguments.Path, arguments.Pattern, listFile)
	})
}

// findInFile returns the lines of a step's output that one file gives.
type findInFile func(file string) ([]string, error)

// walkStep returns a step that calls find for each file under start that matches a glob.
func (a *Agent) walkStep(description, start, glob string, find findInFile) (step, error) {
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return step{}, fmt.Errorf("%q is not a pattern for files", glob)
	}
	if start != "" && start != "." {
		description += " in " + start
	}
	access := authority.File{Path: cmp.Or(start, "."), Effect: shell.Reads}
	return a.fileStep(description, access, func(ctx context.Context, root string) (string, error) {
		return a.walk(ctx, root, strings.TrimPrefix(glob, "./"), find)
	})
}

func (a *Agent) walk(ctx context.Context, root, glob string, find findInFile) (string, error) {
	var lines []string
	unreadable := 0
	leftOut, err := a.Plane.WalkReadable(ctx, control.Walk{
		Start:    root,
		IsWanted: func(file string) bool { return matchesGlob(glob, root, file) },
		Visit: func(file string) bool {
			found, err := find(file)
			if err != nil {
				unreadable++
			}
			lines = append(lines, found...)
			return len(lines) <= maxMatches
		},
	})
	switch {
	case len(lines) == 0:
		lines = []string{"[Nothing matches.]"}
	case len(lines) > maxMatches:
		lines = append(lines[:maxMatches], "[There are more; narrow the search.]")
	}
	if skipped := leftOut + unreadable; skipped > 0 {
		lines = append(lines, "[Left out: "+words.Count(skipped, "file")+" that you may not or cannot read.]")
	}
	return strings.Join(lines, "\n"), err
}

// matchesGlob takes a pattern with no slash to be about a file's name, in any folder.
func matchesGlob(glob, root, file string) bool {
	switch {
	case !strings.Contains(glob, "/"):
		return doublestar.MatchUnvalidated(glob, path.Base(file))
	case words.IsAbsolutePath(glob):
		return doublestar.MatchUnvalidated(glob, file)
	}
	return doublestar.MatchUnvalidated(glob, filetree.Relative(root, file))
}

// displayPath returns a file's path from the working directory, if it is under that.
func (a *Agent) displayPath(file string) string {
	return strings.TrimPrefix(file, a.Plane.Bounds.Dir+"/")
}
