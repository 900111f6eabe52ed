package authority

import (
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/shell"
	"ambit/core/words"
)

// The uses of commands and file tools carry no default, which spares the gate
// the tree: none of theirs is forbidden, and only forbidden ones bind.

func fileUses(touches []touch) (uses []grant.Use) {
	for _, effect := range []shell.Effect{shell.Reads, shell.Writes, shell.Removes} {
		if slices.ContainsFunc(touches, func(t touch) bool { return t.Effect == effect }) {
			action := map[shell.Effect]string{shell.Reads: "read_file", shell.Writes: "write_file", shell.Removes: "delete_file"}[effect]
			uses = append(uses, grant.Use{Capability: node.FileEditing, Action: action})
		}
	}
	return uses
}

func (p *Policy) commandUses(c *shell.Command, touches []touch) (uses, mayUse []grant.Use) {
	if uses = fileUses(touches); c.Argv == nil {
		return uses, nil
	}
	uses = append(uses, grant.Use{Capability: node.ShellExecution, Action: "run_command"})
	plain := append(c.NormalizedArgv(), "", "")
	git := func(action string) grant.Use { return grant.Use{Capability: node.VersionControl, Action: action} }
	install := grant.Use{Capability: node.ShellExecution, Action: "install_package"}
	switch program, verb := plain[0], plain[1]; {
	case !shell.IsKnown(program), program == "git" && !shell.IsKnown(verb):
		mayUse = []grant.Use{git("push_branch"), git("commit_changes"), git("merge_to_default"), install}
	case program == "gh" && verb == "pr" && plain[2] == "merge":
		uses = append(uses, git("merge_to_default"))
	case program != "git":
		managers := "npm pnpm yarn bun pip pip3 pipx uv poetry cargo gem go apt apt-get dnf yum apk brew conda composer bundle"
		if words.InList(managers, program) && (words.InList("install i add ci get require", verb) || words.InList("pip tool", verb) && plain[2] == "install") {
			uses = append(uses, install)
		}
	case verb == "push":
		uses = append(uses, git("push_branch"))
	case verb == "merge" && isDefaultBranch(p.branchOf(c)):
		uses = append(uses, git("merge_to_default"))
	case words.InList("commit merge rebase cherry-pick revert am", verb):
		uses = append(uses, git("commit_changes"))
	case c.IsReadOnly():
		uses = append(uses, git("read_repository"))
	default:
		uses = append(uses, git(""))
	}
	return uses, mayUse
}

func isDefaultBranch(name string) bool { return name == "main" || name == "master" }

// targetsOf is what a grant's scope may name in a command. For git that is the branch that it changes.
func (p *Policy) targetsOf(c *shell.Command) []string {
	if c.Name() != "git" || len(p.Grants) == 0 {
		return append([]string{c.Dir}, c.Argv...)
	}
	push := c.Push()
	if push.Branches == nil || slices.Contains(push.Branches, "HEAD") {
		push.Branches = append(push.Branches, p.branchOf(c))
	}
	return append(push.Branches, c.Dir, push.Remote)
}

// branchOf is the branch that is checked out where a command runs, or "".
func (p *Policy) branchOf(c *shell.Command) string {
	if c.Branch != "" {
		return c.Branch
	}
	if !shell.IsKnown(c.Dir) {
		return ""
	}
	return p.Branch(c.Dir)
}

// Mangled is a name as the runtime that changes it most spells it in a tool's name.
func Mangled(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '*' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
}

// UseOf is the most telling thing that a command uses.
func (p *Policy) UseOf(call Call) node.ID {
	use := grant.Use{Capability: node.ShellExecution, Action: "run_command"}
	for _, part := range p.examine(Call{Command: call.Command, PowerShell: call.PowerShell}).parts {
		for _, one := range part.uses {
			if one.Capability != node.FileEditing && one.Action != "run_command" && one.Action != "read_repository" {
				use = one
			}
		}
	}
	return use.ID()
}
