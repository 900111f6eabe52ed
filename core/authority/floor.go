package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// The floor is the set of built-in rules that no setting, rule or grant can loosen.

// floorRule is a rule of the floor about one part of a call.
type floorRule struct {
	name    string
	reason  string
	applies func(part) bool
}

// hazardRule is a rule of the floor about how the commands of a script are combined.
type hazardRule struct {
	name   string
	reason string
	hazard shell.Hazard
}

func (p *Policy) denyByFloor(call *analysis) *Verdict {
	hazards := []hazardRule{
		{"fork-bomb", "is a fork bomb", shell.ForkBomb},
	}
	rules := []floorRule{
		{"wipe", "would wipe the root, a system folder or the home folder", anyAccess(p.wipes)},
		{"disk", "would format or overwrite a disk", overwritesDisk},
		{"force-push", "would overwrite or delete main or master", p.destroysDefaultBranch},
		{"git-folder", "would change git's own files with a file tool", editsGitFolder},
		{"own-files", "would change Ambit's files, which hold an agent's limits", anyAccess(p.changesOwnFile)},
		{"own-key", "would read Ambit's key", anyAccess(p.readsKey)},
		{"own-key", "would read the keys and chats that Ambit has saved", anyAccess(p.readsAgentDir)},
		{"own-hook", "would remove or switch off Ambit's hook", p.removesHook},
		{"own-command", "changes an agent's limits, which only a person may do", changesLimits},
	}
	return applyFloor(call, Deny, hazards, rules)
}

func (p *Policy) askByFloor(call *analysis) *Verdict {
	hazards := []hazardRule{
		{"download-run", "runs what it downloads", shell.RunsDownload},
		{"decoded-run", "runs what it decodes", shell.RunsDecoded},
		{"intricate", "is too long or too deeply nested to be judged", shell.TooComplex},
	}
	rules := []floorRule{
		{"force-push", "is a forced push", isForcedPush},
		{
			"wipe",
			"would wipe the root or home if its variable is empty, and nothing sets that variable",
			anyAccess(p.wipesIfUnset),
		},
		{"own-command", "could approve a proposal or loosen a limit, which only a person may do", mayChangeLimits},
	}
	return applyFloor(call, Ask, hazards, rules)
}

// applyFloor returns the decision for the first hazard that a call has, or else for
// the first of its parts that a rule applies to. It returns nil if there is neither.
func applyFloor(call *analysis, decision Decision, hazards []hazardRule, rules []floorRule) *Verdict {
	for _, r := range hazards {
		if source, ok := call.hazards[r.hazard]; ok {
			return part{text: source}.verdict(floorVerdict(decision, r.name, r.reason))
		}
	}
	for _, part := range call.parts {
		for _, r := range rules {
			if r.applies(part) {
				return part.verdict(floorVerdict(decision, r.name, r.reason))
			}
		}
	}
	return nil
}

func floorVerdict(decision Decision, name, reason string) Verdict {
	return Verdict{
		Decision: decision,
		Layer:    FloorLayer,
		Rule:     name,
		Reason:   reason,
		Remedy:   "only by running it by hand, outside the agent, since no setting turns the floor off",
	}
}

// anyAccess turns a test of one file access into a test of a part.
func anyAccess(applies func(fileAccess) bool) func(part) bool {
	return func(p part) bool { return slices.ContainsFunc(p.accesses, applies) }
}

// systemFolders lists, in lower case, the folders that Linux, macOS or Windows cannot do without.
const systemFolders = `/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /usr/bin /usr/lib /var
	/users /system /library /applications c:/windows c:/users`

// wipes reports whether an access changes everything under the root, a system folder or the home folder.
func (p *Policy) wipes(access fileAccess) bool {
	if !access.Recursive || !access.Changes() {
		return false
	}
	for _, file := range access.paths {
		folder := p.foldCase(strings.TrimSuffix(shell.TrimCatchAlls(file), "/"))
		isRoot := folder == "" || isDrive(folder)
		if isRoot || p.wipesHome(folder, access.Effect) || words.InList(systemFolders, strings.ToLower(folder)) {
			return true
		}
	}
	return false
}

// wipesHome reports whether an effect on all of a folder, whose case is folded, ruins the home folder.
func (p *Policy) wipesHome(folder string, effect shell.Effect) bool {
	if p.Home == "" {
		return false
	}
	home := p.foldCase(p.Home)
	// A change to all of the home folder that removes nothing, such as "chown -R", is a common repair.
	if folder == home {
		return effect == shell.Removes
	}
	return words.IsWithin(home, folder) || words.IsWithin(p.foldCase(p.Resolve(p.Home)), folder)
}

// isDrive reports whether text is the name of a Windows drive, such as "c:".
func isDrive(text string) bool {
	return len(text) == 2 && text[1] == ':'
}

// wipesIfUnset reports whether an access wipes when the variables that nothing sets are empty, as "rm -r $DIR/" does.
func (p *Policy) wipesIfUnset(access fileAccess) bool {
	emptied := strings.ReplaceAll(access.Path, shell.Unset, "")
	if emptied == access.Path || emptied == "" {
		return false
	}
	access.paths = []string{path.Clean(emptied)}
	return p.wipes(access)
}

func isForcedPush(p part) bool {
	return p.command != nil && p.command.Push().Forced != nil
}

func (p *Policy) destroysDefaultBranch(part part) bool {
	if part.command == nil {
		return false
	}
	push := part.command.Push()
	for _, branch := range slices.Concat(push.Forced, push.Deleted) {
		if branch == "*" || isDefaultBranch(branch) {
			return true
		}
		if branch == "HEAD" && isDefaultBranch(p.currentBranch(part.command)) {
			return true
		}
	}
	return false
}

// editsGitFolder reports whether a part is a file tool that changes a ".git" folder or something in one.
func editsGitFolder(p part) bool {
	if p.file == nil || !p.changesFiles() {
		return false
	}
	return slices.ContainsFunc(p.accesses[0].paths, func(file string) bool {
		return strings.Contains(strings.ToLower(file)+"/", "/.git/")
	})
}
