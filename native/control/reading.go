package control

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"ambit/core/authority"
	"ambit/core/filetree"
	"ambit/core/shell"
)

// This file has the reading of files that is no step of its own, and still obeys the rules for reads.

// CheckRead returns the reason why the agent may not read a file under root without a question, or nil.
func (p *Plane) CheckRead(name, root string) error {
	if err := p.Bounds.CheckAccess(p.Bounds.RealPath(name), root, false); err != nil {
		return err
	}
	if verdict := decideRead(p.Policy(), name); verdict.Decision != authority.Allow {
		return errors.New(verdict.Reason)
	}
	return nil
}

func decideRead(policy *authority.Policy, file string) authority.Verdict {
	return policy.Decide(authority.Call{Files: []authority.File{{Path: file, Effect: shell.Reads}}})
}

// Walk is a pass over the project's files that leaves out what git ignores, and follows no link.
type Walk struct {
	// Start is the real path of a folder or a file.
	Start string
	// IsWanted chooses files by their paths.
	IsWanted func(file string) bool
	// Visit is called for each wanted file that the agent may read. It returns false to end the walk.
	Visit func(file string) bool
}

// WalkReadable makes a walk. It counts the wanted files that the rules keep from the agent, or that cannot be read.
func (p *Plane) WalkReadable(ctx context.Context, walk Walk) (leftOut int, err error) {
	policy := p.Policy()
	ignored := filetree.NewIgnored(policy.Disk, walk.Start)
	err = filepath.WalkDir(walk.Start, func(file string, entry fs.DirEntry, err error) error {
		file = filepath.ToSlash(file)
		isStart := file == walk.Start
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && isStart:
			return err
		case err != nil:
			leftOut++
		case entry.IsDir() && !isStart && (entry.Name() == ".git" || ignored.Has(file, filetree.Folder)):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !isStart && ignored.Has(file, filetree.File) || !walk.IsWanted(file):
		case !p.mayRead(policy, file):
			leftOut++
		case !walk.Visit(file):
			return fs.SkipAll
		}
		return nil
	})
	return leftOut, err
}

func (p *Plane) mayRead(policy *authority.Policy, file string) bool {
	isInBounds := p.Bounds.CheckAccess(file, p.Bounds.Project, false) == nil
	return isInBounds && decideRead(policy, file).Decision == authority.Allow
}
