package hook

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ambit/core/authority"
)

// Payload is a JSON object that a hook gets or prints. It is a map because its
// keys must match exactly, and encoding/json matches a struct's in any case.
type Payload map[string]any

// Value returns the value of the first of keys that is there, or nil.
func (p Payload) Value(keys ...string) any {
	for _, key := range keys {
		if value := p[key]; value != nil {
			return value
		}
	}
	return nil
}

// Has reports whether any of keys is there.
func (p Payload) Has(keys ...string) bool { return p.Value(keys...) != nil }

// Text is Value for a string. It is "" for any other value.
func (p Payload) Text(keys ...string) string {
	text, _ := p.Value(keys...).(string)
	return text
}

// Texts returns every string under each of keys, in their order.
func (p Payload) Texts(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		texts = append(texts, textsIn(p[key])...)
	}
	return texts
}

// Object is Value for an object, which may also come as JSON in a string. It is nil for any other value.
func (p Payload) Object(keys ...string) Payload {
	switch value := p.Value(keys...).(type) {
	case map[string]any:
		return value
	case string:
		var object Payload
		_ = json.Unmarshal([]byte(value), &object) // other text is no object
		return object
	}
	return nil
}

// Default sets a key that is not there yet. A nil value or an empty text sets nothing.
func (p Payload) Default(key string, value any) {
	if p[key] == nil && value != nil && value != "" {
		p[key] = value
	}
}

// textsIn returns every string in a JSON value.
func textsIn(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		texts = append(texts, value)
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key])...)
		}
	}
	return texts
}

// openJSON replaces each text that is a JSON object or array with the strings in it.
func openJSON(texts []string) []string {
	var opened []string
	for _, text := range texts {
		var value any
		if strings.IndexAny(text, "{[") == 0 && json.Unmarshal([]byte(text), &value) == nil {
			opened = append(opened, textsIn(value)...)
		} else {
			opened = append(opened, text)
		}
	}
	return opened
}

// Arguments lists the texts in an MCP call's input, each with the name that it stands under.
func Arguments(input map[string]any) []authority.Argument {
	var arguments []authority.Argument
	for _, name := range slices.Sorted(maps.Keys(input)) {
		for _, text := range textsIn(input[name]) {
			arguments = append(arguments, authority.Argument{Name: name, Value: text})
		}
	}
	return arguments
}
