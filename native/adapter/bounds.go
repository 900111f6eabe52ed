package adapter

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/guard"
	"ambit/core/words"
)

// Bounds is what a step may touch, whichever adapter runs it. Every path in it has its links resolved.
type Bounds struct {
	Home    string
	Project string
	// Dir is the step's working directory.
	Dir string
	// ReadOnly lists the files and folders that a step may never write.
	ReadOnly []string
	// Hidden lists the files and folders that a step may never read.
	Hidden []string
	// Caches lists the package managers' caches, which a step may write at the level Workspace.
	Caches []string
	// Env is the environment, without any model provider's key.
	Env map[string]string
	// Resolve returns a path with its links resolved.
	Resolve func(string) string
}

// NewBounds returns the bounds for steps in the world's project. The keyVariables name environment
// variables that hold a model provider's key, besides the well-known ones.
func NewBounds(world authority.World, keyVariables ...string) Bounds {
	own := world.OwnFiles
	project := world.Resolve(world.ProjectRoots[0])
	readOnly := []string{
		project + "/.git",
		project + "/.ambit",
		own.ConfigDir,
		own.StateDir,
		own.Database,
		own.Database + "-wal",
		own.Database + "-shm",
	}
	readOnly = append(readOnly, own.Programs...)
	for _, hook := range own.Hooks {
		readOnly = append(readOnly, hook.UserFiles()...)
	}
	hidden := slices.Concat(
		joinAll(world.Home, credentialFiles()),
		world.KeyFiles(),
		[]string{own.KeyFile, own.BackupsDir, own.AgentDir},
	)
	return Bounds{
		Home:     world.Resolve(world.Home),
		Project:  project,
		Dir:      world.Resolve(world.Dir),
		ReadOnly: resolveAll(world, readOnly),
		Hidden:   resolveAll(world, hidden),
		Caches:   resolveAll(world, joinAll(world.Home, guard.PackageCaches())),
		Env:      WithoutProviderKeys(world.Env, keyVariables...),
		Resolve:  world.Resolve,
	}
}

// credentialFiles lists where common tools keep credentials, relative to the home folder.
func credentialFiles() []string {
	return []string{
		".ssh",
		".gnupg",
		".aws",
		".azure",
		".kube",
		".docker",
		".netrc",
		".npmrc",
		".pypirc",
		".pgpass",
		".pg_service.conf",
		".my.cnf",
		".mylogin.cnf",
		".s3cfg",
		".databrickscfg",
		".oci",
		".fly/config.yml",
		".gem/credentials",
		".git-credentials",
		".password-store",
		".vault-token",
		".terraform.d/credentials.tfrc.json",
		".cargo/credentials.toml",
		".config/gcloud",
		".config/gh",
		".config/glab-cli",
		".config/git/credentials",
		".config/containers/auth.json",
		".config/doctl",
		".config/rclone",
		".config/stripe",
		".config/op",
		".local/share/keyrings",
		"Library/Keychains",
		".cache/huggingface/token",
	}
}

func joinAll(folder string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(folder, name)
	}
	return paths
}

// resolveAll resolves the links in each of files, and drops the paths that are not set.
func resolveAll(world authority.World, files []string) []string {
	var resolved []string
	for _, file := range files {
		if file != "" && file != "." {
			resolved = append(resolved, world.Resolve(file))
		}
	}
	return resolved
}

// Within reports whether a file is one of folders, or in one.
func Within(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return words.IsWithin(file, folder) })
}

// ProjectWritable reports whether a step may write the project. It may not if the project contains the home
// folder, since it could then change any of the user's files.
func (b Bounds) ProjectWritable() bool { return !Within(b.Home, b.Project) }

// RealPath returns the absolute path of name with its links resolved. A relative name starts at Dir.
func (b Bounds) RealPath(name string) string {
	if words.IsAbsolutePath(name) {
		return b.Resolve(name)
	}
	return b.Resolve(b.Dir + "/" + name)
}

// CheckAccess returns the reason why a step that is confined to root may not read file, or may not write it
// if writes is set. The links in file must already be resolved.
func (b Bounds) CheckAccess(file, root string, writes bool) error {
	switch {
	case !Within(file, root):
		return fmt.Errorf("%s is outside %s", file, root)
	case Within(file, b.Hidden...):
		return fmt.Errorf("%s holds credentials, and is hidden", file)
	case !writes:
		return nil
	case Within(b.Home, root):
		return fmt.Errorf("%s holds the home folder, and so is read-only; work in a project's folder", root)
	case Within(file, b.ReadOnly...), inGitFolder(file):
		return fmt.Errorf("%s is read-only", file)
	}
	return nil
}

func inGitFolder(file string) bool {
	return slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git")
}

// mountableFolder returns the resolved path of a folder, or the reason why it is not safe to mount
// the whole folder in a container or a WebAssembly module.
func (b Bounds) mountableFolder(name string) (string, error) {
	folder := b.RealPath(name)
	overlaps := func(other string) bool { return Within(other, folder) || Within(folder, other) }
	systemPaths := append(b.socketPaths(), "/proc", "/sys", "/dev")
	info, err := os.Stat(folder)
	switch {
	case err != nil || !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", name)
	case Within(b.Home, folder):
		return "", fmt.Errorf("%s holds the home folder", name)
	case strings.HasPrefix(folder, b.Home+"/."):
		return "", fmt.Errorf("%s is in a hidden folder of your home, where programs keep their settings", name)
	case slices.ContainsFunc(b.Hidden, overlaps):
		return "", fmt.Errorf("%s holds credentials", name)
	case slices.ContainsFunc(systemPaths, overlaps):
		return "", fmt.Errorf("%s holds the system's sockets or devices", name)
	}
	return folder, nil
}

// socketPaths lists the sockets, and folders of sockets, of daemons such as Docker and ssh-agent.
// A step that could connect to one could have the daemon act outside the bounds.
func (b Bounds) socketPaths() []string {
	paths := []string{b.Resolve("/run"), b.Resolve("/var/run")}
	for _, variable := range []string{"XDG_RUNTIME_DIR", "DOCKER_HOST", "CONTAINER_HOST", "SSH_AUTH_SOCK"} {
		socket := strings.TrimPrefix(b.Env[variable], "unix://")
		if path.IsAbs(socket) {
			paths = append(paths, b.Resolve(socket))
		}
	}
	return slices.Compact(paths)
}
