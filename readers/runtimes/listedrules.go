package runtimes

import (
	"errors"
	"path"
	"strings"

	"ambit/core/permission"
	"ambit/core/permission/language"
	"ambit/core/proposal"
	"ambit/core/rule"
	"ambit/readers/doc"
	"ambit/readers/engine"
)

// This file has what the runtimes share that keep lists of rules like "Tool(pattern)".

// splitToolRule splits "Tool(pattern)". A bare name has no pattern. isWellFormed is false if a bracket is missing.
func splitToolRule(text string) (tool, pattern string, hasPattern, isWellFormed bool) {
	tool, rest, hasPattern := strings.Cut(strings.TrimSpace(text), "(")
	pattern, isClosed := strings.CutSuffix(rest, ")")
	return tool, pattern, hasPattern, !hasPattern || isClosed && pattern != ""
}

// serverToolPattern turns "mcp__server__tool" into "server/tool", and a name with no tool into one for all.
func serverToolPattern(name string) string {
	server, tool, hasTool := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	if !hasTool {
		tool = "*"
	}
	return server + "/" + tool
}

// serverToolName is the reverse of serverToolPattern, for one of Ambit's patterns.
func serverToolName(pattern string) string {
	server, tool := permission.ServerAndTool(pattern)
	inName := func(text string) string {
		parts := strings.Split(text, "*")
		for i, part := range parts {
			parts[i] = language.InToolName(part)
		}
		return strings.Join(parts, "*")
	}
	return "mcp__" + inName(server) + "__" + inName(tool)
}

// wholeToolPattern is Ambit's pattern for every call of a kind.
func wholeToolPattern(kind rule.Kind) string {
	if kind == rule.Read || kind == rule.Edit {
		return "/**"
	}
	return "*"
}

// removalOf returns the edit that takes an item out of the list under a key.
func removalOf(src *engine.Source, item *doc.Node, key ...string) permission.Edit {
	return permission.Edit{
		File:    src.Path,
		Key:     key,
		IsList:  true,
		Removes: proposal.Digest([]byte(strings.TrimSpace(item.Text()))),
	}
}

// listAddition is the translation that adds one text to the list under a key.
func listAddition(text, file string, key ...string) permission.Translation {
	edit := permission.Edit{File: file, Key: key, IsList: true, Value: language.QuoteJSON(text)}
	return permission.Translation{Text: text, Edits: []permission.Edit{edit}}
}

// fileFor returns the file that a wish goes into: the one that it names, else the project's or the user's.
func fileFor(p engine.Permissions, wish permission.Wish, userFile, projectFile string) string {
	switch {
	case wish.File != "":
		return wish.File
	case wish.Rule.Root != "":
		return path.Join(wish.Rule.Root, projectFile)
	}
	return p.Absolute(userFile)
}

// errOnlyPrefixes is the error of a language in which a rule for a command always covers further arguments.
var errOnlyPrefixes = errors.New("its rules match the start of a command, so this one would cover more")

// anchoredPath returns one of Ambit's patterns for files with "//" for the root of the disk, as some runtimes write it.
func anchoredPath(wish permission.Wish) string {
	pattern := wish.PathPattern()
	switch {
	case strings.HasPrefix(pattern, "/"):
		return "/" + pattern
	case strings.HasPrefix(pattern, "~/"):
		return pattern
	}
	return "./" + pattern
}

// folderSettings returns the folders that a list names, made absolute.
func folderSettings(p engine.Permissions, list *doc.Node) []string {
	var folders []string
	for _, folder := range list.Strings() {
		folders = append(folders, p.Start().Absolute(p.Slashed(folder)))
	}
	return folders
}
