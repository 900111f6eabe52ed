package files

import (
	"fmt"
	"os"
	"time"
)

const (
	// maxWait is how long Ambit waits for another program to finish with a file.
	maxWait      = 5 * time.Second
	pollInterval = 20 * time.Millisecond
)

// ReadSettled is Read for a file that is about to be replaced. Many programs truncate a file and
// then write it, so it first waits until no program has the file open for writing, and the file has been
// still for a moment. An empty file must have been still for much longer before it counts as empty.
func ReadSettled(name string) ([]byte, error) {
	start := time.Now()
	for !isSettled(name, time.Since(start)) {
		if time.Since(start) > maxWait {
			return nil, fmt.Errorf("%s is being written by another program, and was not changed; try again", name)
		}
		time.Sleep(pollInterval)
	}
	return Read(name)
}

func isSettled(name string, waited time.Duration) bool {
	const stillTime, stillTimeIfEmpty = 50 * time.Millisecond, 3 * time.Second
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return true // Read says what is wrong with it
	}
	age := time.Since(info.ModTime())
	// A file on another machine may have a time in the future.
	if age < 0 {
		age = waited
	}
	isStill := age >= stillTimeIfEmpty || age >= stillTime && info.Size() > 0
	return isStill && !isOpenForWriting(name)
}
