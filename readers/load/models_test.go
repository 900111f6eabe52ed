package load_test

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"ambit/readers/host"
)

// The types of the values in a GGUF header.
const (
	ggufUint32 = 4
	ggufString = 8
	ggufArray  = 9
)

// ggufHeader returns a header with the given keys, each followed by its value: a string, an int or a []string.
func ggufHeader(keysAndValues ...any) []byte {
	const version = 3
	data := binary.LittleEndian.AppendUint32([]byte("GGUF"), version)
	data = binary.LittleEndian.AppendUint64(data, 0) // the number of tensors
	data = binary.LittleEndian.AppendUint64(data, uint64(len(keysAndValues)/2))
	for i := 0; i < len(keysAndValues); i += 2 {
		data = appendGGUFString(data, keysAndValues[i].(string))
		data = appendGGUFValue(data, keysAndValues[i+1])
	}
	return data
}

func appendGGUFString(data []byte, text string) []byte {
	data = binary.LittleEndian.AppendUint64(data, uint64(len(text)))
	return append(data, text...)
}

func appendGGUFValue(data []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		data = binary.LittleEndian.AppendUint32(data, ggufString)
		data = appendGGUFString(data, value)
	case int:
		data = binary.LittleEndian.AppendUint32(data, ggufUint32)
		data = binary.LittleEndian.AppendUint32(data, uint32(value))
	case []string:
		data = binary.LittleEndian.AppendUint32(data, ggufArray)
		data = binary.LittleEndian.AppendUint32(data, ggufString)
		data = binary.LittleEndian.AppendUint64(data, uint64(len(value)))
		for _, item := range value {
			data = appendGGUFString(data, item)
		}
	}
	return data
}

// headerWithHugeArray returns a header that claims far more items than any file could hold.
func headerWithHugeArray() []byte {
	header := ggufHeader("a", []string{})
	withoutCount := header[:len(header)-8]
	return binary.LittleEndian.AppendUint64(withoutCount, math.MaxInt64)
}

// storesWith returns the disks of an LM Studio and of an Ollama that each hold one model.
func storesWith(name string, weights []byte) []fstest.MapFS {
	digest := strings.Repeat("ab", 32)
	manifest := `{"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:` + digest + `"}]}`
	lmStudio := fstest.MapFS{"h/.lmstudio/models/acme/" + name + "/q4.gguf": {Data: weights}}
	ollama := fstest.MapFS{
		"h/.ollama/models/manifests/registry.ollama.ai/library/" + name + "/1b": {Data: []byte(manifest)},
		"h/.ollama/models/blobs/sha256-" + digest:                               {Data: weights},
	}
	return []fstest.MapFS{lmStudio, ollama}
}

func TestWeightsTellEmbeddersFromChatModels(t *testing.T) {
	vocabulary := strings.Fields(strings.Repeat("token ", 20_000))
	embedder := ggufHeader(
		"general.architecture", "qwen3",
		"tokenizer.ggml.tokens", vocabulary,
		"qwen3.pooling_type", 3)
	chat := ggufHeader(
		"general.architecture", "llama",
		"llama.context_length", 131072,
		"tokenizer.chat_template", "{% if tools %}")
	// The model's name decides only where its header cannot be read.
	for _, test := range []struct {
		name    string
		weights []byte
		want    string
	}{
		{"plain", embedder, "local-runtime embeddings local-embeddings"},
		{"not-embed", chat, "local-runtime local-tool-calling extended-context"},
		{"cut-embed", chat[:40], "local-runtime embeddings local-embeddings"},
		{"huge-count", headerWithHugeArray(), "local-runtime"},
	} {
		for _, disk := range storesWith(test.name, test.weights) {
			entries := discoverMap(host.Machine{FS: disk, Home: "/h"}).Setup().Entries
			model := entries[len(entries)-1]
			var provides []string
			for _, id := range model.Provides {
				provides = append(provides, id.Name())
			}
			got := strings.Join(provides, " ")
			if got != test.want {
				t.Errorf("%s: got %s, want %s", test.name, got, test.want)
			}
		}
	}
}
