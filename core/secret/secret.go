// Package secret keeps credentials out of what Ambit shows and stores. It wraps text that may hold one, tells which
// names and values look like one, and masks them in other text.
package secret

import (
	"errors"
	"fmt"
	"io"
)

// Text is a string that cannot be printed or marshalled. The zero value is empty.
type Text struct {
	// value is a pointer so that fmt shows only an address where it reaches a Text through an unexported field,
	// and so cannot call Format.
	value *string
}

// Hide wraps value in a Text.
func Hide(value string) Text { return Text{&value} }

// HideAll wraps each of values in a Text.
func HideAll(values []string) []Text {
	hidden := make([]Text, len(values))
	for i, value := range values {
		hidden[i] = Hide(value)
	}
	return hidden
}

// Reveal returns the text. It is for launching and comparing, never for output.
func (t Text) Reveal() string {
	if t.value == nil {
		return ""
	}
	return *t.value
}

// RevealAll reveals each of texts.
func RevealAll(texts []Text) []string {
	values := make([]string, len(texts))
	for i, text := range texts {
		values[i] = text.Reveal()
	}
	return values
}

// Format prints the same word for every verb.
func (Text) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[hidden]") }

// MarshalText fails, and with it any encoding of a value that holds a Text.
func (Text) MarshalText() ([]byte, error) {
	return nil, errors.New("a secret cannot be marshalled")
}
