// Package logs brings the ledger up to date with the agents' logs. It reads only
// what is new, and writes to none of them.
package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"ambit/core/ledger"
	"ambit/native/store"
	"ambit/readers/host"
	"ambit/readers/logs"
	"ambit/readers/runtimes"
)

// recordsInBatch is how many responses and calls are stored in one transaction.
const recordsInBatch = 5000

func countOf(records ledger.LogRecords) int { return len(records.Responses) + len(records.Calls) }

// logFile is a log that has changed since it was last read.
type logFile struct {
	format *logs.Format
	// known is where the last read ended, and current is the file's size and time now.
	known, current store.Cursor
	isDatabase     bool
	// unreadable is set for a folder that cannot be listed, and for a pipe or the like, which is never opened.
	unreadable error
	// callLog is set where the file is read for its calls, and not for the ledger.
	callLog *logs.CallLog
}

// piece is some of a file's records, and where in the file they end.
type piece struct {
	ledger.LogRecords
	cursor store.Cursor
	// bytes is how much of the file the piece covers.
	bytes int64
	err   error
}

// Found reports whether there is any log at all.
func Found(m host.Machine) bool { return len(changedFiles(m, nil)) > 0 }

// changedFiles returns the oldest first, so that what a fork has copied is filed under the original.
func changedFiles(m host.Machine, cursors map[string]store.Cursor) []logFile {
	if m.Home == "" {
		return nil
	}
	var files []logFile
	for _, format := range runtimes.All(&m).LogFormats() {
		for _, file := range findFiles(&m, format) {
			file.known = cursors[file.current.Path]
			if file.hasChanged() {
				files = append(files, file)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b logFile) int { return cmp.Compare(a.current.Modified, b.current.Modified) })
	return files
}

func findFiles(m *host.Machine, format *logs.Format) []logFile {
	var files []logFile
	for _, dir := range format.Dirs {
		// With a slash at its end, a folder that is a link is followed.
		_ = filepath.WalkDir(m.Absolute(dir)+"/", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && !entry.IsDir() && format.IsLog(filepath.ToSlash(path)):
				files = append(files, measure(format, path))
			case err != nil && !host.IsAbsent(err):
				folder := store.Cursor{Path: filepath.Clean(path)}
				files = append(files, logFile{format: format, current: folder, unreadable: errors.Unwrap(err)})
			}
			return nil
		})
	}
	if format.Database == nil {
		return files
	}
	databases, _ := filepath.Glob(m.Absolute(format.Database.Pattern))
	for _, path := range databases {
		file := measure(format, path, path+"-wal")
		file.isDatabase = true
		files = append(files, file)
	}
	return files
}

// measure describes a log by the total size and the latest time of its files. The first names it.
func measure(format *logs.Format, paths ...string) logFile {
	file := logFile{format: format, current: store.Cursor{Path: paths[0]}}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil || !info.Mode().IsRegular():
			file.unreadable = errors.New("it is not a regular file")
		default:
			file.current.Size += info.Size()
			file.current.Modified = max(file.current.Modified, info.ModTime().UnixNano())
		}
	}
	return file
}

func (f logFile) hasChanged() bool {
	differs := f.current.Size != f.known.Size || f.current.Modified != f.known.Modified
	return f.unreadable != nil || f.current.Size > 0 && differs
}

// Read adds what is new to db, and returns why any log was passed over. Records are
// stored together with the place that they end at, so a read can be cut off at any point.
func Read(
	ctx context.Context, m host.Machine, db *store.Store, progress func(done, total int64),
) (skipped []error, err error) {
	cursors, err := db.Cursors()
	if err != nil {
		return nil, err
	}
	files := changedFiles(m, cursors)
	var done, total int64
	for _, file := range files {
		total += max(0, file.current.Size-file.known.Offset)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pending := batch{db: db}
	for pieces := range readInOrder(ctx, files) {
		for piece := range pieces {
			if piece.err != nil {
				skipped = append(skipped, fmt.Errorf("%s was not read: %w", piece.cursor.Path, piece.err))
				continue
			}
			if err := pending.add(piece); err != nil {
				return skipped, err
			}
			done += piece.bytes
			progress(min(done, total), total)
		}
	}
	if err := pending.store(); err != nil {
		return skipped, err
	}
	return skipped, ctx.Err()
}

// batch is the pieces that wait for one transaction.
type batch struct {
	db      *store.Store
	records ledger.LogRecords
	cursors []store.Cursor
}

func (b *batch) add(p piece) error {
	b.records.Responses = append(b.records.Responses, p.Responses...)
	b.records.Calls = append(b.records.Calls, p.Calls...)
	b.cursors = append(b.cursors, p.cursor)
	if countOf(b.records) < recordsInBatch {
		return nil
	}
	return b.store()
}

func (b *batch) store() error {
	if len(b.cursors) == 0 {
		return nil
	}
	err := b.db.AddLogRecords(b.records, b.cursors)
	b.records = ledger.LogRecords{Responses: b.records.Responses[:0], Calls: b.records.Calls[:0]}
	b.cursors = nil
	return err
}

// readInOrder reads files side by side. It gives a channel of pieces for each, in the files' order.
func readInOrder(ctx context.Context, files []logFile) <-chan chan piece {
	const filesAhead, maxWorkers, bufferSize = 64, 4, 1 << 18
	ordered := make(chan chan piece, filesAhead)
	// One core is left to the database, which takes about as long as the reading.
	workers := make(chan struct{}, min(max(runtime.GOMAXPROCS(0)-1, 1), maxWorkers))
	buffers := sync.Pool{New: func() any { return new(make([]byte, bufferSize)) }}
	readFile := func(file logFile, pieces chan<- piece) {
		buffer, _ := buffers.Get().(*[]byte)
		file.read(*buffer, func(p piece) bool { return send(ctx, pieces, p) })
		buffers.Put(buffer)
		close(pieces)
		<-workers
	}
	go func() {
		defer close(ordered)
		for _, file := range files {
			pieces := make(chan piece, 1)
			select {
			case ordered <- pieces:
			case <-ctx.Done():
				return
			}
			workers <- struct{}{}
			go readFile(file, pieces)
		}
	}()
	return ordered
}

// send reports whether the reading is to go on.
func send(ctx context.Context, pieces chan<- piece, p piece) bool {
	select {
	case pieces <- p:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
