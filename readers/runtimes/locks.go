package runtimes

import "time"

// Lock is how a runtime keeps other writers out of a config. The zero value is for one that does not.
type Lock struct {
	// FolderExpiry is set where the lock is a folder, named as the config with
	// ".lock" after it. A folder that is older than this belongs to no one.
	FolderExpiry time.Duration
	// FolderHoldsFile is set where an empty folder does not count as a lock.
	FolderHoldsFile bool
	// Files has, by a config's name, the file beside it that the runtime locks with flock.
	Files map[string]string
}
