package chat

import (
	"context"
	"strings"

	"ambit/core/permission"
	"ambit/native/tui"
)

// This file has the commands that choose the agent's tools.

func (s *session) shellCommand(_ context.Context, program string) error {
	if program != "" {
		if err := s.agent.SetShell(strings.Trim(program, `"`)); err != nil {
			return err
		}
	}
	name := s.agent.Shell().Name
	s.say("Commands run in %s. /shell NAME chooses another for this chat, and AMBIT_SHELL for all.", name)
	return nil
}

func (s *session) webCommand(ctx context.Context, typed string) error {
	settings := s.agent.Settings()
	service := permission.HostOf(s.agent.Internet.SearchURL)
	choice, err := s.chooseWord(ctx, "setting of the web tools", typed, onOrOff(settings.Web), []tui.Option{
		{Label: "on", Detail: "the model fetches public pages, and searches at " + service},
		{Label: "off"},
	})
	if err != nil {
		return err
	}
	settings.Web = choice == "on"
	message := "The web tools are off."
	if settings.Web {
		message = "The web tools are on, for this chat. Searches go to " + service + "."
	}
	return s.useAndSay(settings, message)
}

func onOrOff(isOn bool) string {
	if isOn {
		return "on"
	}
	return "off"
}
