package guard

import (
	"path"
	"slices"
	"strings"

	"ambit/core/filetree"
	"ambit/core/words"
)

// places holds the folders that decide what a file is worth, with their links followed.
type places struct {
	home     string
	projects []string
	// scratch lists the temporary folders and caches.
	scratch []string
}

func (i *Inspector) knownPlaces() *places {
	if i.places != nil {
		return i.places
	}
	known := &places{home: i.Resolve(i.Home)}
	roots := i.ProjectRoots
	// The first is that of the working directory. If the runtime names its project too, the agent may only be visiting.
	if len(roots) > 1 && i.Disk != nil && !filetree.IsRepository(i.Disk, roots[0]) {
		roots = roots[1:]
	}
	// An agent that is started in the home folder, or above it, has no project.
	for _, root := range roots {
		if resolved := i.Resolve(root); !words.IsWithin(known.home, resolved) {
			known.projects = append(known.projects, resolved)
		}
	}
	if dir := i.Resolve(i.Dir); known.projects == nil && !words.IsWithin(known.home, dir) {
		known.projects = []string{dir}
	}
	known.scratch = strings.Fields(systemScratchFolders)
	for _, cache := range slices.Concat(PackageCaches(), strings.Fields(otherCaches)) {
		known.scratch = append(known.scratch, path.Join(known.home, cache))
	}
	for variable := range strings.FieldsSeq(scratchVariables) {
		if folder := strings.ReplaceAll(i.Env[variable], `\`, "/"); words.IsAbsolutePath(folder) {
			known.scratch = append(known.scratch, i.Resolve(folder))
		}
	}
	i.places = known
	return known
}

// isScratch reports whether a path is in a temporary folder or a cache. The home
// folder and the projects are never that, and neither is a folder that holds one of them.
func (i *Inspector) isScratch(file string) bool {
	known := i.knownPlaces()
	kept := append([]string{known.home}, known.projects...)
	if slices.ContainsFunc(kept, func(folder string) bool { return words.IsWithin(folder, file) }) {
		return false
	}
	isIn := func(folder string) bool { return words.IsWithin(file, folder) }
	if !slices.ContainsFunc(known.scratch, isIn) {
		return false
	}
	// The nearest decides: a cache in the home folder is scratch, and a home folder in /tmp is not.
	kept = append(kept, i.projectOf(file))
	return slices.ContainsFunc(known.scratch, func(scratch string) bool {
		isNearer := func(folder string) bool { return isIn(folder) && words.IsWithin(folder, scratch) }
		return isIn(scratch) && !slices.ContainsFunc(kept, isNearer)
	})
}

// projectOf returns the top folder of the project that holds a path, or "".
// Another worktree of a project's repository counts as a project.
func (i *Inspector) projectOf(file string) string {
	projects := i.knownPlaces().projects
	for _, project := range projects {
		if words.IsWithin(file, project) {
			return project
		}
	}
	if i.Disk == nil {
		return ""
	}
	top := filetree.RepositoryOf(i.Disk, file)
	if top == "" {
		return ""
	}
	main := i.mainWorktree(top)
	if slices.ContainsFunc(projects, func(project string) bool { return i.mainWorktree(project) == main }) {
		return top
	}
	return ""
}

// mainWorktree returns the folder whose repository a worktree belongs to. Any other folder is its own.
func (i *Inspector) mainWorktree(top string) string {
	pointer := strings.TrimPrefix(i.Disk.ReadFile(top+"/.git"), "gitdir: ")
	main, _, isWorktree := strings.Cut(pointer, "/.git/worktrees/")
	switch {
	case !isWorktree:
		return top
	case words.IsAbsolutePath(main):
		return i.Resolve(main)
	}
	return i.Resolve(top + "/" + main)
}

// isBuildOutput reports whether a path is in a cache folder, or in a folder such as "dist" at the top of a package.
// The folders from the top of its project upwards do not count.
func (i *Inspector) isBuildOutput(file, project string) bool {
	home := i.knownPlaces().home
	for ; file != project && file != home && file != path.Dir(file); file = path.Dir(file) {
		if IsCacheFolder(file) || isNamed(buildFolderNames, file) && i.isPackage(path.Dir(file), project) {
			return true
		}
	}
	return false
}

func (i *Inspector) isPackage(folder, project string) bool {
	switch {
	case folder == project:
		return true
	case i.Disk == nil:
		return false
	case folder == i.knownPlaces().home:
		// A stray manifest must not turn ~/bin into build output.
		return false
	}
	for manifest := range strings.FieldsSeq(manifestNames) {
		if i.Disk.Stat(path.Join(folder, manifest)).Kind != filetree.Missing {
			return true
		}
	}
	return false
}
