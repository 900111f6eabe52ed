package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ambit/core/setup"
	"ambit/native/agent"
	"ambit/native/keys"
	"ambit/native/tui"
)

func (s *session) keyCommand(ctx context.Context, arguments string) error {
	if arguments != "" {
		return errors.New("write /key alone, so that the key is typed unseen; this line was shown, and is not saved")
	}
	settings := s.agent.Settings()
	key, err := s.askForKey(ctx, settings)
	if err != nil {
		return err
	}
	if key == "" {
		s.say("The key stays as it is: %s.", cmp.Or(s.agent.Model().KeySource, "none"))
		return nil
	}
	if err := s.tryAndSaveKey(ctx, settings, key); err != nil {
		return err
	}
	return s.useSettings(settings)
}

// askForMissingKey asks for a key if the provider needs one and none is found, and tries it.
func (s *session) askForMissingKey(ctx context.Context, settings setup.AgentSettings) error {
	_, err := agent.NewModel(settings, s.machine, "")
	if _, lacksKey := errors.AsType[agent.MissingKeyError](err); !lacksKey {
		return err
	}
	key, err := s.askForKey(ctx, settings)
	if err != nil {
		return err
	}
	return s.tryAndSaveKey(ctx, settings, key)
}

// askForKey returns a new key. It returns "" if the provider takes none, or if the one that is known should stand.
func (s *session) askForKey(ctx context.Context, settings setup.AgentSettings) (string, error) {
	endpoint := agent.EndpointOf(settings, s.machine.Env)
	if endpoint.KeyVariable == "" && endpoint.Provider != "custom" {
		return "", nil
	}
	if variable := endpoint.KeyVariableFor(settings); s.machine.Env[variable] != "" {
		s.inform("The key is taken from %s, which comes before a saved one.", variable)
		return "", nil
	}
	saved, err := keys.Open(s.machine).Find(endpoint.Provider, endpoint.Address)
	if err != nil {
		return "", err
	}
	note := fmt.Sprintf("It is saved in a file that only you can read, and sent only to %s.", endpoint.Host())
	switch {
	case saved != "":
		note += " Enter keeps the saved key."
	case endpoint.Provider == "custom":
		note += " Press Enter if the server needs none."
	}
	field := tui.Field{Title: "What is your key for " + endpoint.Provider + "?", Note: note, IsHidden: true}
	key, ok := s.screen.AskText(ctx, field)
	if !ok {
		return "", ErrBackedOut
	}
	if strings.ContainsFunc(key, func(char rune) bool { return char <= ' ' || char > '~' }) {
		return "", errors.New("that is no key, since it has a space or a special character; paste the key alone")
	}
	return key, nil
}

// tryAndSaveKey makes the two test calls. It saves a new key only once that has worked.
func (s *session) tryAndSaveKey(ctx context.Context, settings setup.AgentSettings, key string) error {
	model, err := agent.NewModel(settings, s.machine, key)
	if _, lacksKey := errors.AsType[agent.MissingKeyError](err); lacksKey {
		return errors.New("the provider " + settings.ProviderInUse() + " needs a key")
	}
	if err != nil {
		return err
	}
	var callsTools bool
	s.screen.Work(ctx, func(ctx context.Context) {
		s.screen.SetActivity("Making two test calls to " + model.Name())
		callsTools, err = model.Try(ctx)
	})
	if err != nil {
		return err
	}
	if callsTools {
		s.say("%s replies, and calls a tool.", model.Name())
	} else {
		s.warn("%s replies, but did not call a tool when asked to. It may not be able to read or edit.", model.Name())
	}
	if key == "" {
		return nil
	}
	store := keys.Open(s.machine)
	if err := store.Save(model.Provider, model.Address, key); err != nil {
		return err
	}
	s.inform("The key is saved in %s.", store.File(model.Provider, model.Address))
	return nil
}
