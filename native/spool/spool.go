// Package spool is where hooks leave their entries. A hook only appends a line,
// so it never waits for the database or for another hook.
package spool

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"ambit/core/ledger"
	"ambit/native/discover"
	"ambit/native/files"
	"ambit/native/store"
	"ambit/readers/host"
)

// Off reports whether the person has switched recording off.
func Off(m host.Machine) bool {
	value := m.Env["AMBIT_NO_LEDGER"]
	return value != "" && value != "0" && value != "false"
}

func dir(m host.Machine) string { return filepath.Join(discover.State(m), "spool") }

// There is a file for each day, so that an old one can go while hooks write.
func nameOn(day time.Time) string { return day.UTC().Format(time.DateOnly) + ".jsonl" }

// Append adds an entry.
func Append(m host.Machine, entry ledger.SpoolEntry) error {
	if Off(m) || discover.State(m) == "" {
		return nil
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	// The first line end closes a line that a full disk cut short.
	return files.Append(filepath.Join(dir(m), nameOn(time.Now())), []byte("\n"+string(line)+"\n"))
}

// Files lists the spool, oldest first.
func Files(m host.Machine) []string {
	if discover.State(m) == "" {
		return nil
	}
	entries, _ := os.ReadDir(dir(m))
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".jsonl" {
			names = append(names, filepath.Join(dir(m), entry.Name()))
		}
	}
	return names
}

// Drain moves what is new into db, each entry once.
func Drain(m host.Machine, db *store.Store) error {
	for _, name := range Files(m) {
		for more := true; more; {
			info, err := os.Stat(name)
			if more = false; err != nil {
				break
			}
			err = db.AddEntries(name, info.Size(), func(from int64) (entries []ledger.SpoolEntry, to int64) {
				entries, to, more = read(name, from)
				return entries, to
			})
			if err != nil {
				return err
			}
		}
		if filepath.Base(name) < nameOn(time.Now().AddDate(0, 0, -1)) && os.Remove(name) == nil {
			if err := db.DeleteCursor(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func read(name string, from int64) (entries []ledger.SpoolEntry, to int64, more bool) {
	const atOnce = 1 << 20
	file, err := os.Open(name)
	if err != nil {
		return nil, from, false
	}
	defer file.Close()
	// One that is shorter than it was has been removed and begun again.
	if info, err := file.Stat(); err == nil && info.Size() < from {
		from = 0
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, from, atOnce))
	whole := bytes.LastIndexByte(data, '\n') + 1
	if more = len(data) == atOnce; more && whole == 0 {
		whole = atOnce
	}
	for line := range bytes.Lines(data[:whole]) {
		var entry ledger.SpoolEntry
		if len(line) > 1 && json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, from + int64(whole), more
}
