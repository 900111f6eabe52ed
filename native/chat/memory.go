package chat

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"ambit/native/notes"
	"ambit/native/term"
)

const memoryUsage = "/memory add TEXT, search TEXT, forget NUMBER, forget all, or embeddings on|off"

func (s *session) memoryCommand(ctx context.Context, arguments string) error {
	book, err := s.agent.Notebook()
	if err != nil {
		return err
	}
	action, rest := cutWord(arguments)
	switch {
	case action == "":
	case rest == "":
		return errors.New("write " + memoryUsage)
	case action == "search":
		return s.searchNotes(ctx, rest)
	case action == "embeddings":
		return s.switchEmbeddings(ctx, rest)
	case action == "add":
		err = s.agent.Remember(rest)
	case action == "forget":
		err = forgetNotes(book, rest)
	default:
		return errors.New("write " + memoryUsage)
	}
	if err != nil {
		return err
	}
	if action != "" {
		s.agent.ReloadNotes()
	}
	return s.showNotes(book)
}

func (s *session) showNotes(book notes.Book) error {
	all, err := book.All()
	if err != nil {
		return err
	}
	var rows []term.Row
	for i, note := range all {
		rows = append(rows, s.row(strconv.Itoa(i+1), s.agent.Plane.Mask(note)))
	}
	heading := "The agent's notes on this project, which it is shown as hints to verify"
	switch {
	case len(all) == 0:
		heading = "The agent has kept no notes on this project."
	case s.agent.NoMemory:
		heading = "The agent's notes on this project, which --no-memory keeps from it"
	}
	s.showTable(heading, rows, "Write "+memoryUsage+".")
	return nil
}

func forgetNotes(book notes.Book, which string) error {
	all, err := book.All()
	if err != nil {
		return err
	}
	if which == "all" {
		return book.Remove(all...)
	}
	number, err := strconv.Atoi(which)
	if err != nil || number < 1 || number > len(all) {
		return fmt.Errorf("there is no note %s; /memory lists their numbers", which)
	}
	return book.Remove(all[number-1])
}

func (s *session) searchNotes(ctx context.Context, query string) error {
	found, err := s.agent.SearchNotes(ctx, query)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		s.say("No note matches.")
		return nil
	}
	var rows []term.Row
	for _, note := range found {
		rows = append(rows, s.row("-", note))
	}
	s.showTable("The nearest notes", rows, "")
	return nil
}

func (s *session) switchEmbeddings(ctx context.Context, typed string) error {
	choice, err := s.chooseWord(ctx, "setting", typed, "", plainOptions([]string{"on", "off"}))
	if err != nil {
		return err
	}
	settings := s.agent.Settings()
	settings.MemoryEmbeddings = choice == "on"
	if !settings.MemoryEmbeddings {
		return s.useAndSay(settings, "Notes are searched by their words, on this machine.")
	}
	model, err := s.agent.EmbeddingModel()
	if err != nil {
		return err
	}
	const message = "Notes are searched by the embeddings of %s, for which they are sent to %s. /save keeps this."
	return s.useAndSay(settings, fmt.Sprintf(message, model.Name(), model.Host()))
}
