package hook

import "ambit/readers/builtin"

// toolInput is the arguments of a call to a built-in tool.
type toolInput struct {
	Payload
	// rawText is the whole input of a tool that takes one text, and no object.
	rawText string
	// dialects give the arguments' names, the sender's first.
	dialects Dialects
	// shellIsPowerShell is set if the sender's usual shell tool runs PowerShell or cmd.
	shellIsPowerShell bool
}

func inputOf(payload Payload, dialects Dialects) toolInput {
	sender := dialects[0]
	input := toolInput{
		Payload:           payload.Object("tool_input"),
		dialects:          dialects,
		shellIsPowerShell: sender.RunsPowerShell != nil && sender.RunsPowerShell(payload),
	}
	if input.Payload == nil {
		input.rawText = payload.Text("tool_input")
	}
	return input
}

// namesOf returns the names for an argument in the first dialect that has one which the call uses.
func (in toolInput) namesOf(argument builtin.Argument) []string {
	for _, dialect := range in.dialects {
		if in.Has(dialect.Arguments[argument]...) {
			return dialect.Arguments[argument]
		}
	}
	return nil
}

func (in toolInput) value(argument builtin.Argument) any { return in.Value(in.namesOf(argument)...) }

func (in toolInput) text(argument builtin.Argument) string { return in.Text(in.namesOf(argument)...) }

// paths returns the paths under every name of an argument. A tool ignores a
// name that is not in its schema, so such a name must not hide the one that it reads.
func (in toolInput) paths(argument builtin.Argument) []string {
	var paths []string
	for _, text := range in.Texts(in.namesOf(argument)...) {
		if text != "" {
			paths = append(paths, nativePath(text))
		}
	}
	return paths
}

// edits returns the items of the call's "edits", and then the call, which may be one edit itself.
func (in toolInput) edits() []toolInput {
	var edits []toolInput
	items, _ := in.Payload["edits"].([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		edits = append(edits, toolInput{Payload: fields, dialects: in.dialects})
	}
	return append(edits, in)
}
