//go:build unix

package term

import (
	"os"

	"golang.org/x/sys/unix"
)

// DiscardPendingInput discards the input that is waiting on stream, so that nothing typed
// earlier can answer a question that has not been shown yet.
func DiscardPendingInput(stream any) {
	file, ok := stream.(*os.File)
	if !ok {
		return
	}
	buffer := make([]byte, 4096)
	for hasPendingInput(file) {
		if count, _ := file.Read(buffer); count == 0 {
			return
		}
	}
}

// hasPendingInput reports whether a read of file would return at once.
func hasPendingInput(file *os.File) bool {
	const noWait = 0
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}, noWait)
	return ready > 0
}
