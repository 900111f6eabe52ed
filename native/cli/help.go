package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ambit/core/words"
	"ambit/curated"
	"ambit/native/term"
)

func (a *app) help() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: "help [command or term]", Short: "A first session, one command or one term; --all for everything",
		RunE: func(command *cobra.Command, args []string) error {
			root, topic := command.Root(), strings.Join(words.Split(strings.Join(args, " ")), " ")
			if all {
				return a.print(func(p *page) { p.helpAll(root) })
			}
			if found, rest, err := root.Find(args); err == nil && len(rest) == 0 {
				return a.print(func(p *page) { p.help(found) })
			}
			terms := curated.Glossary()
			if i := slices.IndexFunc(terms, func(t curated.Term) bool { return t.Name == topic || words.Count(2, t.Name) == "2 "+topic }); i >= 0 {
				return a.print(func(p *page) { p.term(terms[i]) })
			}
			return fmt.Errorf("no command or term %q%s", topic, cmp.Or(words.DidYouMean(topic, helpTopics(root)), `; "ambit help --all" lists them`))
		},
		ValidArgsFunction: func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return mapped(helpTopics(command.Root()), func(topic string) string { return strings.ReplaceAll(topic, " ", "-") }), cobra.ShellCompDirectiveNoFileComp
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list every command, flag and term")
	return command
}

// ownFlagsOnly marks a command on which the common flags have no effect.
const ownFlagsOnly = "own flags only"

func helpTopics(root *cobra.Command) []string {
	return append(commandNames(root), mapped(curated.Glossary(), func(t curated.Term) string { return t.Name })...)
}

func (p *page) help(command *cobra.Command) {
	if !command.HasParent() {
		p.firstSession(command)
		return
	}
	p.Paragraph(term.Bold.Of(strings.TrimSuffix(command.UseLine(), " [flags]")))
	if command.Long != "" {
		p.CodeBlock(0, strings.ReplaceAll(strings.TrimSpace(command.Long), "\t", "  "), term.Plain)
	} else {
		p.Paragraph(plain("%s.", command.Short))
	}
	if command.HasSubCommands() {
		p.Heading("Commands")
		p.Table(commandRows(command)...)
	}
	if command.Example != "" {
		p.Heading("Examples")
		p.CodeBlock(2, command.Example, term.Cyan)
	}
	p.Heading("Flags")
	rows := flagRows(command.LocalFlags())
	if command.Annotations[ownFlagsOnly] == "" {
		rows = append(rows, flagRows(command.InheritedFlags())...)
	}
	p.Table(rows...)
}

func (p *page) firstSession(root *cobra.Command) {
	p.Paragraph(bold("Ambit"), plain("reads the configs of your AI coding agents into one map of what they can do. It changes one only when you tell it to."))
	p.Heading("A first session")
	p.Table(
		term.Row{term.Cyan.Of("ambit"), plain("what you have, and how far it reaches")},
		term.Row{term.Cyan.Of("ambit setup"), plain("each entry, and the mistakes in your files")},
		term.Row{term.Cyan.Of("ambit verify"), plain("which of them work, and how to mend the rest")},
		term.Row{term.Cyan.Of("ambit next"), plain("what one more step would open")},
		term.Row{term.Cyan.Of("ambit goal take payments"), plain("the way there, with snippets to paste")},
		term.Row{term.Cyan.Of("ambit impact mcp:github"), plain("what stops if that goes")},
	)
	p.Heading("Flags")
	p.Table(flagRows(root.PersistentFlags())...)
	p.Heading("All commands")
	p.Indented(2, term.Plain.Of(strings.Join(commandNames(root), ", ")))
	p.BlankLine()
	p.Line(dim("Next:"), term.Cyan.Of("ambit help --all"))
}

func (p *page) helpAll(root *cobra.Command) {
	p.Heading("Commands")
	p.Table(append([]term.Row{{dim("(none)"), term.Plain.Of(root.Short)}}, commandRows(root)...)...)
	p.Heading("Flags")
	p.Table(append(flagRows(root.PersistentFlags()), term.Row{term.Cyan.Of("--version"), plain("print the version")})...)
	p.Heading("Exit codes")
	p.Indented(2, plain("0 answered, %d failed, %d wrong usage", exitFailed, exitUsage))
	p.Heading("Terms")
	var rows []term.Row
	for _, t := range curated.Glossary() {
		rows = append(rows, term.Row{term.Plain.Of(t.Name), term.Plain.Of(t.Meaning)})
	}
	p.Table(rows...)
}

func (p *page) term(t curated.Term) {
	p.Paragraph(term.Bold.Of(t.Name))
	p.Paragraph(term.Plain.Of(t.Meaning))
	p.typeNext(strings.Fields(t.Command)...)
}

func commandRows(parent *cobra.Command) []term.Row {
	var rows []term.Row
	for _, command := range parent.Commands() {
		if command.Hidden {
			continue
		}
		use := strings.TrimSuffix(strings.TrimPrefix(command.UseLine(), "ambit "), " [flags]")
		rows = append(rows, term.Row{term.Cyan.Of(use), term.Plain.Of(command.Short)})
		if command.Runnable() && command.Name() != "completion" {
			rows = append(rows, commandRows(command)...)
		}
	}
	return rows
}

func flagRows(flags *pflag.FlagSet) []term.Row {
	var rows []term.Row
	flags.VisitAll(func(flag *pflag.Flag) {
		if value, usage := pflag.UnquoteUsage(flag); flag.Name != "help" && !flag.Hidden {
			rows = append(rows, term.Row{term.Cyan.Of(strings.TrimSpace("--" + flag.Name + " " + value)), term.Plain.Of(usage)})
		}
	})
	return rows
}
