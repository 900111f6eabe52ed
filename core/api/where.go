package api

import "ambit/core/setup"

// Where answers: which files does Ambit keep, and where does it look for configs?
type Where struct {
	Origin
	Config   Place    `json:"config"`
	Database Place    `json:"database"`
	Key      Place    `json:"key"`
	State    Place    `json:"state"`
	Looks    []Places `json:"looks"`
}

// Places lists the paths in which Ambit looks for the files of one runtime.
type Places struct {
	ID    setup.RuntimeID `json:"id"`
	Name  string          `json:"name"`
	Paths []Place         `json:"paths"`
}

// Place is the path of a file or folder, and whether it exists.
type Place struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}
