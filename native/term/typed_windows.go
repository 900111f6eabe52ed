package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// DiscardPendingInput discards the input that is waiting on stream, so that nothing typed
// earlier can answer a question that has not been shown yet.
func DiscardPendingInput(stream any) {
	if file, ok := stream.(*os.File); ok {
		// This fails only for a file that is not a console, where nothing was typed.
		_ = windows.FlushConsoleInputBuffer(windows.Handle(file.Fd()))
	}
}
