package modelstore

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
)

// The value types that are read. The others are skipped by their size.
const (
	ggufUint32 = 4
	ggufString = 8
	ggufArray  = 9
)

// ggufSizes is the size in bytes of a value of each type. Strings and arrays have no fixed size.
var ggufSizes = [...]uint64{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8}

// These limits keep a damaged or hostile header from taking long to read.
const (
	maxPairs       = 4096
	maxHeaderBytes = 256 << 20
	maxArrayDepth  = 2
	// maxDiscard is past the end of any header, and fits an int on every platform.
	maxDiscard = 1 << 30
)

// ggufBufferSize is also the most that is kept of one string.
const ggufBufferSize = 32 << 10

// readGGUF returns what a GGUF file's header says of its model. It returns a
// zero Model and false if the file is not GGUF or its header is damaged.
func (r reader) readGGUF(file string) (setup.Model, bool) {
	opened, _, err := r.Open(file)
	if err != nil {
		return setup.Model{}, false
	}
	defer opened.Close()
	header := ggufReader{Reader: bufio.NewReaderSize(io.LimitReader(opened, maxHeaderBytes), ggufBufferSize)}
	magic := string(header.next(4))
	version := header.number(4)
	if magic != "GGUF" || version < 2 {
		return setup.Model{}, false
	}
	header.number(8) // the number of tensors
	return header.readModel()
}

// ggufReader reads the key-value pairs that open a GGUF file. After the first
// error every read gives zero.
type ggufReader struct {
	*bufio.Reader
	failed bool
}

// readModel reads pairs until it knows the model. As in Ollama, a model is an embedder if it has a pooling type.
func (g *ggufReader) readModel() (setup.Model, bool) {
	model := setup.Model{Role: catalog.Chat}
	architecture := ""
	sawArchitectureKeys := false
	pairs := min(g.number(8), maxPairs)
	for ; pairs > 0 && !g.failed; pairs-- {
		key := g.text()
		valueType := g.number(4)
		switch {
		case strings.HasSuffix(key, ".pooling_type"):
			model.Role = catalog.Embedding
			return model, true
		case sawArchitectureKeys && startsVocabulary(key, architecture):
			return model, true
		case key == "general.architecture" && valueType == ggufString:
			architecture = g.text()
		case key == "tokenizer.chat_template" && valueType == ggufString:
			model.CallsTools = new(strings.Contains(g.text(), "tools"))
		case strings.HasSuffix(key, ".context_length") && valueType == ggufUint32:
			model.ContextWindow = int(g.number(4) & math.MaxInt32)
		case strings.HasSuffix(key, ".block_count"):
			sawArchitectureKeys = true
			g.skipValue(valueType, 0)
		default:
			g.skipValue(valueType, 0)
		}
	}
	if g.failed {
		return setup.Model{}, false
	}
	return model, true
}

// startsVocabulary reports whether reading may stop at key. Converters write an architecture's
// keys together, and what follows is megabytes of vocabulary that every command would wait
// for. A BERT model is most likely an embedder, so it is read on in search of its pooling type.
func startsVocabulary(key, architecture string) bool {
	return strings.HasPrefix(key, "tokenizer.") && !strings.Contains(architecture, "bert")
}

// next returns the next size bytes, which are valid until the following read.
func (g *ggufReader) next(size int) []byte {
	data, err := g.Peek(size)
	if err != nil {
		g.failed = true
	}
	if g.failed {
		return nil
	}
	_, _ = g.Discard(size) // cannot fail after Peek
	return data
}

// number reads a little-endian number of size bytes.
func (g *ggufReader) number(size int) uint64 {
	var padded [8]byte
	copy(padded[:], g.next(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// text reads a string, and returns as much of its start as the buffer holds.
func (g *ggufReader) text() string {
	length := g.number(8)
	kept := min(length, ggufBufferSize)
	text := string(g.next(int(kept)))
	g.skipBytes(length - kept)
	return text
}

func (g *ggufReader) skipBytes(size uint64) {
	if _, err := g.Discard(int(min(size, maxDiscard))); err != nil {
		g.failed = true
	}
}

// skipValue skips one value, which lies inside depth arrays.
func (g *ggufReader) skipValue(valueType uint64, depth int) {
	switch {
	case valueType >= uint64(len(ggufSizes)) || depth > maxArrayDepth:
		g.failed = true
	case valueType == ggufString:
		g.skipBytes(g.number(8))
	case valueType == ggufArray:
		itemType := g.number(4)
		count := g.number(8)
		for ; count > 0 && !g.failed; count-- {
			g.skipValue(itemType, depth+1)
		}
	default:
		g.skipBytes(ggufSizes[valueType])
	}
}
