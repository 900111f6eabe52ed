package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour reports whether the console now understands escape codes. The
// older Windows console prints them as text until it is told not to.
func enableColour(file *os.File) bool {
	handle := windows.Handle(file.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(handle, &mode); err != nil {
		return false
	}
	err := windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return err == nil
}
