package agent

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
)

// Commands returns the person's own chat commands, trusted or not. Of two with one name, the user's own stands.
func (a *Agent) Commands() []setup.ChatCommand {
	var commands []setup.ChatCommand
	for _, command := range a.Plane.Loaded.AssembledSetup().ChatCommands {
		hasSameName := func(earlier setup.ChatCommand) bool { return earlier.Name == command.Name }
		if !slices.ContainsFunc(commands, hasSameName) {
			commands = append(commands, command)
		}
	}
	return commands
}

// Trusts reports whether a chat command may be used.
func (a *Agent) Trusts(command setup.ChatCommand) bool {
	return a.Plane.Loaded.AssembledSetup().TrustsCommand(command)
}

// SplitCommand takes apart a line such as "/model gpt-5". name is empty for any other text, such as a path.
func SplitCommand(line string) (name, arguments string) {
	rest, hasSlash := strings.CutPrefix(strings.TrimSpace(line), "/")
	end := strings.IndexAny(rest+" ", " \t\n")
	if !hasSlash || strings.Contains(rest[:end], "/") {
		return "", ""
	}
	return rest[:end], strings.TrimSpace(rest[end:])
}

// ExpandCommand returns the prompt that one of Commands stands for. For any other message, isCommand is false.
func (a *Agent) ExpandCommand(message Prompt) (prompt Prompt, isCommand bool, err error) {
	const placeholder = "$ARGUMENTS"
	name, arguments := SplitCommand(message.Text)
	commands := a.Commands()
	index := slices.IndexFunc(commands, func(command setup.ChatCommand) bool { return command.Name == name })
	if name == "" || index < 0 {
		return Prompt{}, false, nil
	}
	command := commands[index]
	if !a.Trusts(command) {
		const untrusted = `/%s comes with this project, and is not trusted; read it, and run "ambit trust"`
		return Prompt{}, true, fmt.Errorf(untrusted, name)
	}
	text := a.Plane.Mask(command.Prompt.Reveal())
	if !strings.Contains(text, placeholder) {
		text += "\n\n" + placeholder
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, placeholder, arguments))
	if text == "" {
		return Prompt{}, true, fmt.Errorf("%s has no prompt in it", command.File)
	}
	return Prompt{Text: text, Typed: message.Typed}, true, nil
}

// DescribeUntrusted returns a sentence on the project's hooks, commands and allow rules that wait for trust, or "".
func (a *Agent) DescribeUntrusted() string {
	assembled := a.Plane.Loaded.AssembledSetup()
	var waiting []string
	if !assembled.Trusted && assembled.ProjectConfig.Hooks != nil {
		waiting = append(waiting, "hooks")
	}
	isUntrusted := func(command setup.ChatCommand) bool { return !assembled.TrustsCommand(command) }
	if slices.ContainsFunc(assembled.ChatCommands, isUntrusted) {
		waiting = append(waiting, "commands")
	}
	if !assembled.Trusted && assembled.ProjectConfig.Rules.Allow != nil {
		waiting = append(waiting, "allow rules")
	}
	if waiting == nil {
		return ""
	}
	return "This project's " + words.List(waiting, "and") + " are not trusted, and have no effect."
}
