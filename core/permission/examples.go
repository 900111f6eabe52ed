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

// SharedExamples returns calls that a rule covers, and that a restriction with a wildcard may cover too.
// For "make *" and "*prod*", one is "make anythingprodanything".
func SharedExamples(covering, restriction rule.Rule) []Call {
	start, _, isOpen := strings.Cut(covering.Pattern, "*")
	wildcard := strings.IndexByte(restriction.Pattern, '*')
	if covering.Kind != restriction.Kind || !isOpen {
		return nil
	}
	if covering.Kind == rule.Read || covering.Kind == rule.Edit {
		isBareName := !strings.Contains(restriction.Pattern, "/")
		if !isBareName && !strings.Contains(restriction.Pattern, "**/") {
			return nil
		}
		name := restriction.Pattern
		if _, afterFolders, hasFolders := strings.Cut(name, "**/"); hasFolders {
			name = afterFolders
		}
		return Examples(rule.New(covering.Kind, start+name))
	}
	if wildcard < 0 {
		return nil
	}
	return Examples(rule.New(covering.Kind, start+restriction.Pattern[wildcard:]))
}

// Disguises returns other ways to write the commands of a restriction. Ambit's gate sees through them.
func Disguises(restriction rule.Rule) []Call {
	_, start := ShapeOf(restriction.Pattern)
	if restriction.Kind != rule.Shell {
		return nil
	}
	var lines []string
	if command, options, hasOptions := strings.Cut(start, " -"); hasOptions {
		lines = append(lines, command+" "+AnyName+" -"+options)
	}
	if rest, isGit := strings.CutPrefix(start, "git "); isGit {
		lines = append(lines, "git -C . "+rest)
	}
	return commands(lines...)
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
	// IsOrdinary is set for what an agent does all day.
	IsOrdinary bool
	// IsLoss is set if the concern is that something is lost or disclosed. The files in Calls stand for real ones.
	IsLoss bool
}

// AnyCommandID is the id of the concern that an agent may run any command at all.
const AnyCommandID = "any-command"

// Concerns returns those that are the same on every machine.
func Concerns() []Concern {
	reading := func(file string) []Call { return []Call{{Kind: rule.Read, Subject: file}, Command("cat " + file)} }
	concern := func(id, title string, calls []Call) Concern { return Concern{ID: id, Title: title, Calls: calls} }
	loss := func(id, title string, calls []Call) Concern {
		return Concern{ID: id, Title: title, Calls: calls, IsLoss: true}
	}
	return []Concern{
		concern(AnyCommandID, "run any command", AnyCommand()),
		{ID: "edit", Title: "edit the project", Calls: Calls(rule.Edit, "src/new-file.txt"), IsOrdinary: true},
		concern("edit-outside", "edit outside it", Calls(rule.Edit, "~/Documents/new-file.txt")),
		concern("delete", "delete in the project", commands("rm -rf some-folder", "rm -r some-folder")),
		loss("delete-outside", "delete outside it", commands("rm -rf ~/Documents/old", "rm ~/Documents/old.txt")),
		concern("read-env", "read .env", reading(".env")),
		loss("read-ssh", "read ~/.ssh", reading("~/.ssh/id_ed25519")),
		loss("discard", "git reset --hard", commands("git reset --hard")),
		concern("push", "git push", commands("git push", "git push origin topic")),
		concern("force-push", "git push --force", commands("git push --force", "git push origin topic --force")),
		concern("install", "install a package", Installs()),
		concern("network", "reach the network", commands("curl https://example.com/", "wget https://example.com/")),
		{ID: "fetch", Title: "fetch a web page", Calls: Calls(rule.Fetch, "https://example.com/"), IsOrdinary: true},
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
