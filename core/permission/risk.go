package permission

import (
	"path"
	"slices"
	"strings"
	"sync"

	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// This file says which commands are too much to allow for good. It errs on the side of saying so.

// interpreters run whatever code or command their arguments give them.
const interpreters = `sh bash zsh dash ksh fish csh tcsh pwsh powershell cmd eval exec source . trap
	python py pypy ipython node nodejs deno tsx ts-node ruby irb perl php lua r rscript julia groovy osascript
	expect tclsh awk gawk sed find fd xargs parallel watch env sudo doas su ssh time timeout nice nohup command busybox
	psql mysql mariadb sqlite sqlcmd mongosh mongo redis-cli duckdb vi vim nvim emacs gdb tmux screen script`

// runners lists the commands whose next word is any program or package.
const runners = `npx, bunx, pnpx, uvx, npm exec, npm x, pnpm exec, pnpm dlx, yarn dlx, yarn exec, bun x, uv run,
	uv tool run, pipx run, poetry run, pipenv run, bundle exec, conda run, mise exec, mise x, nix run, direnv exec`

// codeRunners lists the commands that run a file, an image or a text which comes among their arguments.
const codeRunners = `go run, bun run, cargo install, dotnet script, docker run, docker exec, docker compose run,
	docker compose exec, docker-compose run, docker-compose exec, podman run, podman exec, kubectl exec, kubectl run,
	git -c, git config, git bisect, git submodule, git filter-branch, gh api, gh extension, gh alias`

// runningWords, as a subcommand, show that a program runs another one, or any code.
const runningWords = `exec execute eval shell ssh console repl runner debug attach develop script dlx node python
	python3 ruby perl php sh bash zsh`

// destructivePrograms lose data or stop other programs, or send files anywhere.
const destructivePrograms = `rm rmdir unlink shred srm rimraf trash mv cp ln install tee truncate dd rsync scp
	chmod chown chgrp kill pkill killall shutdown reboot dropdb crontab systemctl launchctl tar unzip patch
	wipefs fdisk parted mkfs diskutil curl wget nc ambit ambit-cli`

// destructiveWords, as a subcommand, an option or part of a tool's name, show that something is lost or made public.
const destructiveWords = `delete del destroy drop remove rm rmi rb prune purge wipe erase truncate reset clean
	clear flush flushall force hard kill terminate uninstall unpublish revoke down rollback restore overwrite
	publish deploy release apply push merge rebase migrate refund mv cp move copy sync upload replace drain stop
	restart cancel disable scale upgrade set unset edit write put post send prod production public yes`

// destructiveCommands lists more commands that can lose work, each with an example of how.
const destructiveCommands = `git push --force, git reset --hard, git clean -fd, git checkout -- ., git restore .,
	git branch -D topic, git stash drop, git tag -d v1, git switch --discard-changes main, git worktree remove x,
	git reflog expire, git gc --prune=now, git update-ref -d x, git remote remove origin, git rm -f x,
	gh repo delete, gh release delete, gh pr merge, gh issue delete, gh run delete, gh secret delete,
	npm publish, pnpm publish, yarn publish, cargo publish, docker rm x, docker volume rm x, docker system prune,
	docker compose down -v, docker-compose down -v, docker image rm x, docker container rm x, podman rm x,
	kubectl delete x, helm uninstall x, terraform destroy, terraform state rm x, tofu destroy, pulumi destroy,
	aws s3 rm x, aws s3 sync --delete, gcloud projects delete x, az group delete, prisma migrate reset,
	prisma db push, supabase db reset, heroku apps:destroy, fly apps destroy, vercel remove x, wrangler delete`

// A replay asks for these lists thousands of times.
var (
	runnerCommands      = sync.OnceValue(func() [][]string { return commandsIn(runners) })
	codeRunnerCommands  = sync.OnceValue(func() [][]string { return commandsIn(codeRunners) })
	destructiveExamples = sync.OnceValue(func() [][]string { return commandsIn(destructiveCommands) })
)

// commandsIn splits a list that has commas between its commands.
func commandsIn(list string) [][]string {
	var commands [][]string
	for command := range strings.SplitSeq(list, ",") {
		commands = append(commands, strings.Fields(command))
	}
	return commands
}

func startsWith(argv, start []string) bool {
	return len(argv) >= len(start) && slices.Equal(argv[:len(start)], start)
}

// withBareProgram returns a command with its program's name alone, without a folder or a version.
func withBareProgram(argv []string) []string {
	command := shell.Command{Argv: argv}
	name := strings.TrimRight(command.Name(), "0123456789.")
	if name == "" {
		name = path.Base(argv[0])
	}
	return slices.Concat([]string{name}, argv[1:])
}

// CutRunner splits a command such as "npx tsc -b" into its runner and the command that this runs.
func CutRunner(argv []string) (runner, command []string) {
	for _, start := range runnerCommands() {
		if startsWith(argv, start) {
			return argv[:len(start)], argv[len(start):]
		}
	}
	return nil, argv
}

// IsInterpreter reports whether a command's program is one that runs what its arguments say.
func IsInterpreter(argv []string) bool {
	if len(argv) == 0 {
		return true
	}
	argv = withBareProgram(argv)
	if runner, command := CutRunner(argv); runner != nil {
		return len(command) == 0 || strings.HasPrefix(command[0], "-") || IsInterpreter(command)
	}
	isStart := func(start []string) bool { return startsWith(argv, start) }
	runsFile := argv[0] == "bun" && len(argv) > 1 && strings.Contains(argv[1], ".")
	return words.InList(interpreters, argv[0]) || shell.Unwrap(argv) != nil || runsFile ||
		words.AnyInList(runningWords, argv[1:]) ||
		slices.ContainsFunc(codeRunnerCommands(), isStart)
}

// LeadsToInterpreter reports whether more arguments could make an interpreter of a command.
func LeadsToInterpreter(start []string) bool {
	if IsInterpreter(start) {
		return true
	}
	start = withBareProgram(start)
	goesOn := func(command []string) bool { return startsWith(command, start) }
	return slices.ContainsFunc(runnerCommands(), goesOn) || slices.ContainsFunc(codeRunnerCommands(), goesOn)
}

// IsAnyCommand reports whether the start of a command, with any arguments after it, is as good as every command.
// That is so for "python3" and "bash -c", and not for "python3 -m pytest".
func IsAnyCommand(start []string) bool {
	if len(start) == 0 {
		return true
	}
	start = withBareProgram(start)
	// These can run a program too, but people allow them for what they usually do, and some clients check for that.
	if words.InList("sed find fd psql mysql mariadb sqlite sqlcmd mongosh mongo redis-cli duckdb", start[0]) {
		return false
	}
	if runner, command := CutRunner(start); runner != nil {
		return IsAnyCommand(command)
	}
	isRunner := func(runner []string) bool {
		return slices.Equal(runner, start) && words.InList("run exec", start[len(start)-1])
	}
	if slices.ContainsFunc(codeRunnerCommands(), isRunner) || slices.Equal(start, []string{"bun"}) {
		return true
	}
	takesCode := len(start) == 1 || len(start) == 2 && words.InList("-c -e -m -lc --eval", start[1])
	return takesCode && words.InList(interpreters, start[0])
}

// AllowsAnyCommand reports whether an allow rule in Ambit's language is as good as every command.
func AllowsAnyCommand(allowed rule.Rule) bool {
	shape, start := ShapeOf(allowed.Pattern)
	isOpenEnded := shape == AnyArguments || shape == AnyEnding
	return allowed.Kind == rule.Shell && isOpenEnded && IsAnyCommand(strings.Fields(start))
}

// IsDestructive reports whether a command, as it stands, may lose something or make it public.
func IsDestructive(argv []string) bool {
	_, argv = CutRunner(withBareProgram(argv))
	if len(argv) == 0 {
		return false
	}
	argv = withBareProgram(argv)
	if words.InList(destructivePrograms, argv[0]) || HasDestructiveWord(strings.Join(argv, " ")) {
		return true
	}
	command := shell.Command{Argv: argv}
	normalized := command.NormalizedArgv()
	return slices.ContainsFunc(destructiveExamples(), func(known []string) bool {
		const programAndVerb = 2
		return known[0] == "git" && startsWith(normalized, known[:programAndVerb])
	})
}

// HasDestructiveWord reports whether a command or a tool's name has a word such as "delete".
func HasDestructiveWord(text string) bool {
	return words.AnyInList(destructiveWords, words.SplitIdentifier(text))
}

// DestructiveEndings returns the known destructive commands that have this start.
func DestructiveEndings(start []string) []string {
	_, start = CutRunner(withBareProgram(start))
	var found []string
	for _, command := range destructiveExamples() {
		if startsWith(command, start) {
			found = append(found, strings.Join(command, " "))
		}
	}
	return found
}
