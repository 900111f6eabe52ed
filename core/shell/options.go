package shell

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// Options holds a program's arguments, split into options and operands as getopt would.
//
// Throughout this package, a list of option names is one string with spaces
// between the names, such as "-o --output".
type Options struct {
	// given holds the options in order. A cluster such as "-rf" is one option for each letter.
	given    []option
	Operands []string
}

type option struct {
	name  string
	value string
}

// ParseOptions splits args into options and operands, which may come in any order.
// valueOptions lists the options that take a value.
func ParseOptions(args []string, valueOptions string) Options {
	var options Options
	for len(args) > 0 {
		switch {
		case args[0] == "--":
			options.Operands = append(options.Operands, args[1:]...)
			return options
		case isOption(args[0]):
			args = options.addArgument(args[0], args[1:], valueOptions)
		default:
			options.Operands = append(options.Operands, args[0])
			args = args[1:]
		}
	}
	return options
}

// parseLeadingOptions takes options only up to the first operand. It suits a
// program whose later arguments belong to a subcommand or to another program.
func parseLeadingOptions(args []string, valueOptions string) Options {
	var options Options
	for len(args) > 0 && isOption(args[0]) {
		if args[0] == "--" {
			args = args[1:]
			break
		}
		args = options.addArgument(args[0], args[1:], valueOptions)
	}
	options.Operands = append(options.Operands, args...)
	return options
}

// skipOptions returns args from the first operand on, for a program with no option that takes a value.
func skipOptions(args []string) []string { return parseLeadingOptions(args, "").Operands }

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// addArgument adds the option, or the cluster of options, in arg. It returns
// rest, without its first word if that was an option's value.
func (o *Options) addArgument(arg string, rest []string, valueOptions string) []string {
	if strings.HasPrefix(arg, "--") || words.InList(valueOptions, arg) {
		name, attached, _ := strings.Cut(arg, "=")
		if words.InList(valueOptions, name) {
			return o.addWithValue(name, attached, rest)
		}
		o.given = append(o.given, option{name: name, value: attached})
		return rest
	}
	for i := 1; i < len(arg); i++ {
		name := "-" + arg[i:i+1]
		if words.InList(valueOptions, name) {
			return o.addWithValue(name, arg[i+1:], rest)
		}
		o.given = append(o.given, option{name: name})
	}
	return rest
}

// addWithValue adds an option whose value is attached to it or else is the
// first word of rest. It returns what is left of rest.
func (o *Options) addWithValue(name, attached string, rest []string) []string {
	if attached == "" && len(rest) > 0 {
		o.given = append(o.given, option{name: name, value: rest[0]})
		return rest[1:]
	}
	o.given = append(o.given, option{name: name, value: attached})
	return rest
}

// isAmong reports whether the option is one of names, or an abbreviation of
// one, as "--rec" is of "--recursive".
func (o option) isAmong(names string) bool {
	const shortestAbbreviation = len("--abc")
	if words.InList(names, o.name) {
		return true
	}
	return len(o.name) >= shortestAbbreviation && strings.Contains(" "+names, " "+o.name)
}

// Values returns the value of each option that was given and is listed in
// names. A long option may be abbreviated. An option without a value gives "".
func (o Options) Values(names string) []string {
	var values []string
	for _, given := range o.given {
		if given.isAmong(names) {
			values = append(values, given.value)
		}
	}
	return values
}

// exactValues is Values without abbreviations, for options of which one starts with the name of another.
func (o Options) exactValues(names string) []string {
	var values []string
	for _, given := range o.given {
		if words.InList(names, given.name) {
			values = append(values, given.value)
		}
	}
	return values
}

// Has reports whether any of the options listed in names was given.
func (o Options) Has(names string) bool {
	return slices.ContainsFunc(o.given, func(given option) bool { return given.isAmong(names) })
}

// Operand returns the operand at index i, or "" if there are not that many.
func (o Options) Operand(i int) string {
	if i >= len(o.Operands) {
		return ""
	}
	return o.Operands[i]
}

// operandsFrom returns the operands from index i on, which may be none.
func (o Options) operandsFrom(i int) []string { return o.Operands[min(i, len(o.Operands)):] }

// NormalizedArgv returns the command's words with the program's bare name first, and
// without the options before a subcommand: "git push" for "/usr/bin/git -C app push".
func (c *Command) NormalizedArgv() []string {
	if c.Argv == nil {
		return nil
	}
	name := c.Name()
	args := c.Argv[1:]
	if valueOptions, ok := globalValueOptions(name); ok {
		args = parseLeadingOptions(args, valueOptions).Operands
	}
	return slices.Concat([]string{name}, args)
}

// globalValueOptions lists the options that take a value and may come before a
// subcommand. It reports false for a program that is not known to have subcommands.
func globalValueOptions(program string) (string, bool) {
	const packageManagerOptions = "-C --dir --prefix --cwd -F --filter --workspace --registry"
	switch program {
	case "git":
		return gitValueOptions, true
	case "kubectl", "helm", "oc":
		return "-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server", true
	case "docker", "podman":
		return "-H --host -c --context --config -l --log-level", true
	case "npm":
		return packageManagerOptions + " -w", true
	case "pnpm", "yarn", "bun":
		return packageManagerOptions, true
	case "aws", "gh", "gcloud":
		return "--profile --region --output --endpoint-url -R --repo --project", true
	case "make", "go", "cargo", "terraform", "tofu", "systemctl", "pip", "pip3", "uv", "brew", "apt", "apt-get":
		return "-C --directory", true
	case "ambit":
		return "--config --runtime --in", true
	}
	return "", false
}
