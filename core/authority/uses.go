package authority

import (
	"slices"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/shell"
	"ambit/core/words"
)

// The actions that commands, file tools and web tools use. They carry no default mode, so that the gate need not
// load the tree: only a default of forbidden affects a verdict, and none of these has that default.
var (
	readFile   = grant.Use{Capability: node.FileEditing, Action: "read_file"}
	writeFile  = grant.Use{Capability: node.FileEditing, Action: "write_file"}
	deleteFile = grant.Use{Capability: node.FileEditing, Action: "delete_file"}

	runCommand     = grant.Use{Capability: node.ShellExecution, Action: "run_command"}
	installPackage = grant.Use{Capability: node.ShellExecution, Action: "install_package"}

	readRepository = grant.Use{Capability: node.VersionControl, Action: "read_repository"}
	commitChanges  = grant.Use{Capability: node.VersionControl, Action: "commit_changes"}
	pushBranch     = grant.Use{Capability: node.VersionControl, Action: "push_branch"}
	mergeToDefault = grant.Use{Capability: node.VersionControl, Action: "merge_to_default"}

	fetchPage = grant.Use{Capability: node.WebResearch, Action: "fetch_page"}
)

// UseOf returns the action or capability that best describes a call's command.
// That is running a command, unless the command installs a package or changes a repository.
func (p *Policy) UseOf(call Call) node.ID {
	best := runCommand
	analyzed := p.analyze(Call{Command: call.Command, PowerShell: call.PowerShell})
	for _, part := range analyzed.parts {
		for _, use := range part.uses {
			if use.Capability != node.FileEditing && use != runCommand && use != readRepository {
				best = use
			}
		}
	}
	return best.ID()
}

// addUses fills in what a command or a file tool uses, and what it might use.
func (p *Policy) addUses(part *part) {
	if part.hasEffect(shell.Reads) {
		part.uses = append(part.uses, readFile)
	}
	if part.hasEffect(shell.Writes) {
		part.uses = append(part.uses, writeFile)
	}
	if part.hasEffect(shell.Removes) {
		part.uses = append(part.uses, deleteFile)
	}
	if !part.runsProgram() {
		return
	}
	part.uses = append(part.uses, runCommand)

	// The padding gives a short command an empty verb and object.
	argv := append(part.command.NormalizedArgv(), "", "")
	program := argv[0]
	verb := argv[1]
	object := argv[2]
	switch {
	case !shell.IsKnown(program), program == "git" && !shell.IsKnown(verb):
		part.possibleUses = []grant.Use{pushBranch, commitChanges, mergeToDefault, installPackage}
	case program == "git":
		part.uses = append(part.uses, p.gitUse(part.command, verb))
	case program == "gh" && verb == "pr" && object == "merge":
		part.uses = append(part.uses, mergeToDefault)
	case installsPackage(program, verb, object):
		part.uses = append(part.uses, installPackage)
	}
}

func (p part) hasEffect(effect shell.Effect) bool {
	return slices.ContainsFunc(p.accesses, func(access fileAccess) bool { return access.Effect == effect })
}

func (p *Policy) gitUse(command *shell.Command, verb string) grant.Use {
	switch {
	case verb == "push":
		return pushBranch
	case verb == "merge" && isDefaultBranch(p.currentBranch(command)):
		return mergeToDefault
	case words.InList("commit merge rebase cherry-pick revert am", verb):
		return commitChanges
	case command.IsReadOnly():
		return readRepository
	}
	return grant.Use{Capability: node.VersionControl}
}

// installsPackage reports whether a command's first three words are like "npm add x" or "uv pip install".
func installsPackage(program, verb, object string) bool {
	const packageManagers = `npm pnpm yarn bun pip pip3 pipx uv poetry cargo gem go
		apt apt-get dnf yum apk brew conda composer bundle`
	if !words.InList(packageManagers, program) {
		return false
	}
	if verb == "pip" || verb == "tool" {
		return object == "install"
	}
	return words.InList("install i add ci get require", verb)
}

// commandTargets returns what the scope of a grant may name in a command: its folder and its words.
// For git, the remote and the branches that the command changes take the place of its words.
func (p *Policy) commandTargets(command *shell.Command) []string {
	if command.Name() != "git" {
		return append([]string{command.Dir}, command.Argv...)
	}
	return append(p.changedBranches(command), command.Dir, command.Push().Remote)
}

// changedBranches returns the branches that a git command pushes, or else the one that is checked out.
func (p *Policy) changedBranches(command *shell.Command) []string {
	branches := command.Push().Branches
	if branches == nil {
		return []string{p.currentBranch(command)}
	}
	for i, branch := range branches {
		if branch == "HEAD" {
			branches[i] = p.currentBranch(command)
		}
	}
	return branches
}

// currentBranch returns the branch that is checked out where a command runs, or "" if that is not known.
func (p *Policy) currentBranch(command *shell.Command) string {
	if command.Branch != "" {
		return command.Branch
	}
	if !shell.IsKnown(command.Dir) {
		return ""
	}
	return p.Branch(command.Dir)
}

func isDefaultBranch(name string) bool { return name == "main" || name == "master" }
