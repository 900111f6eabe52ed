package shell

// parseFileOptions parses the arguments of a program whose operands are files.
func parseFileOptions(program string, args []string) Options {
	if program == "xxd" {
		// These are single options, and not clusters that end in -s.
		args = without(args, "-ps", "-bits")
	}
	return ParseOptions(args, valueOptionsOf(program))
}

// valueOptionsOf lists the options of a program that take a value, so that the value is not taken for a file.
// An option that takes none on some systems is left out, because it would hide the file that follows it.
func valueOptionsOf(program string) string {
	switch program {
	case "head", "tail":
		return "-n -c -s --lines --bytes --sleep-interval --pid"
	case "cut":
		return "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter"
	case "sort":
		return "-k -t -o -S -T --key --field-separator --output --buffer-size --temporary-directory --parallel"
	case "uniq":
		return "-f -s -w --skip-fields --skip-chars --check-chars"
	case "xxd":
		return "-c -g -l -n -o -s -R -cols -groupsize -len -name -offset -seek"
	case "od":
		return "-A -j -N -t --address-radix --skip-bytes --read-bytes --format"
	case "hexdump":
		return "-e -n -s"
	case "nl":
		return "-b -d -f -h -i -l -n -s -v -w"
	case "join":
		return "-1 -2 -a -e -j -o -t -v"
	case "paste":
		return "-d --delimiters"
	case "column", "tac":
		return "-s --separator"
	case "fold", "base64", "base32":
		return "-w --width --wrap"
	case "diff":
		return "-C -U -F -I -W -x --exclude --label"
	}
	return writerValueOptions(program)
}

// writerValueOptions is valueOptionsOf for the programs that write their operands.
func writerValueOptions(program string) string {
	switch program {
	case "truncate", "shred":
		return "-n -s -r --iterations --size --reference"
	case "mkdir", "mkfifo":
		return "-m --mode"
	case "touch":
		return "-d -t -r --date --reference"
	}
	return ""
}
