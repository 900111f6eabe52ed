package chat

import (
	"context"
	"errors"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"ambit/core/secret"
	"ambit/core/words"
	"ambit/native/term"
	"ambit/native/tui"
)

func (s *session) mcpCommand(ctx context.Context, arguments string) error {
	first, rest := cutWord(arguments)
	isServer := first == "all" || s.agent.IsConfigured(strings.TrimPrefix(first, "mcp:"))
	switch {
	case arguments == "":
		return s.chooseServer(ctx)
	case first == "off":
		return s.detachServer(rest)
	case rest == "" && isServer:
		return s.attachServers(ctx, first)
	}
	return s.startServer(ctx, arguments)
}

// chooseServer attaches the server that the person chooses, or ends it if it is attached.
func (s *session) chooseServer(ctx context.Context) error {
	servers := s.agent.Servers()
	if len(servers) == 0 {
		s.say(`No server has passed a check; "ambit verify" checks yours. /mcp COMMAND starts one for this chat.`)
		return nil
	}
	menu := tui.Menu{
		Title: "Which server?",
		Notes: []term.Text{term.Dim.Of("/mcp all attaches every one, and /mcp COMMAND starts another.")},
	}
	for _, server := range servers {
		detail := "verified"
		if server.IsAttached {
			detail = "attached, with " + words.Count(server.Tools, "tool") + "; choose it to end it"
		}
		menu.Options = append(menu.Options, tui.Option{Label: server.Name, Detail: detail})
	}
	index, ok := s.screen.Choose(ctx, menu)
	switch {
	case !ok:
		return ErrBackedOut
	case servers[index].IsAttached:
		return s.detachServer(servers[index].Name)
	}
	return s.attachServers(ctx, "mcp:"+servers[index].Name)
}

func (s *session) attachServers(ctx context.Context, names ...string) error {
	s.screen.SetActivity("Starting " + words.List(names, "and"))
	err := s.agent.AttachServers(ctx, names)
	s.showAttached()
	return err
}

func (s *session) showAttached() {
	var attached []string
	for _, server := range s.agent.Servers() {
		if server.IsAttached {
			attached = append(attached, server.Name+" ("+words.Count(server.Tools, "tool")+")")
		}
	}
	s.say("Attached servers: %s.", listOrNone(attached))
}

func (s *session) detachServer(name string) error {
	if name == "" {
		return errors.New("name the server after /mcp off")
	}
	if err := s.agent.DetachServer(name); err != nil {
		return err
	}
	s.showAttached()
	return nil
}

// startServer asks first, since a mistyped name of a server would otherwise be run as a program.
func (s *session) startServer(ctx context.Context, line string) error {
	env := s.agent.Plane.Bounds.Env
	argv, err := shell.Fields(line, func(name string) string { return env[name] })
	if err != nil || len(argv) == 0 {
		return errors.New("write the server's command as plain words, as in /mcp npx -y @playwright/mcp")
	}
	index, ok := s.screen.Approve(ctx, tui.Menu{
		Title: "Start this as an MCP server?",
		Notes: []term.Text{
			term.Cyan.Of(secret.MaskCommand(line)),
			term.Plain.Of("It is not one of your servers. It runs outside the sandbox, until you leave."),
		},
		Options: []tui.Option{{Key: onceKey, Label: "start it"}, {Key: noKey, Label: "no"}},
	})
	if !ok || index != 0 {
		return ErrBackedOut
	}
	s.screen.SetActivity("Starting " + argv[0])
	if err := s.agent.AttachCommand(ctx, argv); err != nil {
		return err
	}
	s.showAttached()
	return nil
}
