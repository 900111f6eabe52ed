package edit

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"ambit/readers/doc"
)

// view is a file as UTF-8 with "\n" line ends, and the way back to its bytes.
// Edits are worked out on the text and then applied to the bytes, so that the rest of the file is never re-encoded.
type view struct {
	text string
	// offsets holds the offset in the file of each byte of text, and of its end. It is nil where the two agree.
	offsets  []int32
	encoding doc.Encoding
	// newline is the line end that the file uses most, and that new lines get.
	newline string
}

// lineEnd is one way of ending a line, and how often a file has used it so far.
type lineEnd struct {
	text    string
	encoded []byte
	count   int
}

func newView(data []byte) view {
	v := view{encoding: doc.EncodingOf(data), newline: "\n"}
	if bytes.Equal(doc.Decode(data), data) {
		v.text = string(data)
	} else {
		v.decode(data)
	}
	return v
}

// decode does what doc.Decode does, a character at a time, to record where each one came from.
func (v *view) decode(data []byte) {
	var lineEnds []lineEnd
	for _, text := range []string{"\r\r\n", "\r\n", "\r", "\n"} {
		lineEnds = append(lineEnds, lineEnd{text: text, encoded: v.encoding.Encode(text)})
	}
	var text []byte
	offset := 0
	mostUsed := &lineEnd{text: "\n"}
	for {
		r, size := v.encoding.DecodeRune(data[offset:])
		isPadding := r == 0 || r == '\x1a'
		if size == 0 || isPadding {
			break
		}
		if r == '\r' || r == '\n' {
			end := matchLineEnd(lineEnds, data[offset:])
			end.count++
			if end.count > mostUsed.count {
				mostUsed = end
			}
			r = '\n'
			size = len(end.encoded)
		}
		isByteOrderMark := r == '\uFEFF' && len(text) == 0
		if !isByteOrderMark {
			text = utf8.AppendRune(text, r)
		}
		for len(v.offsets) < len(text) {
			v.offsets = append(v.offsets, int32(offset))
		}
		offset += size
	}
	v.text = string(text)
	v.offsets = append(v.offsets, int32(offset))
	v.newline = mostUsed.text
}

// matchLineEnd returns the first of lineEnds that data starts with. One of them must match.
func matchLineEnd(lineEnds []lineEnd, data []byte) *lineEnd {
	i := 0
	for !bytes.HasPrefix(data, lineEnds[i].encoded) {
		i++
	}
	return &lineEnds[i]
}

// fileOffset turns an offset in the text into one in the file's bytes.
func (v view) fileOffset(offset int) int {
	if v.offsets == nil {
		return offset
	}
	return int(v.offsets[offset])
}

// encode returns text in the file's encoding and with its line ends.
func (v view) encode(text string) []byte {
	return v.encoding.Encode(strings.ReplaceAll(text, "\n", v.newline))
}
