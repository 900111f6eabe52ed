package api

import "ambit/core/setup"

// Locations answers: which files does Ambit keep, and where does it look for configs?
type Locations struct {
	Origin
	Config      PathStatus     `json:"config"`
	Database    PathStatus     `json:"database"`
	Key         PathStatus     `json:"key"`
	State       PathStatus     `json:"state"`
	SearchPaths []RuntimePaths `json:"looks"`
}

// RuntimePaths lists the paths in which Ambit looks for the files of one runtime.
type RuntimePaths struct {
	ID    setup.RuntimeID `json:"id"`
	Name  string          `json:"name"`
	Paths []PathStatus    `json:"paths"`
}

// PathStatus is the path of a file or folder, and whether it exists.
type PathStatus struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}
