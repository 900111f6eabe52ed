package modelstore

import (
	"bufio"
	"encoding/binary"
	"io"
	"strings"

	"ambit/core/catalog"
	"ambit/core/setup"
)

// ggufReader reads the key-value pairs that open a GGUF file. After the first
// error every read gives zero.
type ggufReader struct {
	*bufio.Reader
	failed bool
}

// The value types that are read. The others are skipped by their size.
const (
	ggufUint32 = 4
	ggufString = 8
	ggufArray  = 9
)

// weightsFacts says what a GGUF file's header says of its model, as Ollama
// decides it: an embedder has a pooling type. It reports false for a file that
// is not one.
func (s reader) weightsFacts(file string) (setup.Model, bool) {
	opened, _, err := s.Open(file)
	if err != nil {
		return setup.Model{}, false
	}
	defer opened.Close()
	const mostPairs, mostBytes = 4096, 256 << 20
	g := ggufReader{Reader: bufio.NewReaderSize(io.LimitReader(opened, mostBytes), 32<<10)}
	if string(g.next(4)) != "GGUF" || g.number(4) < 2 {
		return setup.Model{}, false
	}
	g.number(8) // tensors
	facts, architecture, described := setup.Model{Role: catalog.Chat}, "", false
	for pairs := min(g.number(8), mostPairs); pairs > 0 && !g.failed; pairs-- {
		key, kind := g.text(), g.number(4)
		switch {
		case strings.HasSuffix(key, ".pooling_type"):
			facts.Role = catalog.Embedding
			return facts, true
		case strings.HasPrefix(key, "tokenizer.") && described && !strings.Contains(architecture, "bert"):
			// Converters write an architecture's keys together. What follows is
			// megabytes of vocabulary, which every command would wait for.
			return facts, true
		case key == "general.architecture" && kind == ggufString:
			architecture = g.text()
		case key == "tokenizer.chat_template" && kind == ggufString:
			facts.CallsTools = new(strings.Contains(g.text(), "tools"))
		case strings.HasSuffix(key, ".context_length") && kind == ggufUint32:
			facts.ContextWindow = int(g.number(4) & (1<<31 - 1))
		default:
			described = described || strings.HasSuffix(key, ".block_count")
			g.skip(kind, 0)
		}
	}
	return facts, !g.failed
}

func (g *ggufReader) next(size int) []byte {
	data, err := g.Peek(size)
	if g.failed = g.failed || err != nil; g.failed {
		return nil
	}
	_, _ = g.Discard(size) // what was peeked is there
	return data
}

func (g *ggufReader) number(size int) uint64 {
	var padded [8]byte
	copy(padded[:], g.next(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// text returns the start of a string, as much as the buffer holds.
func (g *ggufReader) text() string {
	length := g.number(8)
	kept := min(length, uint64(g.Size()))
	text := string(g.next(int(kept)))
	g.discard(length - kept)
	return text
}

func (g *ggufReader) discard(size uint64) {
	if _, err := g.Discard(int(min(size, 1<<30))); err != nil {
		g.failed = true
	}
}

func (g *ggufReader) skip(kind uint64, depth int) {
	sizes := [...]uint64{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8}
	switch {
	case kind >= uint64(len(sizes)) || depth > 2:
		g.failed = true
	case kind == ggufString:
		g.discard(g.number(8))
	case kind == ggufArray:
		element := g.number(4)
		for count := g.number(8); count > 0 && !g.failed; count-- {
			g.skip(element, depth+1)
		}
	default:
		g.discard(sizes[kind])
	}
}
