package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ambit/core/words"
	"ambit/curated"
	"ambit/native/term"
)

// ownFlagsOnlyKey is the annotation of a command on which the common flags have no effect. Its help leaves them out.
const ownFlagsOnlyKey = "own flags only"

func (a *app) helpCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:               "help [command or term]",
		Short:             "A first session, one command or one term; --all for everything",
		ValidArgsFunction: completeHelpTopics,
		RunE: func(command *cobra.Command, args []string) error {
			if all {
				return a.print(func(p *page) { p.helpAll(command.Root()) })
			}
			return a.showHelpTopic(command.Root(), args)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list every command, flag and term")
	return command
}

// showHelpTopic explains the command that args name, or else the term of the glossary.
func (a *app) showHelpTopic(root *cobra.Command, args []string) error {
	command, extraArgs, err := root.Find(args)
	if err == nil && len(extraArgs) == 0 {
		return a.print(func(p *page) { p.help(command) })
	}
	topic := strings.Join(words.Split(joinArgs(args)), " ")
	for _, entry := range curated.Glossary() {
		if topic == entry.Name || topic == plural(entry.Name) {
			return a.print(func(p *page) { p.glossaryEntry(entry) })
		}
	}
	hint := words.DidYouMean(topic, helpTopics(root))
	if hint == "" {
		hint = `; "ambit help --all" lists them`
	}
	return fmt.Errorf("no command or term %q%s", topic, hint)
}

func plural(noun string) string { return strings.TrimPrefix(words.Count(2, noun), "2 ") }

func helpTopics(root *cobra.Command) []string {
	topics := commandNames(root)
	for _, entry := range curated.Glossary() {
		topics = append(topics, entry.Name)
	}
	return topics
}

// completeHelpTopics joins the words of a term with hyphens, so that it is one argument.
func completeHelpTopics(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var topics []string
	for _, topic := range helpTopics(command.Root()) {
		topics = append(topics, strings.ReplaceAll(topic, " ", "-"))
	}
	return topics, cobra.ShellCompDirectiveNoFileComp
}

func (p *page) help(command *cobra.Command) {
	if !command.HasParent() {
		p.firstSession(command)
		return
	}
	p.Paragraph(term.Bold.Of(usageLine(command)))
	if command.Long != "" {
		p.CodeBlock(0, strings.ReplaceAll(strings.TrimSpace(command.Long), "\t", "  "), term.Plain)
	} else {
		p.Paragraph(plain("%s.", command.Short))
	}
	if command.HasSubCommands() {
		p.Heading("Commands")
		p.Table(commandRows(command.Commands())...)
	}
	if command.Example != "" {
		p.Heading("Examples")
		p.CodeBlock(2, command.Example, term.Cyan)
	}
	p.Heading("Flags")
	rows := flagRows(command.LocalFlags())
	if command.Annotations[ownFlagsOnlyKey] == "" {
		rows = append(rows, flagRows(command.InheritedFlags())...)
	}
	p.Table(rows...)
}

// firstSession is the help of the program as a whole.
func (p *page) firstSession(root *cobra.Command) {
	p.Paragraph(
		bold("Ambit"),
		plain("reads the configs of your AI coding agents into one map of what they can do."),
		plain("It changes one only when you tell it to."),
	)
	p.Heading("A first session")
	p.Table(
		commandRow("ambit", "what you have, and how far it reaches"),
		commandRow("ambit doctor", "the mistakes in your files, each with its fix"),
		commandRow("ambit verify", "which servers work, and how to fix the rest"),
		commandRow("ambit compare", "which of your agents has what"),
		commandRow("ambit add playwright --to all", "one server in every agent"),
		commandRow("ambit next", "what one more step would open"),
		commandRow("ambit goal take payments", "the steps to it, with snippets to paste"),
		commandRow("ambit impact mcp:github", "what stops working without that server"),
	)
	p.Heading("All commands")
	var rows []term.Row
	for _, group := range root.Groups() {
		names := mapStrings(commandsIn(root, group.ID), (*cobra.Command).Name)
		rows = append(rows, term.Row{term.Plain.Of(group.Title), term.Cyan.Of(strings.Join(names, ", "))})
	}
	p.Table(rows...)
	p.Heading("Flags")
	p.Table(flagRows(root.PersistentFlags())...)
	p.nextLine("ambit help --all")
}

func (p *page) helpAll(root *cobra.Command) {
	for _, group := range root.Groups() {
		p.Heading(group.Title)
		p.Table(commandRows(commandsIn(root, group.ID))...)
	}
	p.Heading("Other commands")
	others := []term.Row{{dim("(none)"), term.Plain.Of(root.Short)}}
	p.Table(append(others, commandRows(commandsIn(root, ""))...)...)

	p.Heading("Flags")
	flags := flagRows(root.PersistentFlags())
	flags = append(flags, commandRow("--version", "print the version"))
	p.Table(flags...)

	p.Heading("Exit codes")
	p.Indented(2, plain("0 answered, %d failed, %d wrong usage", exitFailed, exitUsage))

	p.Heading("Terms")
	var terms []term.Row
	for _, entry := range curated.Glossary() {
		terms = append(terms, term.Row{term.Plain.Of(entry.Name), term.Plain.Of(entry.Meaning)})
	}
	p.Table(terms...)
}

func (p *page) glossaryEntry(entry curated.Term) {
	p.Paragraph(term.Bold.Of(entry.Name))
	p.Paragraph(term.Plain.Of(entry.Meaning))
	p.suggestCommand(strings.Fields(entry.Command)...)
}

func usageLine(command *cobra.Command) string {
	return strings.TrimSuffix(command.UseLine(), " [flags]")
}

func commandsIn(root *cobra.Command, group string) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(root.Commands()), func(command *cobra.Command) bool {
		return command.GroupID != group
	})
}

// commandRows lists some commands and all that are under them, except the shells of "completion".
func commandRows(commands []*cobra.Command) []term.Row {
	var rows []term.Row
	for _, command := range commands {
		if command.Hidden {
			continue
		}
		usage := strings.TrimPrefix(usageLine(command), "ambit ")
		rows = append(rows, commandRow(usage, command.Short))
		if command.Runnable() && command.Name() != "completion" {
			rows = append(rows, commandRows(command.Commands())...)
		}
	}
	return rows
}

func flagRows(flags *pflag.FlagSet) []term.Row {
	var rows []term.Row
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "help" || flag.Hidden {
			return
		}
		placeholder, purpose := pflag.UnquoteUsage(flag)
		usage := strings.TrimSpace("--" + flag.Name + " " + placeholder)
		rows = append(rows, commandRow(usage, purpose))
	})
	return rows
}
