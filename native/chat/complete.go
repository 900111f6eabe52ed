package chat

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ambit/core/filetree"
	"ambit/core/words"
	"ambit/native/gate"
	"ambit/native/tui"
)

// completer completes the commands after "/" and the files after "@".
type completer struct {
	commands []tui.Completion
	files    func() []string
}

func (c completer) complete(word string, isFirst bool) []tui.Completion {
	if part, isMention := strings.CutPrefix(word, "@"); isMention {
		return c.completeFile(strings.ToLower(strings.TrimPrefix(part, `"`)))
	}
	if !isFirst || !strings.HasPrefix(word, "/") {
		return nil
	}
	var found []tui.Completion
	for _, command := range c.commands {
		switch {
		case command.Text == word:
			found = slices.Insert(found, 0, command)
		case strings.HasPrefix(command.Text, word):
			found = append(found, command)
		}
	}
	return found
}

// completeFile offers the files whose paths have part in them, those that start with it first.
func (c completer) completeFile(part string) []tui.Completion {
	const maxOffered = 50
	rank := func(file string) int {
		switch file = strings.ToLower(file); {
		case file == part:
			return 0
		case strings.HasPrefix(file, part), strings.HasPrefix(path.Base(file), part):
			return 1
		}
		return 2
	}
	var matching []string
	for _, file := range c.files() {
		if strings.Contains(strings.ToLower(file), part) {
			matching = append(matching, file)
		}
	}
	slices.SortStableFunc(matching, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	var found []tui.Completion
	for _, file := range matching[:min(len(matching), maxOffered)] {
		if strings.Contains(file, " ") {
			file = `"` + file + `"`
		}
		found = append(found, tui.Completion{Text: "@" + file})
	}
	return found
}

// listFilesAnew forgets the project's files, which are listed again at the next "@".
func (s *session) listFilesAnew() {
	machine := s.machine
	dir := s.agent.Plane.Bounds.Dir
	s.projectFiles = sync.OnceValue(func() []string { return listFiles(gate.NewDisk(&machine), dir) })
}

// listFiles returns the paths from dir of the files under it that git does not ignore, the shallowest first.
func listFiles(disk filetree.Disk, dir string) []string {
	var files []string
	search := filetree.Search{Disk: disk, Root: dir, Ignored: filetree.NewIgnored(disk, dir)}
	// In a huge project the walk ends early, and a deeper file can still be typed out.
	search.Walk(dir, func(file string, kind filetree.Kind) filetree.Step {
		if path.Base(file) == ".git" || words.Printable(file) != file {
			return filetree.Skip
		}
		if kind == filetree.File {
			files = append(files, filetree.Relative(dir, file))
		}
		return filetree.Continue
	})
	return files
}
