// Package git asks a repository what is uncommitted or unpushed, for the gate's guard. It is the only
// process that a verdict may start. It writes nothing, and runs no program that a config names.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ambit/core/guard"
	"ambit/core/words"
	"ambit/native/process"
)

// Reader runs git for one decision. It is a guard.Git.
type Reader struct {
	// Env is the gate's environment, of which git gets only what it needs to find the user's own settings.
	Env map[string]string
	// Projects lists the folders from which git itself must not come, unless they hold Home.
	Projects []string
	Home     string
	// Deadline is when any git that still runs is ended.
	Deadline time.Time

	// answers holds what git has printed for each question, since a verdict may be worked out more than once.
	answers map[string]answer
}

type answer struct {
	output string
	err    error
}

// Status lists the files that differ from the last commit.
// It does not look inside submodules, which have configs of their own.
func (r *Reader) Status(top string, query guard.StatusQuery) ([]guard.Change, error) {
	args, err := r.withoutFilters(top)
	if err != nil {
		return nil, err
	}
	args = append(args, "-C", query.Dir, "status", "--porcelain=v1", "-z", "--no-renames", "--ignore-submodules=all",
		"--untracked-files="+string(query.Untracked))
	if query.Untracked != guard.NoUntracked {
		args = append(args, "--ignored=matching")
	}
	output, err := r.run(top, slices.Concat(args, []string{"--"}, query.Pathspecs)...)
	if err != nil {
		return nil, err
	}
	var changes []guard.Change
	const pathStart = len("XY ")
	for item := range strings.SplitSeq(output, "\x00") {
		if len(item) > pathStart {
			changes = append(changes, guard.Change{Staged: item[0], Unstaged: item[1], Path: item[pathStart:]})
		}
	}
	return changes, nil
}

// withoutFilters returns the options that turn off each filter in a repository's settings. A status
// would run a file's filter to compare it, so a file that has one and was touched counts as changed.
func (r *Reader) withoutFilters(top string) ([]string, error) {
	keys, err := r.run(top, "config", "--list", "--name-only", "-z")
	if err != nil {
		return nil, err
	}
	var settings []string
	for key := range strings.SplitSeq(keys, "\x00") {
		switch {
		case !strings.HasPrefix(key, "filter."):
		case strings.Contains(key, "="):
			return nil, errors.New("the repository has a filter that cannot be turned off")
		default:
			// An empty command is none, and an empty "required" is false.
			settings = append(settings, "-c", key+"=")
		}
	}
	return settings, nil
}

// FilesIn returns those of some paths from the top that a commit has, and all that it has under them.
func (r *Reader) FilesIn(top, commit string, paths []string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only", "--", commit}
	output, err := r.run(top, append(args, paths...)...)
	if err != nil && strings.Contains(err.Error(), "Not a valid object name") {
		return nil, guard.ErrNoCommit
	}
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// Stashes counts the stashes.
func (r *Reader) Stashes(top string) (int, error) {
	return r.countCommits(top, "--walk-reflogs", "refs/stash")
}

// CommitsOnlyOn counts the commits that some refs lead to and no other ref does. The branch
// that is checked out cannot be deleted, so a pattern is not taken to cover it.
func (r *Reader) CommitsOnlyOn(top string, refs []string) (int, error) {
	var wanted, others []string
	for _, ref := range refs {
		others = append(others, "--exclude="+ref)
		if strings.Contains(ref, "*") {
			wanted = append(wanted, "--glob="+ref, "^HEAD")
		} else {
			wanted = append(wanted, ref)
		}
	}
	return r.countCommits(top, slices.Concat(wanted, []string{"--not"}, others, []string{"--glob=refs/*"})...)
}

// CommitsOnlyInReflog counts the commits that only the reflog leads to.
func (r *Reader) CommitsOnlyInReflog(top string) (int, error) {
	return r.countCommits(top, "--reflog", "--not", "--all")
}

// UnpushedCommits counts the commits that no remote is known to have. Each stash counts as one.
func (r *Reader) UnpushedCommits(top string) (int, error) {
	onBranches, err := r.countCommits(top, "--branches", "HEAD", "--not", "--remotes")
	if err != nil {
		return 0, err
	}
	stashes, err := r.Stashes(top)
	return onBranches + stashes, err
}

func (r *Reader) countCommits(top string, revisions ...string) (int, error) {
	args := append([]string{"rev-list", "--count", "--ignore-missing"}, revisions...)
	output, err := r.run(top, append(args, "--")...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(output))
}

// run returns what git prints in the repository whose top folder is top.
func (r *Reader) run(top string, args ...string) (string, error) {
	question := top + "\x00" + strings.Join(args, "\x00")
	known, isKnown := r.answers[question]
	if !isKnown {
		known.output, known.err = r.start(top, args)
		if r.answers == nil {
			r.answers = map[string]answer{}
		}
		r.answers[question] = known
	}
	return known.output, known.err
}

func (r *Reader) start(top string, args []string) (string, error) {
	program, err := r.findProgram(top)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithDeadline(context.Background(), r.Deadline)
	defer cancel()
	// A config can name a program for each of these.
	inert := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"}
	command := exec.CommandContext(ctx, program, slices.Concat(inert, args)...)
	command.Dir = top
	command.Env = r.environment(top)
	// A child of git must not hold the answer up by keeping its output open.
	command.WaitDelay = 50 * time.Millisecond
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	switch {
	case ctx.Err() != nil:
		return "", errors.New("git took too long")
	case err != nil && stderr.Len() > 0:
		firstLine, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git failed: %s", strings.TrimPrefix(firstLine, "fatal: "))
	case err != nil:
		return "", fmt.Errorf("git failed: %w", err)
	}
	return string(output), nil
}

// findProgram returns the first git on PATH that no project could have put there.
func (r *Reader) findProgram(top string) (string, error) {
	programs, err := process.FindExecutables("git", r.Env, top)
	if err != nil {
		return "", err
	}
	for _, program := range programs {
		holdsProgram := func(folder string) bool {
			return words.IsWithin(filepath.ToSlash(program), folder) && !words.IsWithin(r.Home, folder)
		}
		if !holdsProgram(top) && !slices.ContainsFunc(r.Projects, holdsProgram) {
			return program, nil
		}
	}
	return "", errors.New("the only git on PATH is inside the project")
}

func (r *Reader) environment(top string) []string {
	environment := []string{
		// Without this, a status writes the index and runs a hook for that.
		"GIT_OPTIONAL_LOCKS=0",
		// A partial clone would fetch a missing object, by whatever program its config names.
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none",
		// A damaged repository must fail, and not be passed over for one further up.
		"GIT_CEILING_DIRECTORIES=" + path.Dir(top),
		"LC_ALL=C",
	}
	const passedOn = `PATH Path HOME XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM
		USERPROFILE SystemRoot DEVELOPER_DIR`
	for name := range strings.FieldsSeq(passedOn) {
		if value, isSet := r.Env[name]; isSet {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}
