package ops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"ambit/core/api"
	"ambit/native/discover"
	"ambit/native/files"
	"ambit/native/page"
	"ambit/readers/host"
)

// ShareInput is the input of Share.
type ShareInput struct {
	File string `json:"file"`
	// Redact replaces the name of each entry with its category.
	Redact bool `json:"redact,omitempty"`
}

// Shared is the answer of Share.
type Shared struct {
	File     string `json:"file"`
	Bytes    int    `json:"bytes"`
	Redacted bool   `json:"redacted"`
}

// Share writes the map as one HTML file that opens offline.
var Share = &Operation[ShareInput, Shared]{
	Info:     Info{Name: "share", Effect: WritesFile},
	Defaults: ShareInput{File: "ambit-map.html"},
	Check: func(in ShareInput) error {
		if in.File == "-" {
			return errors.New("a snapshot is written to a file; give the file's name, not -")
		}
		return nil
	},
	Run: func(_ context.Context, c *Call, in ShareInput) (Shared, error) {
		sharing := api.Sharing{Redact: in.Redact, OwnNames: ownNames(c.machine())}
		html, err := page.Snapshot(c.ShareableChart(sharing))
		if err != nil {
			return Shared{}, err
		}
		return Shared{File: in.File, Bytes: len(html), Redacted: in.Redact}, writeSnapshot(in.File, []byte(html))
	},
}

// ownNames returns the person's login name and the machine's name without its domain.
func ownNames(machine host.Machine) []string {
	names := []string{discover.LoginName(machine)}
	hostname, err := os.Hostname()
	if err != nil {
		return names
	}
	shortName, _, _ := strings.Cut(hostname, ".")
	return append(names, shortName)
}

// writeSnapshot replaces an earlier snapshot, and no other file that has content.
// A write that fails leaves what was there.
func writeSnapshot(path string, html []byte) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return replaceSnapshot(path, html)
	}
	_, err = os.Lstat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	err = os.WriteFile(path, html, 0o644)
	if err != nil && isNew {
		_ = os.Remove(path) // the write's error is the one to report
	}
	return err
}

func replaceSnapshot(path string, html []byte) error {
	const headSize = 64 << 10
	before, err := files.Read(path)
	if err != nil {
		return err
	}
	if !bytes.Contains(before[:min(len(before), headSize)], []byte(`<div id="app" data-source="share">`)) {
		return fmt.Errorf("%s exists and is not a snapshot; remove it, or name another file", path)
	}
	return files.Replace(path, before, html)
}
