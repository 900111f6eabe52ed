package chatlog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ambit/native/files"
)

// maxChats is how many chats are kept for one project.
const maxChats = 100

const extension = ".jsonl"

// Store is the folder of one project's chats.
type Store struct {
	Dir string
}

// Summary is a saved chat in a list.
type Summary struct {
	ID string
	// Title is the start of the person's first message.
	Title    string
	LastUsed time.Time
}

func (s Store) file(id string) string { return filepath.Join(s.Dir, id+extension) }

// Create starts the file of a new chat, and removes the oldest chats beyond maxChats.
func (s Store) Create(id, title string) (*Log, error) {
	log := &Log{file: s.file(id)}
	if err := log.Append(Record{Header: &header{Version: formatVersion, Title: title}}); err != nil {
		return nil, err
	}
	saved, err := s.listWithoutTitles()
	if err != nil {
		return nil, err
	}
	for _, old := range saved[min(len(saved), maxChats):] {
		_ = os.Remove(s.file(old.ID)) // the next new chat tries again
	}
	log.unlock, err = files.TryLockFile(log.file)
	return log, err
}

// Open reads a saved chat, and returns the log that continues it.
func (s Store) Open(id string) (Chat, *Log, error) {
	file := s.file(id)
	unlock, err := files.TryLockFile(file)
	if err != nil {
		return Chat{}, nil, fmt.Errorf("that chat is open in another terminal: %w", err)
	}
	chat, err := readAndMend(file)
	if err != nil {
		unlock()
		return Chat{}, nil, err
	}
	return chat, &Log{file: file, unlock: unlock}, nil
}

// readAndMend also ends a last line that a crash cut short, which would otherwise spoil the next one.
func readAndMend(file string) (Chat, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Chat{}, err
	}
	chat, err := parse(file, data)
	if err != nil || bytes.HasSuffix(data, []byte("\n")) {
		return chat, err
	}
	return chat, files.Append(file, []byte("\n"))
}

// List returns the saved chats, the one that was last used first.
func (s Store) List() ([]Summary, error) {
	saved, err := s.listWithoutTitles()
	for i, chat := range saved {
		saved[i].Title = cmp.Or(readTitle(s.file(chat.ID)), "(no title)")
	}
	return saved, err
}

// listWithoutTitles opens no chat.
func (s Store) listWithoutTitles() ([]Summary, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var saved []Summary
	for _, entry := range entries {
		id, isChat := strings.CutSuffix(entry.Name(), extension)
		info, err := entry.Info()
		// Another Ambit may just have removed it.
		if isChat && err == nil && info.Mode().IsRegular() {
			saved = append(saved, Summary{ID: id, LastUsed: info.ModTime()})
		}
	}
	slices.SortFunc(saved, func(a, b Summary) int { return b.LastUsed.Compare(a.LastUsed) })
	return saved, nil
}

// readTitle returns "" for a file whose first line cannot be read. Open then says why.
func readTitle(file string) string {
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	line, _ := bufio.NewReader(opened).ReadBytes('\n')
	var first Record
	if json.Unmarshal(line, &first) != nil || first.Header == nil {
		return ""
	}
	return first.Header.Title
}
