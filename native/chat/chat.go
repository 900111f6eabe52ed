// Package chat is the session of "ambit chat". It reads a person's messages and commands
// from the screen, hands them to the agent, and shows what the agent does.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/agent"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
	"ambit/native/tui"
	"ambit/readers/host"
)

// Launch is what the command line gives a chat.
type Launch struct {
	// Person is the session in which rules, budgets and settings are changed.
	Person *ops.Session
	Loaded *source.Loaded
	// Settings are those of the flags and the files together.
	Settings setup.AgentSettings
	// NewAgent makes the agent, once its models are known.
	NewAgent func(context.Context, *agent.Models, agent.Options) (*agent.Agent, error)
	// Servers names those to attach at the start.
	Servers []string
	// ForcesSetup asks for a provider even if one is set.
	ForcesSetup bool
	// Continues resumes the latest saved chat.
	Continues bool
	// FirstMessage, if set, is sent as if the person had typed it.
	FirstMessage string
	// LiveLink is the address of the live view, if there is one.
	LiveLink string
}

// session is one run of "ambit chat".
type session struct {
	Launch
	screen  *tui.Screen
	machine host.Machine
	// agent is nil until the models are known.
	agent *agent.Agent
	// byProvider has the settings that each provider was last used with, for a return to it.
	byProvider map[string]setup.AgentSettings
	// projectFiles lists the files for completion, when it is first called.
	projectFiles func() []string
	hasLeft      bool
}

// Run holds a chat until the person leaves.
func Run(ctx context.Context, terminal tui.Terminal, launch Launch) error {
	return tui.Run(ctx, terminal, func(ctx context.Context, screen *tui.Screen) error {
		s := &session{
			Launch:     launch,
			screen:     screen,
			machine:    launch.Person.Source.Machine,
			byProvider: map[string]setup.AgentSettings{},
		}
		err := s.startAgent(ctx)
		if errors.Is(err, ErrBackedOut) {
			s.showError(err)
		}
		if err != nil {
			return err
		}
		s.prepare(ctx)
		s.converse(ctx)
		return s.end(ctx)
	})
}

func (s *session) startAgent(ctx context.Context) error {
	models, err := s.firstModels(ctx)
	if err != nil {
		return err
	}
	options := agent.Options{AskPerson: s.askAboutStep, Observe: s.showEvent, MayLeaveSandbox: true}
	s.agent, err = s.NewAgent(ctx, models, options)
	return err
}

// prepare shows the prompt, and then does what the person need not wait for before they type.
func (s *session) prepare(ctx context.Context) {
	s.greet()
	s.listFilesAnew()
	s.loadHistory()
	s.updatePrompt()
	if s.Continues {
		s.showError(s.resumeLatest(ctx))
	}
	if err := s.agent.CheckAdapter(ctx); err != nil {
		s.warn("No command can run: %s. /sandbox changes the sandbox for this chat.", err)
	}
	if len(s.Servers) > 0 {
		s.screen.Work(ctx, func(ctx context.Context) { s.showError(s.attachServers(ctx, s.Servers...)) })
	}
}

func (s *session) greet() {
	project := s.agent.Plane.Bounds.Project
	var instructions []string
	for _, read := range s.agent.Instructions() {
		instructions = append(instructions, strings.TrimPrefix(read.File, project+"/"))
	}
	link := s.LiveLink
	s.screen.Print(func(p *term.Page) {
		p.Paragraph(term.Bold.Of("Ambit"), term.Plain.Of(p.AbbreviateHome("in "+project)))
		if instructions != nil {
			p.Paragraph(term.Dim.Of(p.AbbreviateHome("The model is given " + words.List(instructions, "and") + ".")))
		}
		if link != "" {
			p.Line(term.Dim.Of("The live view is at"), term.Cyan.Of(link))
		}
		p.Paragraph(term.Dim.Of("Say what you want done. @ attaches a file, and /help lists the commands."))
	})
	if !s.agent.Plane.Bounds.ProjectWritable() {
		s.warn("This folder holds your home folder, so the agent can only read it. Start the chat in a project.")
	}
	s.warnOfUntrusted()
}

func (s *session) converse(ctx context.Context) {
	if s.FirstMessage != "" {
		s.handle(ctx, tui.Message{Text: s.FirstMessage, Typed: s.FirstMessage})
	}
	for !s.hasLeft {
		s.updatePrompt()
		message, ok := s.screen.ReadMessage(ctx)
		if !ok {
			return
		}
		s.saveToHistory(message.Text)
		s.handle(ctx, message)
	}
}

// handle carries out one message or command of the person's.
func (s *session) handle(ctx context.Context, message tui.Message) {
	s.screen.Print(personsMessage(message.Text))
	s.screen.Work(ctx, func(ctx context.Context) {
		// Each message sees the trust, budgets and checks that were recorded since the one before.
		err := s.agent.Plane.Reload(ctx)
		if err == nil {
			err = s.dispatch(ctx, agent.Prompt(message))
		}
		if ctx.Err() != nil && err != nil {
			s.inform("Interrupted.")
			return
		}
		s.showError(err)
	})
	s.listFilesAnew()
}

func (s *session) dispatch(ctx context.Context, prompt agent.Prompt) error {
	name, arguments := agent.SplitCommand(prompt.Text)
	if name == "" {
		return s.send(ctx, prompt)
	}
	if builtIn, isBuiltIn := s.findCommand(name); isBuiltIn {
		return builtIn.run(ctx, arguments)
	}
	prompt, isCommand, err := s.agent.ExpandCommand(prompt)
	switch {
	case err != nil:
		return err
	case !isCommand:
		hint := words.DidYouMean("/"+name, s.commandNames())
		return fmt.Errorf("there is no command /%s%s", name, cmp.Or(hint, "; /help lists them"))
	}
	return s.send(ctx, prompt)
}

func (s *session) send(ctx context.Context, prompt agent.Prompt) error {
	result, err := s.agent.Send(ctx, prompt)
	switch {
	case ctx.Err() != nil:
		s.inform("Interrupted. The conversation is kept.")
	case err != nil:
		return err
	case !result.Done:
		return errors.New("the agent stopped: " + result.Reason)
	}
	return nil
}

func (s *session) end(ctx context.Context) error {
	usage := s.agent.Usage()
	isSaved := s.agent.IsSaved()
	err := s.agent.Close(ctx)
	farewell := fmt.Sprintf("%s tokens, %s.", term.FormatCompact(usage.Total()), formatCost(usage.Spend))
	if isSaved {
		farewell += ` "ambit chat --continue" goes on with this chat.`
	}
	s.inform("%s", farewell)
	return err
}
