package guard

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// This file has the losses on other machines, whose files the guard cannot see.

// deletedRemoteBranches returns the loss of a push that deletes. The floor has already dealt with a forced one.
func deletedRemoteBranches(command *shell.Command) *Loss {
	push := command.Push()
	loss := &Loss{Kind: Remote, Names: []string{"git", "push"}}
	switch {
	case push.Deleted != nil:
		loss.Stake = "deletes a branch or a tag on the remote, for everyone; check that it is merged first"
		loss.Examples = words.ShortList(push.Deleted, 2)
	case push.Branches != nil && slices.Contains(command.Argv, "--prune"):
		loss.Stake = "deletes each branch on the remote that is not here; --dry-run would list them"
	default:
		return nil
	}
	return loss
}

// mirroredToRemote returns the loss of a command such as "rsync --delete" to another machine, or nil.
func mirroredToRemote(command *shell.Command) *Loss {
	mirrorsToRemote := func(copied shell.Copy) bool { return copied.Mirrors && copied.IsToRemote }
	if !slices.ContainsFunc(command.Copies, mirrorsToRemote) {
		return nil
	}
	return &Loss{
		Kind:  Remote,
		Stake: "deletes every file on the other machine that the source lacks; --dry-run would list them",
		Names: []string{command.Name()},
	}
}

// remoteDeletion returns the loss of a command that deletes in bulk on another machine, or nil.
func (i *Inspector) remoteDeletion(command *shell.Command) *Loss {
	for _, access := range command.Accesses {
		file := path.Clean(access.Path)
		isBulk := access.Recursive || strings.Contains(file, "*")
		if access.Destroys && access.Effect == shell.Removes && isBulk && !i.isRemoteScratch(file) {
			stake := "deletes files in bulk on another machine, where Ambit cannot see what they are; list them first"
			return &Loss{Kind: Remote, Stake: stake, Names: []string{command.Name()}}
		}
	}
	return nil
}

// isRemoteScratch reports whether the names in a path on another machine show that it holds nothing of worth.
func (i *Inspector) isRemoteScratch(file string) bool {
	// A "~" there was expanded to this machine's home folder, which may lie in a temporary one.
	file = strings.TrimPrefix(file, i.Home)
	isInSystemScratch := slices.ContainsFunc(strings.Fields(systemScratchFolders), func(folder string) bool {
		return words.IsWithin(file, folder)
	})
	return isInSystemScratch ||
		hasPartNamed(cacheFolderNames+" tmp cache .cache", file) ||
		isNamed(cacheFileNames+" "+outputFileNames+" dist build target", shell.TrimCatchAlls(file))
}
