package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/words"
	"ambit/native/term"
	"ambit/native/tui"
)

// command is one of the commands that start with "/".
type command struct {
	name string
	// arguments shows what may follow the name.
	arguments string
	summary   string
	run       func(ctx context.Context, arguments string) error
}

func (s *session) commands() []command {
	return []command{
		{"provider", "[NAME [MODEL] [URL]]", "go on with another provider", s.providerCommand},
		{"key", "", "type a new key for this provider", s.keyCommand},
		{"model", "[NAME]", "choose a model, with its price", s.modelCommand},
		{"models", "[JOB MODEL|off]", "give a job its own model", s.modelsCommand},
		{"effort", "[LEVEL]", "set how much the model reasons", s.effortCommand},
		{"api", "[NAME]", "choose the API to speak", s.apiCommand},
		{"save", "", "make these models the default", s.saveCommand},
		{"mode", "[MODE]", "choose what runs without a question", s.modeCommand},
		{"sandbox", "[LEVEL]", "choose what commands can reach", s.sandboxCommand},
		{"permissions", "[allow RULE]", "list, add or remove your rules", s.permissionsCommand},
		{"web", "[on|off]", "let the model search and fetch the web", s.webCommand},
		{"mcp", "[SERVER|COMMAND]", "attach a verified server, or start one", s.mcpCommand},
		{"shell", "[NAME]", "choose the shell for commands", s.shellCommand},
		{"budget", "[DOLLARS [PERIOD]]", "show or limit what is spent", s.budgetCommand},
		{"status", "", "show how this chat is set up, and its cost", s.statusCommand},
		{"memory", "[ACTION]", "list, search or change the agent's notes", s.memoryCommand},
		{"compact", "[WHAT TO KEEP]", "summarise the conversation so far", s.compactCommand},
		{"undo", "[COUNT]", "take back the agent's last edit", s.undoCommand},
		{"resume", "", "go on with a saved chat", s.resumeCommand},
		{"clear", "", "start a new conversation", s.clearCommand},
		{"help", "", "list the commands and keys", s.helpCommand},
		{"exit", "", "leave", s.exitCommand},
	}
}

func (s *session) findCommand(name string) (command, bool) {
	if name == "quit" {
		name = "exit"
	}
	commands := s.commands()
	index := slices.IndexFunc(commands, func(listed command) bool { return listed.name == name })
	if index < 0 {
		return command{}, false
	}
	return commands[index], true
}

// commandCompletions lists Ambit's commands, and then the person's own.
func (s *session) commandCompletions() []tui.Completion {
	var completions []tui.Completion
	for _, builtIn := range s.commands() {
		completions = append(completions, tui.Completion{Text: "/" + builtIn.name, Detail: builtIn.summary})
	}
	return append(completions, s.ownCommands()...)
}

// ownCommands leaves out one that has the name of a command of Ambit's, which it cannot replace.
func (s *session) ownCommands() []tui.Completion {
	var own []tui.Completion
	for _, found := range s.agent.Commands() {
		if _, isTaken := s.findCommand(found.Name); isTaken || words.Printable(found.Name) != found.Name {
			continue
		}
		detail := cmp.Or(found.Description, words.AbbreviateHome(found.File, s.machine.Home))
		if !s.agent.Trusts(found) {
			detail = `waits for "ambit trust"`
		}
		own = append(own, tui.Completion{Text: "/" + found.Name, Detail: detail})
	}
	return own
}

func (s *session) commandNames() []string {
	var names []string
	for _, completion := range s.commandCompletions() {
		names = append(names, completion.Text)
	}
	return names
}

func (s *session) helpCommand(context.Context, string) error {
	var rows []term.Row
	for _, builtIn := range s.commands() {
		usage := term.Join(" ", term.Cyan.Of("/"+builtIn.name), term.Dim.Of(builtIn.arguments))
		rows = append(rows, term.Row{usage, term.Plain.Of(builtIn.summary)})
	}
	for _, own := range s.ownCommands() {
		rows = append(rows, term.Row{term.Cyan.Of(own.Text), term.Plain.Of(own.Detail)})
	}
	s.showTable("Commands", rows, "A Markdown file in .ambit/commands is a command of your own.")
	s.showTable("Keys", []term.Row{
		s.row("Esc", "interrupt the agent, and keep the conversation"),
		s.row("Shift+Tab", "go to the next mode: default, acceptEdits, plan"),
		s.row("Ctrl+J", `start a new line, as do Alt+Enter and a "\" before Enter`),
		s.row("Up, Down", "recall earlier messages"),
		s.row("Tab", "complete a /command or a @file"),
		s.row("PgUp, PgDn", "scroll, with AMBIT_UI=full"),
		s.row("Ctrl+D", "leave"),
	}, "")
	return nil
}

func (s *session) exitCommand(context.Context, string) error {
	s.hasLeft = true
	return nil
}

// ErrBackedOut is the error for a dialog that the person closed with no answer.
var ErrBackedOut = errors.New("the person backed out")

// chooseWord returns typed if that is the label of an option. If it is empty, the person chooses from a menu.
func (s *session) chooseWord(ctx context.Context, noun, typed, current string, options []tui.Option) (string, error) {
	var labels []string
	for _, option := range options {
		if strings.EqualFold(option.Label, typed) {
			return option.Label, nil
		}
		labels = append(labels, option.Label)
	}
	if typed != "" {
		return "", fmt.Errorf("there is no %s %q; write %s", noun, typed, words.List(labels, "or"))
	}
	menu := tui.Menu{
		Title:    fmt.Sprintf("Which %s? It is now %s.", noun, current),
		Options:  options,
		Selected: max(0, slices.Index(labels, current)),
	}
	index, ok := s.screen.Choose(ctx, menu)
	if !ok {
		return "", ErrBackedOut
	}
	return labels[index], nil
}

func plainOptions(labels []string) []tui.Option {
	var options []tui.Option
	for _, label := range labels {
		options = append(options, tui.Option{Label: label})
	}
	return options
}

// cutWord splits the first word off a command's arguments.
func cutWord(arguments string) (word, rest string) {
	word, rest, _ = strings.Cut(arguments, " ")
	return word, strings.TrimSpace(rest)
}
