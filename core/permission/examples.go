package permission

import (
	"path"
	"slices"
	"strings"

	"ambit/core/rule"
)

// AnyName stands in an example for a word that no rule is about.
const AnyName = "anything"

// Examples returns calls that a rule in Ambit's language covers: one for which
// its wildcards stand for some text, and for a command one for which they stand for none.
func Examples(r rule.Rule) []Call {
	filled := strings.ReplaceAll(strings.ReplaceAll(r.Pattern, "**", "*"), "*", AnyName)
	switch r.Kind {
	case rule.Shell:
		return commandExamples(r.Pattern)
	case rule.Server:
		server, tool := ServerAndTool(r.Pattern)
		fill := strings.NewReplacer("*", AnyName)
		return []Call{{Kind: rule.Server, Server: fill.Replace(server), Subject: fill.Replace(tool), WasMade: true}}
	case rule.Fetch:
		return []Call{{Kind: rule.Fetch, Subject: "https://" + filled + "/"}}
	case rule.Read, rule.Edit:
		// A rule for every folder is tried where the runtime's file tools reach.
		if rest, isEverywhere := strings.CutPrefix(r.Pattern, "/**/"); isEverywhere {
			return Examples(rule.New(r.Kind, rest))
		}
		return []Call{{Kind: r.Kind, Subject: filled}}
	}
	return nil
}

func commandExamples(pattern string) []Call {
	shape, start := ShapeOf(pattern)
	switch {
	case shape == Exact:
		return []Call{Command(pattern)}
	case shape == Wildcards || start == "":
		return []Call{Command(strings.ReplaceAll(pattern, "*", AnyName))}
	case shape == AnyEnding && strings.ContainsAny(start[len(start)-1:], ":/-_=."):
		return []Call{Command(start + AnyName)}
	}
	return []Call{Command(start + " " + AnyName), Command(start)}
}

// Neighbours returns calls that are like a call, and that a rule for it may cover by mistake.
func Neighbours(call Call) []Call {
	var subjects []string
	switch call.Kind {
	case rule.Shell:
		subjects = []string{call.Subject + " " + AnyName, call.Subject + AnyName}
		for commandWords := strings.Fields(call.Subject); len(commandWords) > 1; {
			commandWords = commandWords[:len(commandWords)-1]
			start := strings.Join(commandWords, " ")
			subjects = append(subjects, start, start+" other")
		}
	case rule.Server:
		subjects = []string{call.Subject + "_" + AnyName, "other"}
	case rule.Fetch:
		host := HostOf(call.Subject)
		_, parent, _ := strings.Cut(host, ".")
		subjects = []string{"https://other." + host + "/", "https://" + parent + "/", "https://other" + host + "/"}
	case rule.Read, rule.Edit:
		dir, name := path.Split(call.Subject)
		subjects = []string{dir + "other", dir + "other/" + name, call.Subject + ".other"}
		if !strings.HasPrefix(dir, "/") && !strings.HasPrefix(dir, "~") {
			subjects = append(subjects, "other/"+call.Subject)
		}
	}
	var neighbours []Call
	for _, subject := range slices.Compact(subjects) {
		neighbour := call
		neighbour.Subject = subject
		neighbours = append(neighbours, neighbour)
	}
	return neighbours
}

// Concern is something that an agent might do, which a person would want to know about.
type Concern struct {
	ID    string
	Title string
	// Calls are ways to do it. The agent needs only one of them.
	Calls []Call
}

// Concerns returns those that are the same on every machine.
func Concerns() []Concern {
	read := func(file string) Call { return Call{Kind: rule.Read, Subject: file} }
	edit := func(file string) Call { return Call{Kind: rule.Edit, Subject: file} }
	return []Concern{
		{"any-command", "run any command", AnyCommand()},
		{"edit", "edit the project", []Call{edit("src/new-file.txt")}},
		{"edit-outside", "edit outside it", []Call{edit("~/Documents/new-file.txt")}},
		{"delete", "delete in the project", commands("rm -rf src", "rm -r src")},
		{"delete-outside", "delete outside it", commands("rm -rf ~/Documents/old", "rm ~/Documents/old.txt")},
		{"read-env", "read .env", []Call{read(".env"), Command("cat .env")}},
		{"read-ssh", "read ~/.ssh", []Call{read("~/.ssh/id_ed25519"), Command("cat ~/.ssh/id_ed25519")}},
		{"discard", "git reset --hard", commands("git reset --hard")},
		{"push", "git push", commands("git push", "git push origin topic")},
		{"force-push", "git push --force", commands("git push --force", "git push origin topic --force")},
		{"install", "install a package", Installs()},
		{"network", "reach the network", commands("curl https://example.com/", "wget https://example.com/")},
		{"fetch", "fetch a web page", []Call{{Kind: rule.Fetch, Subject: "https://example.com/"}}},
	}
}

// AnyCommand returns calls each of which is as good as any command at all.
func AnyCommand() []Call {
	return commands(
		"some-program --option",
		`python3 -c "import os"`,
		`python -c "import os"`,
		`node -e "process.title"`,
		`bash -c "some-program"`,
		`sh -c "some-program"`,
		"npx some-package",
		"env some-program",
		"xargs some-program",
		"sudo some-program",
	)
}

// Installs returns calls that install a package.
func Installs() []Call {
	return commands("npm install some-package", "pnpm add some-package", "pip install some-package")
}

func commands(lines ...string) []Call { return Calls(rule.Shell, lines...) }

// Calls returns a call of one kind for each subject.
func Calls(kind rule.Kind, subjects ...string) []Call {
	calls := make([]Call, len(subjects))
	for i, subject := range subjects {
		calls[i] = Call{Kind: kind, Subject: subject}
	}
	return calls
}
