// Package chatlog saves the conversations of Ambit's own agent. Each is a private file of JSON lines
// that only grows, so a crash loses at most the line that was being written. The caller masks what it saves.
package chatlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"ambit/core/ledger"
	"ambit/native/files"
	"ambit/native/llm"
)

// formatVersion is in the first line of every chat.
const formatVersion = 1

// Chat is a conversation as it was saved.
type Chat struct {
	Messages []llm.Message
	// Checkpoints lists the edits that have not been undone, oldest first.
	Checkpoints []Checkpoint
	Spend       Spend
	// Damage has an error for each line that could not be read.
	Damage []error
}

// Spend is what a conversation has used.
type Spend struct {
	ledger.Tokens
	Dollars float64 `json:"dollars"`
	// Unpriced lists the models whose use Dollars leaves out.
	Unpriced []string `json:"unpriced,omitempty"`
}

// Record is one line of a chat's file. It has one field set.
type Record struct {
	Header  *header      `json:"header,omitempty"`
	Message *llm.Message `json:"message,omitempty"`
	Result  *Result      `json:"result,omitempty"`
	// Compacted takes the place of all earlier messages.
	Compacted  []llm.Message `json:"compacted,omitempty"`
	Checkpoint *Checkpoint   `json:"checkpoint,omitempty"`
	// Undone is the ID of a checkpoint that is no longer needed.
	Undone string `json:"undone,omitempty"`
	// Spend is the total so far.
	Spend *Spend `json:"spend,omitempty"`
}

type header struct {
	Version int    `json:"version"`
	Title   string `json:"title"`
}

// Result is the result of one call of the latest message.
type Result struct {
	CallID string `json:"call_id"`
	llm.ToolResult
}

// parse replays the lines of a chat's file.
func parse(file string, data []byte) (Chat, error) {
	var chat Chat
	number := 0
	for line := range bytes.Lines(data) {
		number++
		var record Record
		if err := json.Unmarshal(line, &record); err != nil {
			chat.Damage = append(chat.Damage, fmt.Errorf("%s:%d: this line is damaged, and was left out", file, number))
			continue
		}
		if record.Header != nil && record.Header.Version > formatVersion {
			return Chat{}, fmt.Errorf("%s was saved by a newer Ambit; upgrade to resume it", file)
		}
		chat.apply(record)
	}
	return chat, nil
}

func (c *Chat) apply(record Record) {
	switch {
	case record.Message != nil:
		c.Messages = append(c.Messages, *record.Message)
	case record.Result != nil && len(c.Messages) > 0:
		calls := c.Messages[len(c.Messages)-1].Calls
		answered := slices.IndexFunc(calls, func(call llm.ToolCall) bool { return call.ID == record.Result.CallID })
		if answered >= 0 {
			calls[answered].Result = record.Result.ToolResult
		}
	case record.Compacted != nil:
		c.Messages = record.Compacted
	case record.Checkpoint != nil:
		c.Checkpoints = append(c.Checkpoints, *record.Checkpoint)
	case record.Undone != "":
		c.Checkpoints = slices.DeleteFunc(c.Checkpoints, func(kept Checkpoint) bool { return kept.ID == record.Undone })
	case record.Spend != nil:
		c.Spend = *record.Spend
	}
}

// Log appends to the file of one chat. It holds the file's lock, so that no other Ambit resumes the chat meanwhile.
type Log struct {
	file   string
	unlock func()
}

// Append adds a record.
func (l *Log) Append(record Record) error { return files.AppendJSON(l.file, record) }

// Close releases the file's lock.
func (l *Log) Close() { l.unlock() }
