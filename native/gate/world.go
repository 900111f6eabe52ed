package gate

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/filetree"
	"ambit/core/shell"
	"ambit/curated"
	"ambit/native/discover"
	"ambit/native/store"
	"ambit/readers/ambittoml"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/project"
	"ambit/readers/runtimes"
)

// World is this machine as the policy sees it.
func (g *Gate) World() authority.World {
	m := g.Machine
	root := m.ProjectRoot()
	programs := discover.RunningPrograms()
	database, _ := filepath.Abs(discover.DatabasePath(m)) // it fails only without a working directory
	return authority.World{
		Environment: shell.Environment{
			Dir:       m.Dir,
			Home:      m.Home,
			Env:       m.Env,
			RepoRoot:  root,
			AmbitPath: programs.Ambit,
		},
		ProjectRoots:    slices.Compact(append([]string{cmp.Or(root, "/")}, g.Roots...)),
		CaseInsensitive: m.OS == host.Windows || m.OS == host.MacOS,
		OwnFiles: authority.OwnFiles{
			ConfigDir:  path.Dir(ambittoml.UserFile(&m)),
			StateDir:   m.StateDir(),
			BackupsDir: configedit.BackupsDir(&m),
			AgentDir:   m.AgentDir(),
			Database:   filepath.ToSlash(database),
			KeyFile:    filepath.ToSlash(store.KeyFile(database)),
			Programs:   []string{programs.Ambit, programs.Hook},
			Hooks:      g.runtimes.HookGuards(&m),
		},
		KeyFiles:   func() []string { return configedit.WithBackupsBeside(&m, runtimes.KeyFiles(m)) },
		Resolve:    Resolve,
		Glob:       func(pattern string) ([]string, bool) { return filetree.Glob(newDisk(&m), pattern) },
		ReadFile:   newDisk(&m).ReadFile,
		Exists:     exists,
		Branch:     m.Branch,
		FindServer: g.FindServer,
		Tasks: func(runner, dir string) []string {
			inDir := m
			inDir.Dir = dir
			return project.Tasks(inDir, runner)
		},
		NoteFolders: g.runtimes.NoteFolders(&m),
		FindProgram: curated.DestructiveProgram,
	}
}

// cachingWorld is the world of one decision, in which the same paths and
// folders come up again and again. A longer-lived world must see links that change.
func (g *Gate) cachingWorld() authority.World {
	world := g.World()
	type link struct {
		target string
		exists bool
	}
	known := map[string]link{}
	cachedLinkTarget := func(file string) (string, bool) {
		found, isKnown := known[file]
		if !isKnown {
			found.target, found.exists = linkTarget(file)
			known[file] = found
		}
		return found.target, found.exists
	}
	world.Disk = newDisk(&g.Machine)
	world.Glob = func(pattern string) ([]string, bool) { return filetree.Glob(world.Disk, pattern) }
	resolved := map[string]string{}
	world.Resolve = func(file string) string {
		if _, isKnown := resolved[file]; !isKnown {
			resolved[file] = resolveWith(cachedLinkTarget, file)
		}
		return resolved[file]
	}
	return world
}

// Resolve follows links and ".." as the kernel would, through a path that need not all exist.
func Resolve(file string) string { return resolveWith(linkTarget, file) }

func resolveWith(linkTarget func(string) (target string, exists bool), file string) string {
	const maxLinks = 40
	resolved, rest := splitPath(file)
	links := 0
	// Nothing under a missing folder can be a link, until a ".." leads back out of it.
	mayExist := true
	for len(rest) > 0 {
		name := rest[0]
		rest = rest[1:]
		next := path.Join(resolved, name)
		var target string
		if mayExist || name == ".." {
			target, mayExist = linkTarget(next)
		}
		if target == "" || links == maxLinks {
			resolved = next
			continue
		}
		links++
		root, names := splitPath(target)
		if filepath.IsAbs(target) {
			resolved = root
		}
		rest = append(names, rest...)
	}
	return resolved
}

// splitPath returns the root of a path's volume, and the names after it.
func splitPath(file string) (root string, names []string) {
	volume := filepath.VolumeName(file)
	return volume + "/", strings.Split(filepath.ToSlash(file[len(volume):]), "/")
}

// linkTarget returns "" for anything but a link.
func linkTarget(file string) (target string, exists bool) {
	info, err := os.Lstat(file)
	if err != nil {
		return "", false
	}
	if info.Mode()&os.ModeSymlink != 0 {
		target, _ = os.Readlink(file) // one that has just gone counts as no link
	}
	return target, true
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
