package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"ambit/core/secret"
	"ambit/native/llm"
)

// maskKeys hides the keys that Ambit knows, and those of a known format. Unlike
// Plane.Mask it guesses at nothing, and so suits what a person or a model wrote for the other.
func (a *Agent) maskKeys(text string) string {
	return secret.MaskKeys(secret.MaskKnown(text, a.Plane.Secrets...))
}

// maskJSON masks each string in a JSON text, and then the whole, which catches a value under a secret's name.
// The result is still JSON. A text with no secret is returned as it is.
func maskJSON(text string, mask func(string) string) string {
	if !gjson.Valid(text) {
		return mask(text)
	}
	text = maskStrings(text, gjson.Parse(text), mask)
	if whole := mask(text); gjson.Valid(whole) {
		return whole
	}
	return text
}

// maskStrings masks in text each string that is part of value.
func maskStrings(text string, value gjson.Result, mask func(string) string) string {
	if value.IsObject() || value.IsArray() {
		value.ForEach(func(_, inner gjson.Result) bool {
			text = maskStrings(text, inner, mask)
			return true
		})
		return text
	}
	if masked := mask(value.Str); masked != value.Str {
		return strings.ReplaceAll(text, value.Raw, string(gjson.AppendJSONString(nil, masked)))
	}
	return text
}

// maskingKeys wraps onDelta so that it gets no key, even one that spans two pieces. flush passes on what is held back.
func (a *Agent) maskingKeys(onDelta func(llm.Delta)) (wrapped func(llm.Delta), flush func()) {
	var held llm.Delta
	pass := func(delta llm.Delta) {
		onDelta(llm.Delta{Text: a.maskKeys(delta.Text), Reasoning: a.maskKeys(delta.Reasoning)})
	}
	wrapped = func(delta llm.Delta) {
		var whole llm.Delta
		whole.Text, held.Text = cutLastWord(held.Text + delta.Text)
		whole.Reasoning, held.Reasoning = cutLastWord(held.Reasoning + delta.Reasoning)
		// Reasoning has ended once the text begins.
		if delta.Text != "" {
			whole.Reasoning += held.Reasoning
			held.Reasoning = ""
		}
		pass(whole)
	}
	return wrapped, func() { pass(held) }
}

// cutLastWord splits off the characters at the end of a text that could be the start of a key.
func cutLastWord(text string) (before, lastWord string) {
	before = strings.TrimRightFunc(text, func(char rune) bool { return char > ' ' && char <= '~' })
	return before, text[len(before):]
}
