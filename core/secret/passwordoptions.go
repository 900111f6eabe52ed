package secret

import (
	"strings"

	"ambit/core/words"
)

// passwordOption is an option that takes a password, although its name does not say so.
type passwordOption struct {
	// programs and names are lists with spaces between their items.
	programs string
	names    string
	// subcommand, if set, must come before the option.
	subcommand string
	// attachedOnly is set where "-p WORD" asks for the password, and WORD is something else.
	attachedOnly bool
	// afterUser, if set, is the character between a user's name and the password in the option's value.
	afterUser string
	// switches are the one-letter options without a value, which may be run together with this one, as in "-su".
	switches string
	// beforeCommand is set for a program whose options are followed by another command, with options of its own.
	beforeCommand bool
}

var passwordOptions = [...]passwordOption{
	{
		programs: "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlpump mysqlsh " +
			"mariadb mariadb-dump mariadb-admin 7z 7za 7zz rar unrar",
		names:        "-p",
		attachedOnly: true,
	},
	{programs: "curl", names: "-u --user -U --proxy-user", afterUser: ":", switches: "sSLfkviIgGjJnNOq"},
	{programs: "http https xh", names: "-a --auth", afterUser: ":"},
	{programs: "smbclient rpcclient", names: "-U --user", afterUser: "%"},
	{programs: "lftp", names: "-u", afterUser: ","},
	{programs: "docker podman nerdctl buildah skopeo crane oras helm az oc", subcommand: "login", names: "-p"},
	{programs: "sshpass", names: "-p", beforeCommand: true},
	{programs: "redis-cli valkey-cli keydb-cli redis-benchmark", names: "-a --pass"},
	{programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell", names: "-p"},
	{programs: "sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool zip unzip", names: "-P"},
	{programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", names: "-w"},
	{programs: "ssh-keygen", names: "-N -P"},
	{programs: "openssl", names: "-passin -passout -pass", afterUser: "pass:"},
	{programs: "security", subcommand: "add-generic-password", names: "-w"},
	{programs: "gh", subcommand: "secret", names: "-b --body"},
}

// passwordOptionOf returns the password option of the program that a word names, or nil.
func passwordOptionOf(word string) *passwordOption {
	program := strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
	for i := range passwordOptions {
		option := &passwordOptions[i]
		if program != "" && strings.Contains(option.programs, program) && words.InList(option.programs, program) {
			return option
		}
	}
	return nil
}

// findPasswordOptions returns, for each word of a command, the password that it gives to a well-known program.
// The program may be any word, so that it is also found after sudo, ssh or docker exec.
func findPasswordOptions(command []shellWord) [][]span {
	found := make([][]span, len(command))
	var option *passwordOption
	hasSubcommand := false
	for i, word := range command {
		if option != nil && hasSubcommand {
			found[i] = option.findIn(command[i-1].text, word.text)
		}
		if option != nil && option.beforeCommand && !strings.HasPrefix(word.text, "-") {
			option = nil
		}
		if found[i] != nil {
			continue
		}
		// In "mysql -u mysql" and "curl -o zip", the last word is an option's value and no program.
		isValue := option != nil && hasSubcommand && strings.HasPrefix(command[i-1].text, "-")
		if named := passwordOptionOf(word.text); named != nil && !isValue {
			option = named
			hasSubcommand = option.subcommand == ""
		}
		if option != nil && word.text == option.subcommand {
			hasSubcommand = true
		}
	}
	return found
}

// findIn returns the password in word, if word is the option with its value, or the value after the option.
func (o *passwordOption) findIn(previous, word string) []span {
	start, isValue := o.valueStart(word)
	if isValue && start == len(word) {
		return nil
	}
	if !isValue {
		previousEnd, followsOption := o.valueStart(previous)
		if !followsOption || previousEnd < len(previous) || o.attachedOnly {
			return nil
		}
	}
	if o.afterUser != "" {
		user, _, hasPassword := strings.Cut(word[start:], o.afterUser)
		if !hasPassword {
			return nil
		}
		userSpan := span{start: start, end: start + len(user), kind: secretKind}
		start = userSpan.end + len(o.afterUser)
		// Stripe and others take a key in place of the user's name, with no password.
		if start == len(word) && isOpaque(user) {
			return []span{userSpan}
		}
	}
	password := word[start:]
	if password == "" || isShellExpansion(password) || strings.HasPrefix(password, redactionStart) {
		return nil
	}
	return []span{{start: start, end: len(word), kind: passwordKind}}
}

// valueStart reports whether word starts with the option, and returns where the option's value would start.
func (o *passwordOption) valueStart(word string) (int, bool) {
	if !strings.HasPrefix(word, "-") {
		return 0, false
	}
	for name := range strings.FieldsSeq(o.names) {
		if word == name {
			return len(word), true
		}
		if strings.HasPrefix(word, name+"=") {
			return len(name) + 1, true
		}
		afterSwitches := strings.TrimLeft(word[1:], o.switches)
		if len(name) == len("-p") && strings.HasPrefix(afterSwitches, name[1:]) {
			return len(word) - len(afterSwitches) + 1, true
		}
	}
	return 0, false
}

// findPasswordOptionsInText finds the passwords of the commands that a text quotes, such as a log or a script.
func findPasswordOptionsInText(text string) []span {
	var spans []span
	offset := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, " -") {
			spans = append(spans, shifted(findPasswordOptionsInScript(line, 0), offset)...)
		}
		offset += len(line)
	}
	return spans
}

func findPasswordOptionsInScript(script string, depth int) []span {
	var spans []span
	for start := 0; start < len(script); {
		var command []shellWord
		command, start = readCommand(script, start)
		for i, found := range findPasswordOptions(command) {
			word := command[i]
			if found == nil && depth < maxScriptDepth && strings.Contains(word.text, " -") {
				found = findPasswordOptionsInScript(word.text, depth+1)
			}
			spans = append(spans, word.inScript(found)...)
		}
	}
	return spans
}
