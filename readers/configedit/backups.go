package configedit

import (
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"

	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/edit"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// Each config that Ambit has changed has a folder of numbered backups. A backup that an undo will read
// has the addition that it is for in its name, as in "0007.for-1a2b3c4d.bak", until that addition is undone.

const (
	backupExtension = ".bak"
	// absentExtension ends the name of an empty backup, which says that there was no file.
	absentExtension = ".absent"
	additionMark    = ".for-"
	// besideMark stands between a config's name and the time, in the name of a backup
	// that version 0.1 left beside it. An undo reads those too.
	besideMark = ".ambit-"
)

// BackupsDir returns the folder of all backups, or "" where there is no home for one.
func BackupsDir(m *host.Machine) string {
	if m.StateDir() == "" {
		return ""
	}
	return m.StateDir() + "/backups"
}

// backupDirOf returns the folder of one config's backups.
func backupDirOf(m *host.Machine, file string) string {
	if BackupsDir(m) == "" {
		return ""
	}
	return BackupsDir(m) + "/" + strings.TrimPrefix(path.Base(file), ".") + "-" + shortHash(file)
}

func shortHash(text string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // writing to a hash never fails
	return fmt.Sprintf("%08x", hash.Sum32())
}

// backupName is the name of a file in a folder of backups.
type backupName struct {
	number int
	// addition is the hash of what the change added, while that has not been undone. Otherwise it is empty.
	addition  string
	extension string
}

func (n backupName) String() string {
	if n.addition == "" {
		return fmt.Sprintf("%04d%s", n.number, n.extension)
	}
	return fmt.Sprintf("%04d%s%s%s", n.number, additionMark, n.addition, n.extension)
}

// parseBackupNames returns those of names that are backups, the oldest first.
func parseBackupNames(names []string) []backupName {
	var backups []backupName
	for _, name := range names {
		extension := path.Ext(name)
		digits, addition, _ := strings.Cut(strings.TrimSuffix(name, extension), additionMark)
		number, err := strconv.Atoi(digits)
		if err == nil && (extension == backupExtension || extension == absentExtension) {
			backups = append(backups, backupName{number: number, addition: addition, extension: extension})
		}
	}
	slices.SortFunc(backups, func(a, b backupName) int { return a.number - b.number })
	return backups
}

func isForAnUndo(name backupName) bool { return name.addition != "" }

// BackupPlan is what a change does to the folder of its file's backups. It holds names in that folder.
type BackupPlan struct {
	// Write is where the file goes as it was before the change. It is empty if no backup is needed.
	Write string
	// Rename and Remove are for after the change has been made.
	Rename map[string]string
	Remove []string
}

// PlanBackups plans the backup of a change, given the names that are in its BackupDir.
//
// The newest backup stays, for a person who wants the old file. So does each one that an undo will read.
// While there are any of those, the oldest stays too: it shows what to leave when the last one is undone.
func (c *Change) PlanBackups(names []string) BackupPlan {
	backups := parseBackupNames(names)
	hadAdditions := slices.ContainsFunc(backups, isForAnUndo)
	plan := BackupPlan{Rename: map[string]string{}}
	older := len(backups)
	if next, isNeeded := c.nextBackup(backups); isNeeded {
		plan.Write = next.String()
		backups = append(backups, next)
	}

	renamed := slices.Clone(backups)
	for i := range older {
		if slices.Contains(c.undone, backups[i].addition) {
			renamed[i].addition = ""
		}
	}
	keepsOldest := hadAdditions && slices.ContainsFunc(renamed, isForAnUndo)
	for i, name := range renamed {
		isKept := isForAnUndo(name) || i == len(renamed)-1 || i == 0 && keepsOldest
		if !isKept {
			plan.Remove = append(plan.Remove, backups[i].String())
		} else if name != backups[i] {
			plan.Rename[backups[i].String()] = name.String()
		}
	}
	return plan
}

func (c *Change) nextBackup(backups []backupName) (next backupName, isNeeded bool) {
	next = backupName{number: 1, addition: c.addition, extension: backupExtension}
	if len(backups) > 0 {
		next.number = backups[len(backups)-1].number + 1
	}
	if c.Before == nil {
		next.extension = absentExtension
	}
	return next, !c.WrittenByAmbit && (c.Before != nil || c.addition != "")
}

// additionID is what a backup's name has of the words that describe an addition.
func additionID(words []string) string { return shortHash(strings.Join(words, "\x00")) }

// noteAddition keeps a file's next backup until noteUndone is called with the same words.
func (e *Editor) noteAddition(file string, words ...string) {
	if change := e.changeOf(file); change != nil && change.addition == "" {
		change.addition = additionID(words)
	}
}

// hasAddition reports whether a file has a backup that noteAddition has kept with these words.
func (e *Editor) hasAddition(file string, words ...string) bool {
	addition := additionID(words)
	return slices.ContainsFunc(e.backupNames(file), func(name backupName) bool { return name.addition == addition })
}

func (e *Editor) noteUndone(file string, words ...string) {
	if change := e.changeOf(file); change != nil {
		change.undone = append(change.undone, additionID(words))
	}
}

// WithBackupsBeside returns files, and the backups that version 0.1 left beside them.
func WithBackupsBeside(m *host.Machine, files []string) []string {
	all := slices.Clone(files)
	for _, file := range files {
		all = append(all, backupsBeside(m, file)...)
	}
	return all
}

func backupsBeside(m *host.Machine, file string) []string {
	var paths []string
	for _, name := range m.List(path.Dir(file)) {
		if strings.HasPrefix(name, path.Base(file)+besideMark) {
			paths = append(paths, path.Join(path.Dir(file), name))
		}
	}
	return paths
}

// movedBackup returns the path that "ambit doctor --fix" moves a backup to, from beside a file.
func movedBackup(m *host.Machine, file, backup string) string {
	return path.Join(backupDirOf(m, file), path.Base(backup))
}

// ReportBackupsBeside adds a problem for each backup that version 0.1 left beside one of some files.
func ReportBackupsBeside(s *scan.Scan, files []string) {
	for _, file := range files {
		for _, backup := range backupsBeside(s.Machine, file) {
			message := "an earlier Ambit left this copy of " + path.Base(file) + " here"
			if s.GitStateOf(backup) >= host.Untracked {
				message += ", where git does not ignore it"
			}
			message += "; move it to Ambit's private folder, or delete it"
			problem := setup.NewProblem(setup.BackupLeft, backup, 1, message)
			if BackupsDir(s.Machine) != "" {
				const title = "Move the backup to Ambit's private folder"
				problem = problem.WithRepair(&setup.Repair{Title: title, MoveTo: movedBackup(s.Machine, file, backup)})
			}
			s.AddProblem(problem)
		}
	}
}

// backupPaths returns the paths of a file's backups, the oldest first.
func (e *Editor) backupPaths(file string) []string {
	var paths []string
	if BackupsDir(e.scan.Machine) != "" {
		paths = backupsBeside(e.scan.Machine, movedBackup(e.scan.Machine, file, file))
	}
	paths = append(paths, backupsBeside(e.scan.Machine, file)...)
	for _, name := range e.backupNames(file) {
		paths = append(paths, path.Join(backupDirOf(e.scan.Machine, file), name.String()))
	}
	return paths
}

func (e *Editor) backupNames(file string) []backupName {
	dir := backupDirOf(e.scan.Machine, file)
	if dir == "" {
		return nil
	}
	return parseBackupNames(e.scan.List(dir))
}

// openBackup returns a file as a backup has it, or nil if that does not parse.
func (e *Editor) openBackup(file, backup string) *edit.File {
	data, err := e.scan.ReadFile(backup)
	if err != nil || path.Ext(backup) == absentExtension {
		return absentFile(file)
	}
	opened, err := edit.Open(data, syntaxOf(file))
	if err != nil {
		return nil
	}
	return opened
}

// backupWithout returns the newest backup of a file in which find finds nothing.
// That is the file as it was before Ambit added the thing. With no such backup it is an absent file.
func (e *Editor) backupWithout(file string, find finder) *edit.File {
	for _, backup := range slices.Backward(e.backupPaths(file)) {
		if opened := e.openBackup(file, backup); opened != nil && find(opened.Root) == nil {
			return opened
		}
	}
	return absentFile(file)
}

// originalForRemoving returns the file whose layout to restore when key is taken out of a file. That is original,
// unless it holds an earlier addition that has been undone since, and so would leave an empty list or file behind.
func (e *Editor) originalForRemoving(file string, root *doc.Node, key []string, original *edit.File) *edit.File {
	for length := len(key) - 1; length >= 0; length-- {
		container := root.At(key[:length]...)
		if len(container.Items())+len(container.Members()) > 1 {
			break
		}
		if !original.Root.At(key[:length]...).IsEmpty() {
			return e.firstOriginal(file, original)
		}
	}
	return original
}

// firstOriginal returns a file as it was before any of Ambit's present additions, or else fallback.
func (e *Editor) firstOriginal(file string, fallback *edit.File) *edit.File {
	names := e.backupNames(file)
	if !slices.ContainsFunc(names, isForAnUndo) {
		return fallback
	}
	first := e.openBackup(file, path.Join(backupDirOf(e.scan.Machine, file), names[0].String()))
	if first == nil {
		return fallback
	}
	return first
}

func absentFile(file string) *edit.File {
	absent, _ := edit.Open(nil, syntaxOf(file)) // no text is always valid
	return absent
}
