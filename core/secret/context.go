package secret

import (
	"path"
	"strings"

	"ambit/core/words"
)

// commandContext is a command, with what its words say about each other.
type commandContext struct {
	words []shellWord
	// programIndex is the first word that is not an assignment.
	programIndex int
	// hasUser is set if an option gives a user's name, which makes "-p" likely to give a password.
	hasUser bool
}

func contextOf(command []shellWord) commandContext {
	context := commandContext{words: command}
	for i, word := range command {
		if i == context.programIndex && strings.Contains(word.text[:word.unquotedLength], "=") {
			context.programIndex++
		}
		if words.InList("-u --user --username", word.text) {
			context.hasUser = true
		}
	}
	return context
}

// wordAt returns the text of a word, or "" for an index outside the command.
func (c commandContext) wordAt(index int) string {
	if index < 0 || index >= len(c.words) {
		return ""
	}
	return c.words[index].text
}

// isProgram reports whether a word is what the command runs, or what a launcher such as npx runs.
func (c commandContext) isProgram(index int) bool {
	followsLauncher := words.InList("uvx -y --yes -m --from --package --", c.wordAt(index-1))
	return index == c.programIndex || followsLauncher || c.followsWrapper(index) || c.isNpmPackage(index)
}

// followsWrapper reports whether only options, assignments and numbers lie between a word and a program such as env.
func (c commandContext) followsWrapper(index int) bool {
	const wrappers = "env exec command sudo doas nohup setsid timeout time nice stdbuf xargs cross-env"
	before := index - 1
	for isWrapperArgument(c.wordAt(before)) {
		before--
	}
	return words.InList(wrappers, path.Base(c.wordAt(before)))
}

func isWrapperArgument(word string) bool {
	isDuration := hasDigit(word) && strings.Trim(word, "0123456789.smhd") == ""
	return strings.HasPrefix(word, "-") || strings.Contains(word, "=") || isDuration
}

// isNpmPackage reports whether only options lie between a word and a launcher of npm packages.
// Those launchers pass over an option that they do not know, so "npx --token WORD" may run WORD.
func (c commandContext) isNpmPackage(index int) bool {
	if strings.HasPrefix(c.wordAt(index), "-") {
		return false
	}
	before := index - 1
	for strings.HasPrefix(c.wordAt(before), "-") {
		before--
	}
	return words.InList("npx bunx pnpx dlx", c.wordAt(before))
}

// isOneAssignment reports whether all that follows "=" in a word is the value. In
// sh -c "KEY=abc ./run" it is not, and in KEY="a b" ./run and docker run -e "KEY=a b" it is.
func (c commandContext) isOneAssignment(index, equals int) bool {
	word := c.words[index]
	if equals < word.unquotedLength || strings.HasPrefix(word.text, "-") || !hasSeveralWords(word.text) {
		return true
	}
	return words.InList("env export -e --env --build-arg", c.wordAt(index-1)) && c.takesAssignmentAt(index)
}

// takesAssignmentAt reports whether a word belongs to a program that takes "NAME=value" as one argument.
// In "docker exec box node -e WORD", it belongs to node, and is code.
func (c commandContext) takesAssignmentAt(index int) bool {
	for before := index - 1; before >= 0; before-- {
		switch path.Base(c.wordAt(before)) {
		case "env", "export", "docker", "podman":
			return true
		case "sh", "bash", "zsh", "node", "bun", "perl", "ruby", "lua", "php":
			return false
		}
	}
	return false
}

// IsStrayValue reports whether word is the value of the variable before it, with a space typed for the "=", as in
// "docker run -e TOKEN abc123 team/image". It is not if it could well be the image. next is the word after it.
func IsStrayValue(variable, word, next string) bool {
	name, hasEquals := strings.CutSuffix(variable, "=")
	if !isName(name) || !IsSecretName(name) || strings.HasPrefix(word, "-") || holdsNoSecret(word) {
		return false
	}
	// An image's name has no capitals, but its tag may.
	repository, _, _ := strings.Cut(word, ":")
	if repository != strings.ToLower(repository) || HasKeyFormat(word) {
		return true
	}
	if next == "" || strings.ContainsAny(word, "/:") || strings.Contains(word, "mcp") {
		return false
	}
	isMixed := hasDigit(word) && !isJoinedNames(word)
	nextIsDockerOption := words.InList("-e --env -i --rm", next)
	return isLowerCaseKey(word) || looksLikeImage(next) || isMixed && (hasEquals || nextIsDockerOption)
}

// isLowerCaseKey tells a key from an image such as "builder2" or "s3-tools" by digits in several places of one word.
func isLowerCaseKey(word string) bool {
	return isUUID(word) || isOpaque(word) && digitRuns(word) > 1 && !strings.Contains(word, "-")
}

// looksLikeImage reports whether word is like "team/image" or "notes-mcp", and is no program inside an image.
func looksLikeImage(word string) bool {
	owner, _, hasSlash := strings.Cut(word, "/")
	isPath := owner == "" || strings.HasPrefix(owner, ".") || words.InList("bin scripts src dist build app", owner)
	if isPath || isScriptName(word) || strings.HasPrefix(word, "-") {
		return false
	}
	return hasSlash || strings.HasSuffix(word, "-mcp")
}
