package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
)

const addHelp = `Add an MCP server to some of your agents, in each one's own syntax. Ambit then
checks the server, and takes it out again if it is broken.

SERVER is a server that one of your agents has, a name in the catalog, or a URL.
A key is written as a reference to a variable. Where an agent can take none,
Ambit asks before it writes the key out.`

const addExamples = `ambit add playwright --to all
ambit add https://wiki.example/mcp --header 'Authorization: Bearer ${WIKI_TOKEN}' --to codex,cursor
ambit add notes --env NOTES_TOKEN --to claude-code --scope project -- npx -y notes-mcp`

func (a *app) addCommand() *cobra.Command {
	var in ops.AddInput
	var transport string
	command := &cobra.Command{
		Use:               "add <server> | <name> -- <command…>",
		Short:             "Add or copy a server to your agents, and check it",
		Long:              addHelp,
		Example:           addExamples,
		ValidArgsFunction: a.completeIDs(isServer),
		RunE: func(command *cobra.Command, args []string) error {
			if err := readAddArguments(&in, args, command.ArgsLenAtDash(), transport); err != nil {
				return err
			}
			return a.add(command, in)
		},
	}
	flags := command.Flags()
	flags.StringVar(&in.To, "to", "", "the runtimes to add it to, as `ID,…` or all")
	flags.StringVar((*string)(&in.Scope), "scope", "", "the `SCOPE`: user, which is the default, project or local")
	flags.StringVar(&in.Name, "name", "", "the `NAME` to give it")
	flags.StringVar((*string)(&in.From), "from", "", "copy it as the runtime `ID` has it")
	flags.BoolVar(&in.Replaces, "replace", false, "change a copy that a runtime has already")
	flags.StringArrayVar(&in.Typed.Env, "env", nil,
		"pass a variable on by its `NAME`, or set it with NAME=VALUE; may be repeated")
	flags.StringArrayVar(&in.Typed.Headers, "header", nil,
		"send a `HEADER`, written as \"Name: value\"; may be repeated")
	flags.StringVar(&transport, "transport", "", "the `TRANSPORT` of a URL: http or sse")
	flags.BoolVar(&in.WritesKeys, "yes", false, "write a key out without asking, where a runtime can take no reference")
	addNoCheckFlag(command, &in.SkipsCheck)
	addDryRunFlag(command, &in.DryRun)
	return declareOperations(command, ops.Add)
}

func addNoCheckFlag(command *cobra.Command, skipsCheck *bool) {
	command.Flags().BoolVar(skipsCheck, "no-check", false, "keep the server without starting or reaching it")
}

// readAddArguments tells which of its forms "ambit add" was typed in.
// dash is the number of arguments before "--", or -1.
func readAddArguments(in *ops.AddInput, args []string, dash int, transport string) error {
	isURL := func(word string) bool {
		return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
	}
	switch {
	case dash == 1 && len(args) > 1 && args[1] != "":
		in.Typed.Name = args[0]
		in.Typed.Argv = args[1:]
	case dash >= 0, len(args) == 0, len(args) > 2, len(args) == 2 && !isURL(args[1]), args[0] == "":
		return errors.New(`add needs a server's name or URL, or a name and then "--" and a command`)
	case len(args) == 2:
		in.Typed.Name = args[0]
		in.Typed.URL = args[1]
	case isURL(args[0]):
		in.Typed.URL = args[0]
	case in.Typed.Env != nil || in.Typed.Headers != nil:
		return errors.New("--env and --header go with a command or a URL, and not with a server's name")
	default:
		in.Server = args[0]
	}
	if transport != "" && (in.Typed.URL == "" || !words.InList("http sse", transport)) {
		return errors.New("--transport takes http or sse, and goes with a URL")
	}
	in.Typed.Transport = setup.Transport(transport)
	return nil
}

// add first works the change out without writing, to see whether it must ask about a key.
func (a *app) add(command *cobra.Command, in ops.AddInput) error {
	if !in.WritesKeys && !in.DryRun {
		trial := in
		trial.DryRun = true
		planned, err := loadAndCall(a, command, ops.Add, trial)
		if err != nil {
			return err
		}
		in.WritesKeys = len(planned.KeysNeeded) > 0 && a.confirm(questionAboutKeys(planned.KeysNeeded))
	}
	return makeChange(a, command, ops.Add, in)
}

func questionAboutKeys(needs []api.KeyNeed) string {
	var runtimeNames, variables []string
	for _, need := range needs {
		runtimeNames = append(runtimeNames, need.RuntimeName)
		variables = append(variables, need.Variable)
	}
	slices.Sort(variables)
	return fmt.Sprintf("%s can take no reference to %s.\nWrite the key itself into the config there?",
		words.List(slices.Compact(runtimeNames), "and"), words.List(slices.Compact(variables), "and"))
}
