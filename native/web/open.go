package web

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Open shows the page in the person's browser. Other users can read a command's arguments, so the
// browser is given a private file that redirects to the link. cleanUp removes that file, and is never nil.
func (s *Loopback) Open() (cleanUp func(), err error) {
	dir, err := os.MkdirTemp("", "ambit-web")
	if err != nil {
		return func() {}, err
	}
	cleanUp = func() { _ = os.RemoveAll(dir) }

	const redirect = `<!doctype html><meta http-equiv="refresh" content="0;url=%s"><title>Ambit</title>`
	file := filepath.Join(dir, "ambit.html")
	if err := os.WriteFile(file, fmt.Appendf(nil, redirect, s.Link()), 0o600); err != nil {
		return cleanUp, err
	}
	opener := openCommand(file)
	if err := opener.Start(); err != nil {
		return cleanUp, err
	}
	go func() { _ = opener.Wait() }() // if it fails, the person still has the printed link
	return cleanUp, nil
}

// openCommand returns the command that opens a file in the system's default program.
func openCommand(file string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", file)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", file)
	}
	return exec.Command("xdg-open", file)
}
