package main

import (
	"bytes"
	"testing"
)

func TestDataSegmentsAreJoined(t *testing.T) {
	const (
		header       = "\x00asm\x01\x00\x00\x00"
		otherSection = "\x05\x03\x01\x00\x01"
		// "cd" at address 5, and then "ab" at address 1.
		twoSegments = "\x0b\x0f\x02" + "\x00\x41\x05\x0b\x02cd" + "\x00\x41\x01\x0b\x02ab"
		oneSegment  = "\x0b\x0d\x01" + "\x00\x41\x00\x0b\x07\x00ab\x00\x00cd"
	)
	joined, err := joinDataSegments([]byte(header + otherSection + twoSegments))
	if err != nil || !bytes.Equal(joined, []byte(header+otherSection+oneSegment)) {
		t.Errorf("got %q, %v", joined, err)
	}
	if _, err := joinDataSegments([]byte(header + twoSegments[:10])); err == nil {
		t.Error("a module that ends too early was taken")
	}
}
