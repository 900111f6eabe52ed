package authority

import (
	"path"
	"slices"
	"strings"

	"ambit/core/shell"
	"ambit/core/words"
)

// overwritesDisk is the floor's rule against writing to a disk's device, and against programs that erase a disk.
func overwritesDisk(p part) bool {
	for _, access := range p.accesses {
		if access.Changes() && slices.ContainsFunc(access.paths, isDisk) {
			return true
		}
	}
	return p.runsProgram() && erasesDisk(p.command)
}

// erasesDisk reports whether a command formats, partitions or erases a disk.
func erasesDisk(command *shell.Command) bool {
	const erasingVerbs = `erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat
		deletecontainer luksformat lukserase erase format sanitize`
	options := shell.ParseOptions(command.Argv[1:], "")
	program := command.Name()
	switch program {
	case "format-volume", "clear-disk", "initialize-disk", "remove-partition", "diskpart":
		return true
	case "format":
		return isDrive(options.Operand(0))
	case "diskutil", "cryptsetup", "nvme":
		return hasOperand(options, erasingVerbs)
	case "dd":
		// An output file that is known is among the command's accesses.
		return slices.ContainsFunc(options.Operands, func(operand string) bool {
			return strings.HasPrefix(operand, "of=/dev/") && !shell.IsKnown(operand)
		})
	}
	if !erasesItsOperand(program, options) || isDiskDryRun(program, command.Argv[1:]) {
		return false
	}
	return slices.ContainsFunc(options.Operands, func(operand string) bool { return mayBeDisk(command.Dir, operand) })
}

// erasesItsOperand reports whether a program erases the disk or the image file that it is given.
func erasesItsOperand(program string, options shell.Options) bool {
	switch program {
	case "mke2fs", "mkswap", "mkdosfs", "mkntfs", "blkdiscard", "pvcreate":
		return true
	case "fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted":
		onlyPrints := hasOperand(options, "print") && !hasOperand(options, "mklabel rm mkpart")
		return !onlyPrints && !options.Has("-l --list -p --print --dump")
	case "wipefs":
		return options.Has("-a --all -o --offset")
	case "badblocks", "hdparm":
		return options.Has("-w --security-erase")
	}
	return strings.HasPrefix(program, "mkfs") || strings.HasPrefix(program, "newfs")
}

// isDiskDryRun reports whether a disk program is told to write nothing.
// The value of another option may hold any letter.
func isDiskDryRun(program string, args []string) bool {
	valueOptions := "-L -E -O -T -U -M -d -i -l -m -r -c -v -A -N"
	switch {
	case program == "wipefs":
		valueOptions = "-o -t -O"
	case program == "sgdisk":
		valueOptions = "-A -b -c -d -l -n -t -u -U"
	case program == "mkfs.xfs", strings.HasPrefix(program, "newfs"):
		valueOptions = "-L -b -d -i -l -m -n -r -s -v"
	}
	return shell.ParseOptions(args, valueOptions).Has(dryRunOptionsOf(program))
}

// dryRunOptionsOf lists the options with which a disk program writes nothing. In some others, -n gives a name.
func dryRunOptionsOf(program string) string {
	switch {
	case program == "wipefs", program == "sfdisk":
		return "-n --no-act"
	case program == "mke2fs", program == "mkntfs", program == "mkfs.ntfs", strings.HasPrefix(program, "mkfs.ext"):
		return "-n --no-action"
	case program == "mkfs.xfs", strings.HasPrefix(program, "newfs"):
		return "-N"
	case program == "sgdisk":
		return "-P --pretend"
	case program == "pvcreate":
		return "-t --test"
	}
	return ""
}

// hasOperand reports whether any operand, whatever its case, is one of the space-separated words in list.
func hasOperand(options shell.Options, list string) bool {
	return slices.ContainsFunc(options.Operands, func(operand string) bool {
		return words.InList(list, strings.ToLower(operand))
	})
}

// mayBeDisk reports whether an operand of a disk program could name a real disk. Volumes
// can have any name under /dev, so only loop devices and shared memory are taken to be safe.
func mayBeDisk(dir, operand string) bool {
	file := path.Clean(shell.AbsolutePath(dir, operand))
	if isDisk(file) || !shell.IsKnown(operand) {
		return true
	}
	return words.IsWithin(file, "/dev") && !strings.HasPrefix(file, "/dev/loop") && !words.IsWithin(file, "/dev/shm")
}

// isDisk reports whether a path has the usual name of a disk on Linux, macOS or Windows.
func isDisk(file string) bool {
	file = strings.ToLower(file)
	if strings.Contains(file, "physicaldrive") {
		return true
	}
	device, isDevice := strings.CutPrefix(file, "/dev/")
	if !isDevice {
		return false
	}
	for prefix := range strings.FieldsSeq("sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/ block/ root") {
		if strings.HasPrefix(device, prefix) {
			return true
		}
	}
	return false
}
