//go:build !windows

package term

import "os"

// enableColour has nothing to do, since these terminals always understand escape codes.
func enableColour(*os.File) bool { return true }
