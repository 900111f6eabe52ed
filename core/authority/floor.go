package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// floorRule is one thing that no setting lets an agent do unasked.
type floorRule struct {
	name, reason string
	holds        func(part) bool
}

const byHand = "run it yourself, outside the agent; no setting lifts the floor"

func (e *examined) first(decision Decision, rules []floorRule, hazards map[shell.Hazard]floorRule) *Verdict {
	for _, hazard := range []shell.Hazard{shell.ForkBomb, shell.RunsDownload, shell.RunsDecoded, shell.TooComplex} {
		if source, seen := e.hazards[hazard]; seen && hazards[hazard].name != "" {
			return part{text: source}.verdict(decision, FloorLayer, hazards[hazard].name, hazards[hazard].reason, byHand)
		}
	}
	for _, part := range e.parts {
		for _, r := range rules {
			if r.holds(part) {
				return part.verdict(decision, FloorLayer, r.name, r.reason, byHand)
			}
		}
	}
	return nil
}

func (p *Policy) floorRefuses(call *examined) *Verdict {
	return call.first(Deny, []floorRule{
		{"wipe", "would wipe the root, a system folder or the home folder", anyTouch(p.wipes)},
		{"disk", "would format or overwrite a disk", overwritesDisk},
		{"force-push", "would overwrite or delete main or master", p.destroysDefaultBranch},
		{"git-folder", "would change git's own files with a file tool", editsGitFolder},
		{"own-files", "would change Ambit's files, which hold an agent's limits", anyTouch(p.changesOwnFile)},
		{"own-key", "would read Ambit's key", anyTouch(p.readsKey)},
		{"own-hook", "would remove or switch off Ambit's hook", p.removesHook},
		{"own-command", "changes an agent's limits, which only a person may do", changesLimits},
	}, map[shell.Hazard]floorRule{shell.ForkBomb: {name: "fork-bomb", reason: "is a fork bomb"}})
}

func (p *Policy) floorAsks(call *examined) *Verdict {
	return call.first(Ask, []floorRule{
		{"force-push", "is a forced push", func(part part) bool { return part.command != nil && part.command.Push().Forced != nil }},
		{"wipe", "would wipe the root or home if its variable is empty, and nothing sets it", anyTouch(p.wipesIfUnset)},
		{"own-command", "could approve or loosen things in a person's place", mayChangeLimits},
	}, map[shell.Hazard]floorRule{
		shell.RunsDownload: {name: "download-run", reason: "runs what it downloads"},
		shell.RunsDecoded:  {name: "decoded-run", reason: "runs what it decodes"},
		shell.TooComplex:   {name: "intricate", reason: "is too long or too deeply nested to be judged"},
	})
}

func anyTouch(holds func(touch) bool) func(part) bool {
	return func(p part) bool { return slices.ContainsFunc(p.touches, holds) }
}

func (p *Policy) wipes(t touch) bool {
	if !t.Recursive || !t.Changes() {
		return false
	}
	return slices.ContainsFunc(t.paths, func(file string) bool {
		for len(file) > 1 && strings.Trim(path.Base(file), "*.[!]^?") == "" && strings.Contains(path.Base(file), "*") {
			file = path.Dir(file)
		}
		file = p.fold(strings.TrimSuffix(file, "/"))
		home := Within(p.fold(p.Home), file) || p.Home != "" && Within(p.fold(p.Resolve(p.Home)), file)
		// Taking back the ownership of one's home is a repair.
		return home && (t.Effect == shell.Removes || file != p.fold(p.Home)) || file == "" || len(file) == 2 && file[1] == ':' ||
			words.InList("/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /usr/bin /usr/lib /var /users /system /library /applications c:/windows c:/users", strings.ToLower(file))
	})
}

func (p *Policy) wipesIfUnset(t touch) bool {
	emptied := strings.ReplaceAll(t.Path, shell.Unset, "")
	t.paths = []string{path.Clean(emptied)}
	return emptied != t.Path && emptied != "" && p.wipes(t)
}

func isDisk(file string) bool {
	name, inDev := strings.CutPrefix(strings.ToLower(file), "/dev/")
	return strings.Contains(strings.ToLower(file), "physicaldrive") || inDev && slices.ContainsFunc(
		strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ block/ root"),
		func(start string) bool { return strings.HasPrefix(name, start) })
}

func overwritesDisk(p part) bool {
	if slices.ContainsFunc(p.touches, func(t touch) bool { return t.Changes() && slices.ContainsFunc(t.paths, isDisk) }) {
		return true
	}
	if p.command == nil || p.command.Argv == nil {
		return false
	}
	name, o := p.command.Name(), shell.ParseOptions(p.command.Argv[1:], "")
	onDisk := slices.ContainsFunc(o.Operands, func(word string) bool {
		file := path.Clean(shell.AbsolutePath(p.command.Dir, word))
		return isDisk(file) || !shell.IsKnown(word) || Within(file, "/dev") && !strings.HasPrefix(file, "/dev/loop") && !Within(file, "/dev/shm")
	})
	says := func(list string) bool {
		return slices.ContainsFunc(o.Operands, func(word string) bool { return words.InList(list, strings.ToLower(word)) })
	}
	switch {
	case strings.HasPrefix(name, "mkfs"), strings.HasPrefix(name, "newfs"), words.InList("mke2fs mkswap mkdosfs mkntfs blkdiscard pvcreate", name):
		return onDisk
	case words.InList("fdisk sfdisk cfdisk gdisk sgdisk parted", name):
		return onDisk && !o.Has("-l --list -p --print --dump") && (!says("print") || says("mklabel rm mkpart"))
	case name == "dd":
		return slices.ContainsFunc(o.Operands, func(word string) bool { return strings.HasPrefix(word, "of=/dev/") && !shell.IsKnown(word) })
	case name == "wipefs":
		return onDisk && o.Has("-a --all -o --offset")
	case name == "badblocks", name == "hdparm":
		return onDisk && o.Has("-w --security-erase")
	case words.InList("diskutil cryptsetup nvme", name):
		return says("erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat deletecontainer luksformat lukserase erase format sanitize")
	case name == "format":
		return len(o.Operand(0)) == 2 && o.Operand(0)[1] == ':'
	}
	return words.InList("format-volume clear-disk initialize-disk remove-partition diskpart", name)
}

func (p *Policy) destroysDefaultBranch(part part) bool {
	if part.command == nil {
		return false
	}
	push := part.command.Push()
	return slices.ContainsFunc(slices.Concat(push.Forced, push.Deleted), func(branch string) bool {
		return isDefaultBranch(branch) || branch == "*" || branch == "HEAD" && isDefaultBranch(p.branchOf(part.command))
	})
}

func editsGitFolder(p part) bool {
	return p.file != nil && p.touches[0].Changes() && slices.ContainsFunc(p.touches[0].paths, func(file string) bool {
		return strings.Contains(strings.ToLower(file)+"/", "/.git/")
	})
}
