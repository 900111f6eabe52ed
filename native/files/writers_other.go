//go:build !linux

package files

// isOpenForWriting cannot tell on this system. Windows itself refuses to rename over a file that is open.
func isOpenForWriting(string) bool { return false }
