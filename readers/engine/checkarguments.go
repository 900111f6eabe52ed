package engine

import (
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
)

// checkArguments finds the arguments with which a well-known launcher cannot start a server.
func (r *Reading) checkArguments(server *Server) {
	commandWords := commandWordsOf(FieldsOf(server.Entry))
	if server.Launch.Transport != setup.Stdio || len(commandWords) < 2 {
		return
	}
	program := programName(commandWords[0].Text())
	first := commandWords[1]
	flag, _, hasSpace := strings.Cut(first.Text(), " ")
	switch {
	case words.InList("npx uvx bunx", program) && hasSpace && isFlag(flag):
		r.WarnOf(setup.ArgumentsWrong, server, first,
			"the first argument of %q has a flag and another word in one text; make each word an argument of its own",
			server.Name)
	case words.InList("docker podman", program) && first.Text() == "run" && !keepsStdinOpen(commandWords):
		r.WarnOf(setup.ArgumentsWrong, server, first,
			`%q has "%s run" without "-i", so the server gets no input; add "-i" after "run"`, server.Name, program)
	}
}

// keepsStdinOpen reports whether any word of "docker run" may connect the container's input.
func keepsStdinOpen(commandWords []*doc.Node) bool {
	return slices.ContainsFunc(commandWords, func(node *doc.Node) bool {
		word := node.Text()
		isShortFlags := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		isVariable := strings.HasPrefix(word, "$") || strings.HasPrefix(word, "{")
		return isShortFlags && strings.Contains(word, "i") || strings.HasPrefix(word, "--interactive") || isVariable
	})
}
