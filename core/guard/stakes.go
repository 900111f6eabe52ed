package guard

import (
	"fmt"
	"path"
	"slices"

	"ambit/core/filetree"
	"ambit/core/words"
)

// This file puts the files that would be lost into words.

// loss returns the worst that the tally has found, or nil.
// freeFiles is how many ordinary untracked files may go with no loss.
func (t *tally) loss(freeFiles int) *Loss {
	var loss *Loss
	switch {
	case t.overriding != nil:
		return t.overriding
	case t.outside != nil:
		loss = t.lossOf(Outside, t.outside, "file", " outside the project; "+t.saferWay(t.outside))
	case t.edited != nil && len(t.stateFiles)+len(t.untracked) > 0:
		loss = t.mixedLoss()
	case t.edited != nil:
		loss = t.editedLoss(t.edited)
	case t.stateFiles != nil:
		loss = t.stateFileLoss()
	case len(t.untracked) > freeFiles:
		loss = t.lossOf(Uncommitted, t.untracked, "file", " that git does not have; "+t.saferWay(t.untracked))
	default:
		return t.doubt
	}
	if t.action == overwrites {
		loss.Files = slices.Concat(t.outside, t.edited, t.stateFiles, t.untracked)
	}
	return loss
}

// mixedLoss returns the loss of both edited files and files that git does not have.
func (t *tally) mixedLoss() *Loss {
	others := slices.Concat(t.stateFiles, t.untracked)
	stake := fmt.Sprintf("discards changes in %s and %s %s that git does not have; %s",
		words.Count(len(t.edited), "file"),
		t.action,
		words.Count(len(others), "file"),
		t.howToKeep(t.edited, "git stash --all"),
	)
	worstFirst := slices.Concat(t.stateFiles, t.edited, t.untracked)
	return &Loss{Kind: Uncommitted, Stake: stake, Examples: t.examples(worstFirst)}
}

// howToKeep returns the safer way for edited files, which is a command such as "git stash" if that would work.
func (i *Inspector) howToKeep(files []string, stash string) string {
	switch {
	case slices.ContainsFunc(files, func(file string) bool { return i.unstashable[file] }):
		return "a copy made first would keep them"
	case filetree.RepositoryOf(i.Disk, files[0]) != filetree.RepositoryOf(i.Disk, i.Resolve(i.Dir)):
		return "`" + stash + "` in their own repository would keep them"
	}
	return "`" + stash + "` would keep them"
}

func (t *tally) stateFileLoss() *Loss {
	noun := stateFileNoun(t.stateFiles[0])
	files := slices.Concat(t.stateFiles, t.untracked)
	if len(files) == 1 {
		return t.lossOf(StateFile, files, noun, " that git does not have; "+t.saferWay(files))
	}
	return t.lossOf(StateFile, files, "file", " that git does not have, among them a "+noun+"; "+t.saferWay(files))
}

// lossOf returns a loss whose stake starts like "deletes 3 files", and goes on with rest.
func (t *tally) lossOf(kind Kind, files []string, noun, rest string) *Loss {
	amount := words.Count(len(files), noun)
	if len(t.isCounted) >= maxCountedFiles {
		amount = "at least " + amount
	}
	return &Loss{Kind: kind, Stake: string(t.action) + " " + amount + rest, Examples: t.examples(files)}
}

func (t *tally) saferWay(files []string) string {
	pronoun := "them"
	if len(files) == 1 {
		pronoun = "it"
	}
	if t.action == overwrites {
		return "a copy made first would keep " + pronoun
	}
	return "moving " + pronoun + " aside would keep " + pronoun
}

// editedLoss returns nil for no files.
func (i *Inspector) editedLoss(files []string) *Loss {
	if len(files) == 0 {
		return nil
	}
	return &Loss{
		Kind:     Uncommitted,
		Stake:    "discards changes in " + words.Count(len(files), "file") + "; " + i.howToKeep(files, "git stash"),
		Examples: i.examples(files),
	}
}

// displayPath returns a path from its project's top, or else from the home folder.
func (i *Inspector) displayPath(file string) string {
	known := i.knownPlaces()
	for _, project := range known.projects {
		if words.IsWithin(file, project) && file != project {
			return filetree.Relative(project, file)
		}
	}
	if words.IsWithin(file, known.home) {
		return path.Join("~", filetree.Relative(known.home, file))
	}
	return file
}

// examples names the first few of some files.
func (i *Inspector) examples(files []string) string {
	const named = 2
	shown := slices.Clone(files)
	for index := range min(len(shown), named+1) {
		shown[index] = i.displayPath(shown[index])
	}
	return words.ShortList(shown, named)
}
