package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/words"
	"ambit/native/chatlog"
	"ambit/native/llm"
)

// This file saves the person's conversation as it goes, and resumes a saved one.

var errNoHome = errors.New("there is no home folder to keep it in")

// ProjectDir returns the private folder in which this project's chats and notes are kept.
func (a *Agent) ProjectDir() (string, error) {
	agentDir := a.Plane.Gate.Machine.AgentDir()
	if agentDir == "" {
		return "", errNoHome
	}
	project := a.Plane.Bounds.Project
	hash := sha256.Sum256([]byte(project))
	name := strings.Map(toToolNameChar, words.Shorten(path.Base(project), 40))
	return path.Join(agentDir, "projects", name+"-"+hex.EncodeToString(hash[:8])), nil
}

func (a *Agent) chatStore() (chatlog.Store, error) {
	dir, err := a.ProjectDir()
	return chatlog.Store{Dir: dir + "/chats"}, err
}

func (a *Agent) createLog(firstPrompt string) {
	const maxTitleLength = 80
	title := words.Shorten(words.OneLine(a.Plane.Mask(firstPrompt)), maxTitleLength)
	store, err := a.chatStore()
	if err == nil {
		a.log, err = store.Create(a.Plane.Session, title)
	}
	if err != nil {
		a.log = nil
		a.warn("This chat is not being saved: %s.", err)
	}
}

// save adds a record to the saved chat. If that fails, the conversation goes on unsaved, since a gap would spoil it.
func (a *Agent) save(record chatlog.Record) {
	if a.log == nil {
		return
	}
	if err := a.log.Append(record); err != nil {
		a.log.Close()
		a.log = nil
		a.warn("The rest of this chat is not being saved: %s.", err)
	}
}

// IsSaved reports whether the conversation is among the saved chats.
func (a *Agent) IsSaved() bool { return a.log != nil }

func (a *Agent) maskForSaving(message llm.Message) llm.Message {
	message.Text = a.Plane.Mask(message.Text)
	if message.Images != nil {
		message.Text += "\n[A picture was attached here, and was not saved.]"
	}
	message.Calls = slices.Clone(message.Calls)
	for i, call := range message.Calls {
		message.Calls[i].Arguments = maskJSON(call.Arguments, a.Plane.Mask)
	}
	return message
}

// SavedChats lists this project's saved chats but the current one, the latest first.
func (a *Agent) SavedChats() ([]chatlog.Summary, error) {
	store, err := a.chatStore()
	if err != nil {
		return nil, err
	}
	saved, err := store.List()
	return slices.DeleteFunc(saved, func(chat chatlog.Summary) bool { return chat.ID == a.Plane.Session }), err
}

// ResumeLatest goes on with the project's latest saved chat.
func (a *Agent) ResumeLatest(ctx context.Context) error {
	saved, err := a.SavedChats()
	if err != nil {
		return err
	}
	if len(saved) == 0 {
		return errors.New("this project has no saved chat to continue")
	}
	return a.Resume(ctx, saved[0].ID)
}

// Resume goes on with a saved chat. The chat keeps its id, and with it the record of what is tainted.
func (a *Agent) Resume(ctx context.Context, id string) error {
	store, err := a.chatStore()
	if err != nil {
		return err
	}
	saved, log, err := store.Open(id)
	if err != nil {
		return err
	}
	if err := a.Clear(ctx); err != nil {
		log.Close()
		return err
	}
	for _, damage := range saved.Damage {
		a.warn("%s.", damage)
	}
	a.Plane.Session = id
	a.log = log
	a.replaceMessages(a.main, saved.Messages)
	a.checkpoints = saved.Checkpoints
	a.spend = saved.Spend
	a.toldMode = ""
	a.tellModel("This chat was resumed. Its background processes can no longer be read, and files may have changed.")
	return nil
}
