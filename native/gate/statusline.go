package gate

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"time"
)

// StatuslineDir returns the folder that a runtime names on a status line's stdin,
// or "". A shell's prompt or tmux sends nothing, and may never close the pipe.
func StatuslineDir(stdin io.Reader) string {
	const timeout, maxSize = 50 * time.Millisecond, 1 << 20
	named := make(chan string, 1)
	go func() {
		var input struct {
			Cwd       string
			Workspace struct {
				Dir string `json:"current_dir"`
			}
		}
		_ = json.NewDecoder(io.LimitReader(stdin, maxSize)).Decode(&input) // other input names no folder
		named <- cmp.Or(input.Cwd, input.Workspace.Dir)
	}()
	select {
	case dir := <-named:
		if filepath.IsAbs(dir) {
			return cleanPath(dir)
		}
	case <-time.After(timeout):
	}
	return ""
}
