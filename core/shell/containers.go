package shell

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// Place is the machine on which a command runs.
type Place uint8

// The places.
const (
	Local Place = iota
	// Remote is another machine, or a container that is already running.
	Remote
	// NewContainer is a container that is made for the command.
	NewContainer
)

// RemoteDir is the working directory on another machine, so that a relative path there matches no rule for a project.
const RemoteDir = "/elsewhere"

// containerValueOptions lists the options that take a value and may come before a container's name.
const containerValueOptions = "-e -u -w -v -p -f -l -h -m -a -c -n --env --env-file --user --workdir --volume " +
	"--publish --file --label --name --network --net --mount --platform --entrypoint --project-name --profile " +
	"--index --app --namespace --container --context --add-host --memory --cpus --link --pull --restart"

// followContainer fills in Contained for a command such as "docker exec". It leaves the command to other followers.
func (w *walker) followContainer(command *Command, stdin string) {
	argv, place := containedCommand(command)
	if len(argv) == 0 {
		return
	}
	inner := newWalker(Environment{Dir: RemoteDir, Home: RemoteDir})
	inner.place = place
	inner.statementText = w.statementText
	inner.steps = w.steps
	inner.depth = w.depth
	if len(argv) == 1 {
		inner.walkScript(argv[0], stdin)
	} else {
		inner.runCommand(argv, stdin)
	}
	w.spendSteps(inner.steps - w.steps)
	command.Contained = inner.Commands
}

// containedCommand returns the words of the command that runs in a container or on a platform's machine, if any.
func containedCommand(command *Command) ([]string, Place) {
	const programs = "docker podman nerdctl docker-compose podman-compose kubectl oc heroku railway fly flyctl"
	if !words.InList(programs, command.Name()) {
		return nil, Local
	}
	args := command.NormalizedArgv()[1:]
	for len(args) > 0 && (isOption(args[0]) || words.InList("compose container", args[0])) {
		args = parseLeadingOptions(args, containerValueOptions).Operands
		if len(args) > 0 && words.InList("compose container", args[0]) {
			args = args[1:]
		}
	}
	if len(args) == 0 {
		return nil, Local
	}
	verb := args[0]
	options := parseLeadingOptions(args[1:], containerValueOptions)
	switch {
	case verb == "ssh" && strings.HasPrefix(command.Name(), "fly"):
		return ParseOptions(args, "-C --command").Values("-C --command"), Remote
	case verb != "exec" && verb != "run":
		return nil, Local
	case words.InList("heroku railway", command.Name()):
		return options.Operands, NewContainer
	}
	argv := options.operandsFrom(1)
	if dashes := slices.Index(argv, "--"); dashes >= 0 && words.InList("kubectl oc", command.Name()) {
		argv = argv[dashes+1:]
	}
	if verb == "run" {
		return argv, NewContainer
	}
	return argv, Remote
}
