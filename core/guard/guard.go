// Package guard works out what a call would destroy: uncommitted work, files that
// nothing can bring back, a database, or infrastructure. It also notices a read of a
// key. Where the machine shows that there is nothing to lose, it finds nothing.
//
// The package only describes losses. The authority package turns one into a verdict.
package guard

import (
	"slices"

	"ambit/core/filetree"
	"ambit/core/shell"
)

// Kind is the kind of a loss. It is the name of the built-in rule in a verdict.
type Kind string

// The kinds.
const (
	// Uncommitted is changes and new files in a project that git does not have.
	Uncommitted Kind = "uncommitted"
	// History is commits and stashes that exist nowhere else.
	History      Kind = "history"
	WholeProject Kind = "whole-project"
	// StateFile is a database, key, .env or state file that git does not have.
	StateFile Kind = "state-file"
	// Outside is files that are in no project.
	Outside        Kind = "outside-project"
	Database       Kind = "database"
	Infrastructure Kind = "infrastructure"
	// Remote is files on another machine, or a branch on a remote.
	Remote      Kind = "remote"
	Credentials Kind = "credentials"
)

// Loss is something that a call would destroy or disclose.
type Loss struct {
	Kind Kind
	// Stake says what is lost and the safer way, as a sentence without its subject. It quotes nothing from the call.
	Stake string
	// Examples names some of what is lost. It may be empty.
	Examples string
	// Condition is set where the guard may not look at the machine. It says when there is a loss.
	Condition string
	// Names lists the words that an allow rule must have, to be about this and not about the whole program.
	Names []string
	// Files lists the files that are written over or read, where a rule for files can allow that.
	Files []string
}

// Machine is what the guard may look at. Its paths are absolute and use "/".
type Machine struct {
	shell.Environment
	ProjectRoots []string
	// NoteFolders holds patterns for the folders in which agents keep their own plans and notes.
	NoteFolders []string
	// Disk is nil where there is no machine, as on the page.
	Disk filetree.Disk
	// Git is nil where no process may be started.
	Git Git
	// Resolve follows the links and ".." in a path, which need not exist.
	Resolve func(path string) string
	// Glob returns the files that a shell would expand a pattern to, and whether those are all of them.
	Glob func(pattern string) (found []string, isComplete bool)
	// FindProgram returns the destructive commands of a program, or nil.
	FindProgram func(name string) *Program
}

// Inspector finds the losses of one call. It must be given the call's commands
// in order, since one may save the work that a later one would destroy.
type Inspector struct {
	Machine
	// script holds every command of the call.
	script []*shell.Command

	// current is the command that is being inspected, or nil for a file tool.
	current *shell.Command

	// places is filled in on first use.
	places *places
	// repositories holds what is known of each repository, by its top folder.
	repositories map[string]*repository
	// copied lists what earlier commands have copied or moved.
	copied []copiedFiles
	// readFiles and writtenFiles hold the paths that earlier commands have read and written.
	readFiles    map[string]bool
	writtenFiles map[string]bool
	// freelyDeleted lists the scratch files that earlier commands delete with no loss.
	freelyDeleted []string
	// unstashable holds the edited files that "git stash" would fail on.
	unstashable map[string]bool
}

// NewInspector returns an inspector for a call with these commands, which may be none.
func NewInspector(machine Machine, script []*shell.Command) *Inspector {
	return &Inspector{
		Machine:      machine,
		script:       script,
		repositories: map[string]*repository{},
		readFiles:    map[string]bool{},
		writtenFiles: map[string]bool{},
		unstashable:  map[string]bool{},
	}
}

// Command returns what one command would lose.
func (i *Inspector) Command(command *shell.Command) []Loss {
	i.current = command
	losses := withoutNil(i.programLoss(command), deletedRemoteBranches(command), mirroredToRemote(command))
	switch command.Place {
	case shell.Local:
		losses = slices.Concat(losses, i.gitLosses(command), i.fileLosses(command), withoutNil(i.readLoss(command)))
		i.noteSavedFiles(command)
	case shell.Remote:
		losses = append(losses, withoutNil(i.remoteDeletion(command))...)
	}
	for _, contained := range command.Contained {
		losses = append(losses, i.Command(contained)...)
	}
	return losses
}

// File returns what a file tool would lose by one access, whose path is meant literally unless it reads.
func (i *Inspector) File(access shell.FileAccess) []Loss {
	i.current = nil
	if access.Effect == shell.Reads {
		// Only a search reads the files in a folder. Another tool lists them.
		access.Recursive = access.Selection != nil
		return withoutNil(i.credentialsIn(access))
	}
	return withoutNil(i.fileToolLoss(access))
}

func withoutNil(losses ...*Loss) []Loss {
	var found []Loss
	for _, loss := range losses {
		if loss != nil {
			found = append(found, *loss)
		}
	}
	return found
}

// withNames gives each of some losses the words that a rule must have.
func withNames(losses []Loss, names ...string) []Loss {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	for index := range losses {
		losses[index].Names = names
	}
	return losses
}
