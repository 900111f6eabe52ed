// Package spool keeps the files in which hooks leave entries for the ledger, and
// moves those entries into the database. A hook only appends a line, so it never
// waits for the database or for another hook.
package spool

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"ambit/core/ledger"
	"ambit/native/files"
	"ambit/native/store"
	"ambit/readers/host"
)

// IsDisabled reports whether the person has switched recording off.
func IsDisabled(m host.Machine) bool {
	value := m.Env["AMBIT_NO_LEDGER"]
	return value != "" && value != "0" && value != "false"
}

func spoolDir(m host.Machine) string { return filepath.Join(m.StateDir(), "spool") }

// fileNameOn returns the name of a day's file. Each day has its own, so that
// an old file can be removed while hooks write to today's.
func fileNameOn(day time.Time) string { return day.UTC().Format(time.DateOnly) + ".jsonl" }

// Append adds an entry to the spool, unless recording is off.
func Append(m host.Machine, entry ledger.SpoolEntry) error {
	if IsDisabled(m) || m.StateDir() == "" {
		return nil
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	file := filepath.Join(spoolDir(m), fileNameOn(time.Now()))
	// The leading line end keeps this entry apart from an earlier one that a full disk cut short.
	return files.Append(file, []byte("\n"+string(line)+"\n"))
}

// Files returns the paths of the spool's files, oldest first.
func Files(m host.Machine) []string {
	if m.StateDir() == "" {
		return nil
	}
	dir := spoolDir(m)
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".jsonl" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Drain stores each new entry in db exactly once, and removes the files from before yesterday.
func Drain(m host.Machine, db *store.Store) error {
	yesterday := fileNameOn(time.Now().AddDate(0, 0, -1))
	for _, path := range Files(m) {
		if err := drainFile(db, path); err != nil {
			return err
		}
		if filepath.Base(path) >= yesterday {
			continue
		}
		if err := os.Remove(path); err != nil {
			// The file keeps its cursor, so that its entries are not stored again.
			continue
		}
		if err := db.DeleteCursor(path); err != nil {
			return err
		}
	}
	return nil
}

// drainFile stores the new entries of one file, with one transaction for each chunk.
func drainFile(db *store.Store, path string) error {
	for {
		size, exists := fileSize(path)
		if !exists {
			return nil
		}
		var last chunk
		err := db.AddEntries(path, size, func(offset int64) ([]ledger.SpoolEntry, int64) {
			last = readChunk(path, offset)
			return last.entries, last.end
		})
		if err != nil || !last.hasMore {
			return err
		}
	}
}

// fileSize returns false for a file that is gone, as it is after another process has drained and removed it.
func fileSize(path string) (int64, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

// chunkSize is how much of a file is read and stored at once.
const chunkSize = 1 << 20

// chunk is the entries in one part of a file.
type chunk struct {
	entries []ledger.SpoolEntry
	// end is the offset at which the next chunk starts.
	end     int64
	hasMore bool
}

// readChunk reads the whole lines from offset on, up to chunkSize. It skips a line that is not an entry.
func readChunk(path string, offset int64) chunk {
	file, err := os.Open(path)
	if err != nil {
		return chunk{end: offset}
	}
	defer file.Close()
	// A file that is shorter than it was has been removed and begun again.
	if info, err := file.Stat(); err == nil && info.Size() < offset {
		offset = 0
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, chunkSize))
	hasMore := len(data) == chunkSize
	length := bytes.LastIndexByte(data, '\n') + 1
	if hasMore && length == 0 {
		// A line that fills a whole chunk is passed over, or reading would never get beyond it.
		length = chunkSize
	}
	return chunk{entries: parseEntries(data[:length]), end: offset + int64(length), hasMore: hasMore}
}

func parseEntries(lines []byte) []ledger.SpoolEntry {
	var entries []ledger.SpoolEntry
	for line := range bytes.Lines(lines) {
		if string(line) == "\n" {
			continue
		}
		var entry ledger.SpoolEntry
		if err := json.Unmarshal(line, &entry); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
