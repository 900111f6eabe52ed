package chat

import (
	"bytes"
	"encoding/json"
	"slices"

	"ambit/native/agent"
	"ambit/native/files"
)

// This file keeps what the person has typed in a project, for the Up key. Each line of the file is a JSON string.

const keptMessages = 500

func (s *session) historyFile() (string, error) {
	dir, err := s.agent.ProjectDir()
	return dir + "/history.jsonl", err
}

func (s *session) loadHistory() {
	messages, err := s.readHistory()
	if err != nil {
		s.warn("Your earlier messages cannot be recalled: %s.", err)
	}
	s.screen.SetHistory(messages)
}

// readHistory also shortens a file that has twice the messages that are kept.
func (s *session) readHistory() ([]string, error) {
	file, err := s.historyFile()
	if err != nil {
		return nil, err
	}
	data, err := files.Read(file)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(bytes.Lines(data))
	latest := lines[max(0, len(lines)-keptMessages):]
	var messages []string
	for _, line := range latest {
		var message string
		// A crash may have cut a line short.
		if json.Unmarshal(line, &message) == nil {
			messages = append(messages, message)
		}
	}
	if len(lines) > 2*keptMessages {
		err = files.Replace(file, data, slices.Concat(latest...))
	}
	return slices.Compact(messages), err
}

func (s *session) saveToHistory(message string) {
	// What follows /key may be a key that no mask would know.
	if name, _ := agent.SplitCommand(message); name == "key" {
		return
	}
	file, err := s.historyFile()
	if err != nil {
		return // loadHistory has said so
	}
	if err := files.AppendJSON(file, s.agent.Plane.Mask(message)); err != nil {
		s.warn("This message was not added to the history: %s.", err)
	}
}
