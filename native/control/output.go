package control

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// cappedBuffer keeps all of a stream that is within limit bytes. Of a longer one it keeps the
// start and the end, each of half that size.
type cappedBuffer struct {
	limit int
	head  []byte
	tail  []byte
	// written counts every byte, kept or not.
	written int64
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	b.written += int64(len(data))
	toHead := min(len(data), b.limit/2-len(b.head))
	b.head = append(b.head, data[:toHead]...)
	b.tail = append(b.tail, data[toHead:]...)
	// The tail may grow to twice the size that is needed, so that it is seldom moved.
	if len(b.tail) > b.limit {
		b.tail = append(b.tail[:0], b.keptTail()...)
	}
	return len(data), nil
}

func (b *cappedBuffer) keptTail() []byte { return b.tail[len(b.tail)-b.limit/2:] }

func (b *cappedBuffer) truncated() bool { return b.written > int64(b.limit) }

// maskedText returns what was kept, with its secrets masked. A long stream is cut between lines, or
// in a long line between values, because mask may not recognise a secret of which a part is missing.
func (b *cappedBuffer) maskedText(mask func(string) string) string {
	if !b.truncated() {
		return mask(toValidUTF8(string(b.head) + string(b.tail)))
	}
	head := dropPartialEnd(b.head)
	tail := dropPartialPrivateKey(dropPartialStart(b.keptTail()))
	leftOut := b.written - int64(len(head)+len(tail))
	return toValidUTF8(fmt.Sprintf("%s[%d bytes left out]\n%s", mask(string(head)), leftOut, mask(string(tail))))
}

// dropPartialEnd ends head after its last whole line. If that would lose half of head, it ends
// it after the last whole value instead. The result always ends in a newline.
func dropPartialEnd(head []byte) []byte {
	lineEnd := bytes.LastIndexByte(head, '\n') + 1
	if lineEnd > len(head)/2 {
		return head[:lineEnd]
	}
	valueEnd := bytes.LastIndexAny(head, ",;} ") + 1
	return append(slices.Clone(head[:valueEnd]), '\n')
}

// dropPartialStart starts tail at its first whole line. If that would lose half of tail, it starts
// it at the first whole value instead.
func dropPartialStart(tail []byte) []byte {
	lineStart := bytes.IndexByte(tail, '\n') + 1
	if lineStart > 0 && lineStart < len(tail)/2 {
		return tail[lineStart:]
	}
	separator := bytes.IndexAny(tail, ",;}")
	if separator < 0 {
		return nil
	}
	return tail[separator+1:]
}

// dropPartialPrivateKey drops the rest of a private key whose BEGIN line was cut off.
func dropPartialPrivateKey(tail []byte) []byte {
	before, after, found := bytes.Cut(tail, []byte("PRIVATE KEY-----"))
	if found && bytes.Contains(before, []byte("-----END")) {
		return after
	}
	return tail
}

func toValidUTF8(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
