package suggest

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/shell"
	"ambit/core/words"
)

// stem is what the calls have in common that one rule might cover. It has no text where no rule is offered.
type stem struct {
	kind rule.Kind
	// text is a program with its subcommand, a server with its tool, a host or a folder.
	text string
	// project is set for a folder in a project.
	project string
}

// plainTools have no subcommands and print no file, so that a rule may let them have any arguments.
const plainTools = `pytest jest vitest mocha rspec phpunit tsc mypy pyright phpstan eslint prettier stylelint black
	isort flake8 pylint rubocop gofmt shellcheck mkdir touch ls wc tree which pwd`

// riskyToolWords, in the name of an MCP tool, show that it runs any code, or acts in the person's name for good.
const riskyToolWords = `exec execute run eval evaluate shell bash command terminal process script code sql query
	send pay payment charge transfer buy kill secret repl python javascript js`

// harmlessVerbs are the subcommands that may have any arguments.
const harmlessVerbs = `test tests check checks lint build compile fmt format typecheck vet clippy doc docs bench
	coverage e2e verify validate plan generate tidy status diff log logs show list ls view describe ps outdated why
	info search commit fetch`

// secretWords, in a command, show that it may hold a secret or print one.
const secretWords = `auth authtoken token login password passwd htpasswd pass passphrase secret secrets credential
	credentials key keys config env printenv openssl gpg vault`

func stemOfCommand(statement *shell.Statement) stem {
	argv, _ := plainWords(statement)
	if permission.IsInterpreter(argv) || isDestructive(statement.Argv()) || touchesSecrets(argv) {
		return stem{}
	}
	runner, command := permission.CutRunner(argv)
	length := 1
	subcommands := 1
	switch {
	case words.InList(plainTools, command[0]):
		subcommands = 0
	case words.InList("gh glab aws gcloud az", command[0]):
		subcommands = 2
	}
	for length <= subcommands && length < len(command) && isSubcommand(command[length]) {
		if words.InList("run run-script compose mod workspace container image volume pip tool", command[length]) {
			subcommands++
		}
		length++
	}
	return stem{kind: rule.Shell, text: strings.Join(argv[:len(runner)+length], " ")}
}

// plainWords returns the words at the start of a command that have no quotes, no wildcard and no secret.
func plainWords(statement *shell.Statement) (plain []string, isWhole bool) {
	const maxWords, maxWordLength = 12, 80
	for _, word := range statement.Words {
		isPlain := word.Text == word.Value && word.Constructs == 0 && !strings.ContainsAny(word.Text, "*?()\\")
		isPlain = isPlain && !mayBeSecret(word.Text)
		if !isPlain || len(plain) == maxWords || len(word.Text) > maxWordLength {
			break
		}
		plain = append(plain, word.Text)
	}
	return plain, len(plain) == len(statement.Words)
}

// mayBeSecret is for a long word of letters and digits that is no path.
func mayBeSecret(word string) bool {
	const longestPlainWord = 7
	isMixed := strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
	return isMixed && len(word) > longestPlainWord && !strings.Contains(word, "/") || secret.LooksLikeKey(word)
}

// touchesSecrets goes by the words of a command that are no paths.
func touchesSecrets(argv []string) bool {
	return slices.ContainsFunc(argv, func(word string) bool {
		return !strings.Contains(word, "/") && words.AnyInList(secretWords, words.SplitIdentifier(word))
	})
}

func isSubcommand(word string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return strings.IndexAny(word, letters) == 0 && strings.Trim(word, letters+"0123456789:_-") == ""
}

// isDestructive goes by a command's program, subcommands and options. A message or a file's name may hold any word.
func isDestructive(argv []string) bool {
	telling := slices.DeleteFunc(slices.Clone(argv[1:]), func(word string) bool {
		return !isSubcommand(word) && (!strings.HasPrefix(word, "-") || strings.Contains(word, " "))
	})
	return permission.IsDestructive(append([]string{argv[0]}, telling...))
}

// mayHaveAnyArguments reports whether a command that starts with some words is harmless whatever follows.
func mayHaveAnyArguments(start []string) bool {
	if len(start) == 0 || permission.LeadsToInterpreter(start) || len(permission.DestructiveEndings(start)) > 0 {
		return false
	}
	_, command := permission.CutRunner(start)
	if words.InList(plainTools, command[0]) {
		return true
	}
	subcommands := command[1:]
	if end := slices.IndexFunc(subcommands, func(word string) bool { return !isSubcommand(word) }); end >= 0 {
		subcommands = subcommands[:end]
	}
	return len(subcommands) > 0 && areHarmless(command[0], subcommands)
}

// areHarmless reports whether a program's subcommands have a harmless verb, or name one of the project's own scripts.
func areHarmless(program string, subcommands []string) bool {
	switch {
	case words.InList("make just task", program):
		return true
	case words.InList("npm pnpm yarn", program) && subcommands[0] == "run":
		return len(subcommands) > 1
	case program == "git":
		return subcommands[0] == "add" || words.InList(harmlessVerbs, subcommands[0])
	}
	// In "npm install test" the harmless word is only a name.
	return words.AnyInList(harmlessVerbs, subcommands) && !words.AnyInList("install i add run", subcommands)
}

// stemOfCall is for a call that is no command. A read has none, since any folder outside the project may hold keys.
func stemOfCall(folders permission.Folders, call permission.Call) stem {
	found := stem{kind: call.Kind}
	switch call.Kind {
	case rule.Server:
		hasRiskyWord := words.AnyInList(riskyToolWords, words.SplitIdentifier(call.Subject))
		if !hasRiskyWord && !permission.HasDestructiveWord(call.Subject) {
			found.text = call.Server + "/" + call.Subject
		}
	case rule.Fetch:
		found.text = permission.HostOf(call.Subject)
	case rule.Edit:
		found.text = topFolder(folders.Root, folders.Absolute(call.Subject))
		found.project = folders.Root
	}
	if strings.ContainsAny(found.text, "*?[{()") || found.project == folders.Home {
		return stem{}
	}
	return found
}

// topFolder returns the name of the folder right under base that holds a file. It
// returns "" if there is none, or if anything on the way is hidden, as settings and keys are.
func topFolder(base, file string) string {
	relative, isUnder := strings.CutPrefix(file, base+"/")
	folder, _, isInFolder := strings.Cut(relative, "/")
	if !isUnder || !isInFolder || strings.Contains("/"+relative, "/.") {
		return ""
	}
	return folder
}

// commonFolder returns the deepest folder that holds all of some files.
func commonFolder(files []string) string {
	folder := path.Dir(files[0])
	for _, file := range files {
		for !words.IsWithin(file, folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// commonStart returns the words with which all of some commands start.
func commonStart(commands [][]string) []string {
	start := commands[0]
	for _, command := range commands {
		length := 0
		for length < min(len(start), len(command)) && start[length] == command[length] {
			length++
		}
		start = start[:length]
	}
	return start
}
