package authority

import (
	"slices"
	"strings"

	"ambit/core/grant"
	"ambit/core/shell"
	"ambit/core/tree"
)

// rulingOn returns the mode of one use in a part.
//
// A grant that restricts counts if its scope names anything about the part. A grant that loosens must
// cover each file and branch: one for "topic" does not let "git push origin topic main" through.
func (p *Policy) rulingOn(use grant.Use, part part) grant.Ruling {
	targets := part.targets
	// Finding a command's branch reads files, which is wasted if no grant has a scope.
	hasScope := func(granted grant.Grant) bool { return granted.Scope != "" }
	if part.command != nil && slices.ContainsFunc(p.Grants, hasScope) {
		targets = slices.Concat(targets, p.commandTargets(part.command))
	}
	ruling := p.Grants.Resolve(use, targets...)
	if ruling.Grant == nil || ruling.Grant.Scope == "" {
		return ruling
	}
	for _, names := range p.objectsOf(use, part) {
		onObject := p.Grants.Resolve(use, append(names, part.declaredTarget)...)
		if strictness(onObject) > strictness(ruling) {
			ruling = onObject
		}
	}
	return ruling
}

// objectsOf returns the files or branches that a use acts on, each as the names that a scope may give it.
func (p *Policy) objectsOf(use grant.Use, part part) [][]string {
	var objects [][]string
	if use.ID() == pushBranch.ID() && part.runsProgram() {
		remote := part.command.Push().Remote
		for _, branch := range p.changedBranches(part.command) {
			objects = append(objects, []string{branch, remote, part.command.Dir, p.Dir})
		}
	}
	for _, access := range part.accesses {
		if fileUses[access.Effect] == use {
			objects = append(objects, p.scopeNames(access))
		}
	}
	return objects
}

var fileUses = map[shell.Effect]grant.Use{shell.Reads: readFile, shell.Writes: writeFile, shell.Removes: deleteFile}

// scopeNames returns the names that a scope may give a file: its path as written, its real path,
// and its path from the project's root.
func (p *Policy) scopeNames(access fileAccess) []string {
	written := access.paths[0]
	return []string{written, access.realPath, strings.TrimPrefix(written, p.ProjectRoots[0]+"/")}
}

// strictness orders rulings by what the gate does with them: allow, say nothing, ask or refuse.
func strictness(ruling grant.Ruling) int {
	const (
		allows = iota
		saysNothing
		asks
		refuses
	)
	switch {
	case ruling.Mode == tree.Forbidden:
		return refuses
	case ruling.Grant == nil:
		return saysNothing
	case ruling.Mode == tree.Confirm:
		return asks
	}
	return allows
}
