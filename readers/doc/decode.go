package doc

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns data as UTF-8 with LF line ends and no byte-order mark. It reads UTF-8, UTF-16 and UTF-32, and
// Windows-1252 where UTF-8 is invalid. The NUL and Ctrl-Z bytes that some editors pad a file with are dropped.
func Decode(data []byte) []byte {
	text := EncodingOf(data).decode(data)
	text = bytes.TrimLeft(text, "\uFEFF")
	text = bytes.TrimRight(text, "\x00\x1a")
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	for _, lineEnd := range []string{"\r\r\n", "\r\n", "\r"} {
		text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
	}
	return text
}

// CodeUnits returns how many bytes a code unit of data has, and for more than one their order.
// A config starts with a byte-order mark or an ASCII character, so where there is no mark its zero bytes tell.
func CodeUnits(data []byte) (width int, order binary.ByteOrder) {
	littleEndianMark := bytes.HasPrefix(data, []byte("\xFF\xFE"))
	bigEndianMark := bytes.HasPrefix(data, []byte("\xFE\xFF"))
	var littleEndianASCII, bigEndianASCII bool
	if len(data) >= 4 {
		littleEndianASCII = data[0] != 0 && data[1] == 0
		bigEndianASCII = data[0] == 0 && data[1] != 0
	}
	littleEndian := littleEndianMark || littleEndianASCII
	switch {
	case littleEndian && bytes.HasPrefix(data[2:], []byte{0, 0}):
		return 4, binary.LittleEndian
	case littleEndian:
		return 2, binary.LittleEndian
	case bigEndianMark, bigEndianASCII:
		return 2, binary.BigEndian
	case len(data) >= 4 && bytes.HasPrefix(data, []byte{0, 0}) && data[3] != 0:
		return 4, binary.BigEndian
	}
	return 1, nil
}

// Encoding is how a file's characters are stored. It treats a byte-order mark as a character like any other.
type Encoding struct {
	width int               // the bytes in a code unit
	codec encoding.Encoding // nil for UTF-8
}

// EncodingOf tells a file's encoding from its first bytes.
func EncodingOf(data []byte) Encoding {
	width, order := CodeUnits(data)
	switch {
	case width == 2 && order == binary.LittleEndian:
		return Encoding{width, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case width == 2:
		return Encoding{width, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	case width == 4 && order == binary.LittleEndian:
		return Encoding{width, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}
	case width == 4:
		return Encoding{width, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}
	}
	return Encoding{width: 1}
}

// Encode returns text in this encoding.
func (e Encoding) Encode(text string) []byte {
	if e.codec == nil {
		return []byte(text)
	}
	// The Unicode codecs replace what is invalid, and so never fail.
	data, _ := e.codec.NewEncoder().Bytes([]byte(text))
	return data
}

// DecodeRune returns the first character of data and the bytes that it takes there.
// The size is 0 if data is shorter than a code unit.
func (e Encoding) DecodeRune(data []byte) (r rune, size int) {
	if e.codec == nil {
		return decodeUTF8OrWindows1252(data)
	}
	// A decoder writes as many characters as fit, so the smallest buffer that it can use gets exactly one.
	decoder := e.codec.NewDecoder()
	var buffer [utf8.UTFMax]byte
	for room := 1; room <= len(buffer) && size == 0; room++ {
		_, size, _ = decoder.Transform(buffer[:room], e.wholeUnits(data), true)
	}
	r, _ = utf8.DecodeRune(buffer[:])
	return r, size
}

func (e Encoding) decode(data []byte) []byte {
	if e.codec != nil {
		text, _ := e.codec.NewDecoder().Bytes(e.wholeUnits(data))
		return text
	}
	if utf8.Valid(data) {
		return data
	}
	text := make([]byte, 0, len(data))
	for len(data) > 0 {
		r, size := decodeUTF8OrWindows1252(data)
		text = utf8.AppendRune(text, r)
		data = data[size:]
	}
	return text
}

// wholeUnits drops a last code unit that is incomplete, such as a one-byte line end that a script appended.
func (e Encoding) wholeUnits(data []byte) []byte {
	return data[:len(data)-len(data)%e.width]
}

// decodeUTF8OrWindows1252 chooses for each character and not for the whole file, because one stray byte in UTF-8
// is likelier than a file in which "Ã©" was meant.
func decodeUTF8OrWindows1252(data []byte) (r rune, size int) {
	r, size = utf8.DecodeRune(data)
	if r == utf8.RuneError && size == 1 {
		r = charmap.Windows1252.DecodeByte(data[0])
	}
	return r, size
}
