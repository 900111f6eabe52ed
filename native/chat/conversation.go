package chat

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ambit/core/words"
	"ambit/native/agent"
	"ambit/native/llm"
	"ambit/native/term"
	"ambit/native/tui"
)

// This file has the commands that act on the conversation itself.

func (s *session) compactCommand(ctx context.Context, focus string) error {
	return s.agent.Compact(ctx, focus)
}

func (s *session) clearCommand(ctx context.Context, _ string) error {
	wasSaved := s.agent.IsSaved()
	if err := s.agent.Clear(ctx); err != nil {
		return err
	}
	if wasSaved {
		s.say("This is a new conversation. /resume brings the last one back.")
	} else {
		s.say("This is a new conversation.")
	}
	return nil
}

func (s *session) undoCommand(_ context.Context, typed string) error {
	count, err := strconv.Atoi(cmp.Or(typed, "1"))
	if err != nil || count < 1 {
		return errors.New("write /undo, or /undo and the number of edits to take back")
	}
	for range count {
		undone, err := s.agent.Undo()
		if err != nil {
			return err
		}
		if undone.IsRemoved {
			s.say("Undid the edit that made %s, which is gone again.", undone.File)
			continue
		}
		s.screen.Print(func(p *term.Page) {
			p.Paragraph(term.Plain.Of("Undid the edit of " + undone.File + "."))
			showDiff(p, undone.Diff)
		})
	}
	return nil
}

func (s *session) resumeCommand(ctx context.Context, _ string) error {
	saved, err := s.agent.SavedChats()
	if err != nil {
		return err
	}
	if len(saved) == 0 {
		return errors.New("this project has no other saved chat")
	}
	menu := tui.Menu{Title: "Which chat?"}
	for _, chat := range saved {
		menu.Options = append(menu.Options, tui.Option{Label: chat.LastUsed.Format("Jan _2 15:04") + "  " + chat.Title})
	}
	index, ok := s.screen.Choose(ctx, menu)
	if !ok {
		return ErrBackedOut
	}
	if err := s.agent.Resume(ctx, saved[index].ID); err != nil {
		return err
	}
	s.replay()
	return nil
}

func (s *session) resumeLatest(ctx context.Context) error {
	if err := s.agent.ResumeLatest(ctx); err != nil {
		return err
	}
	s.replay()
	return nil
}

// replay shows the end of a conversation that was resumed.
func (s *session) replay() {
	const maxShown = 12
	messages := s.agent.Messages()
	first := max(0, len(messages)-maxShown)
	if first > 0 {
		s.inform("… %s", words.Count(first, "earlier message"))
	}
	for _, message := range messages[first:] {
		s.replayMessage(message)
	}
	s.inform("Resumed, with %s.", words.Count(len(messages), "message"))
}

func (s *session) replayMessage(message llm.Message) {
	const maxCallLength = 70
	switch {
	case agent.IsSummary(message):
		s.inform("A summary stands for the conversation up to here.")
	case message.Role == llm.User:
		typed, _, _ := strings.Cut(message.Text, agent.NotePreface)
		s.screen.Print(personsMessage(typed))
	case strings.TrimSpace(message.Text) != "":
		s.screen.Print(tui.Markdown(message.Text))
	}
	for _, call := range message.Calls {
		subject := gjson.Get(call.Arguments, "@values.0").String()
		title := words.Shorten(call.Name+" "+words.OneLine(subject), maxCallLength)
		if call.Result.Failed {
			title += " (did not succeed)"
		}
		s.screen.PrintTight(paragraph(term.Dim, "● "+title))
	}
}
