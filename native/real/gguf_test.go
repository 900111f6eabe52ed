//go:build real

package real_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// This file makes a tiny model for llama.cpp, whose weights are set here, and not trained. It
// thinks, and calls the tool "read". Once a tool's result is in the conversation, it answers.

const (
	// width is the number of the model's dimensions.
	width       = 64
	tinyThought = "Hm."
	tinyAnswer  = "I have read it."
)

const tinyTemplate = `
{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}
{%- if message.role == "tool" %}<|im_start|>user
<tool_response>{{ message.content }}</tool_response><|im_end|>
{% else %}<|im_start|>{{ message.role }}
{% if message.reasoning_content %}<think>{{ message.reasoning_content }}</think>{% endif %}
{{- message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endif %}
{%- endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

// tinyModel returns the GGUF file of the model.
func tinyModel() []byte {
	const (
		// Each ordinary token has the first dimension, and each of the named tokens one of its own after that.
		ordinary  = 0
		hasResult = width - 1
		end       = "<|im_end|>"
	)
	call := []string{
		"<think>", tinyThought, "</think>",
		"<tool_call>", "\n" + `{"name": "read", "arguments": {"path": "note.txt"}}` + "\n", "</tool_call>",
	}
	named := slices.Concat(call, []string{tinyAnswer, "<tool_response>", "<|im_start|>", end})
	vocabulary := append([]string{"<unk>", "<s>"}, named...)
	for value := range 256 {
		vocabulary = append(vocabulary, fmt.Sprintf("<0x%02X>", value))
	}
	dimensionOf := func(token string) int { return slices.Index(named, token) + 1 }

	embedding := newTensor("token_embd", len(vocabulary))
	for row, token := range vocabulary {
		embedding.set(row, dimensionOf(token), 1)
	}
	// With no queries and keys, attention averages all tokens. That shows whether any is a tool's result.
	value := newTensor("blk.0.attn_v", width)
	value.set(hasResult, dimensionOf("<tool_response>"), 1)
	attention := newTensor("blk.0.attn_output", width)
	attention.set(hasResult, hasResult, 5000)

	output := newTensor("output", len(vocabulary))
	output.set(slices.Index(vocabulary, call[0]), ordinary, 100)
	output.set(slices.Index(vocabulary, tinyAnswer), hasResult, 100)
	for _, chain := range [][]string{append(call, end), {tinyAnswer, end}} {
		for i, token := range chain[1:] {
			output.set(slices.Index(vocabulary, token), dimensionOf(chain[i]), 1e6)
		}
	}

	tensors := []tensor{embedding, value, attention, output}
	for _, name := range []string{"attn_q", "attn_k", "ffn_gate", "ffn_up", "ffn_down"} {
		tensors = append(tensors, newTensor("blk.0."+name, width))
	}
	for _, name := range []string{"blk.0.attn_norm", "blk.0.ffn_norm", "output_norm"} {
		tensors = append(tensors, tensor{name: name, shape: []int{width}, values: slices.Repeat([]float32{1}, width)})
	}
	return encodeGGUF(tinyMetadata(vocabulary, len(named), end), tensors)
}

func tinyMetadata(vocabulary []string, namedTokens int, end string) map[string]any {
	const unknown, control, userDefined, oneByte = 2, 3, 4, 6
	types := slices.Concat(
		[]int32{unknown, control},
		slices.Repeat([]int32{userDefined}, namedTokens-1),
		[]int32{control},
		slices.Repeat([]int32{oneByte}, 256),
	)
	return map[string]any{
		"general.architecture":                   "llama",
		"llama.context_length":                   uint32(32768),
		"llama.embedding_length":                 uint32(width),
		"llama.feed_forward_length":              uint32(width),
		"llama.block_count":                      uint32(1),
		"llama.attention.head_count":             uint32(1),
		"llama.attention.layer_norm_rms_epsilon": float32(1e-6),
		"tokenizer.ggml.model":                   "llama",
		"tokenizer.ggml.tokens":                  vocabulary,
		"tokenizer.ggml.token_type":              types,
		"tokenizer.ggml.eos_token_id":            uint32(slices.Index(vocabulary, end)),
		"tokenizer.ggml.add_space_prefix":        false,
		"tokenizer.chat_template":                tinyTemplate,
	}
}

type tensor struct {
	name string
	// shape has the length of a row first.
	shape  []int
	values []float32
}

func newTensor(name string, rows int) tensor {
	return tensor{name: name, shape: []int{width, rows}, values: make([]float32, width*rows)}
}

func (t tensor) set(row, column int, value float32) { t.values[row*width+column] = value }

type ggufWriter struct{ bytes.Buffer }

func (w *ggufWriter) put(values ...any) {
	for _, value := range values {
		if text, isText := value.(string); isText {
			w.put(uint64(len(text)), []byte(text))
		} else if err := binary.Write(w, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

// putValue writes a value of the metadata after the number of its type.
func (w *ggufWriter) putValue(value any) {
	const isUint32, isInt32, isFloat32, isBool, isString, isArray uint32 = 4, 5, 6, 7, 8, 9
	switch value := value.(type) {
	case uint32:
		w.put(isUint32, value)
	case float32:
		w.put(isFloat32, value)
	case bool:
		w.put(isBool, value)
	case string:
		w.put(isString, value)
	case []int32:
		w.put(isArray, isInt32, uint64(len(value)), value)
	case []string:
		w.put(isArray, isString, uint64(len(value)))
		for _, text := range value {
			w.put(text)
		}
	}
}

func encodeGGUF(metadata map[string]any, tensors []tensor) []byte {
	const version, alignment, float32Type = 3, 32, 0
	var file ggufWriter
	file.put([]byte("GGUF"), uint32(version), uint64(len(tensors)), uint64(len(metadata)))
	for key, value := range metadata {
		file.put(key)
		file.putValue(value)
	}
	// Each tensor's size is a multiple of the alignment, so the data needs no padding.
	var data ggufWriter
	for _, t := range tensors {
		file.put(t.name+".weight", uint32(len(t.shape)))
		for _, size := range t.shape {
			file.put(uint64(size))
		}
		file.put(uint32(float32Type), uint64(data.Len()))
		data.put(t.values)
	}
	file.put(make([]byte, (alignment-file.Len()%alignment)%alignment), data.Bytes())
	return file.Bytes()
}
