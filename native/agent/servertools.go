package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/native/control"
	"ambit/native/llm"
	"ambit/native/verify"
	"ambit/readers/hook"
)

// withServerTools adds the tools of an attached server to those that the model is offered.
func (a *Agent) withServerTools(tools []tool, attached *server) []tool {
	for _, entry := range attached.session.Tools {
		listed := gjson.ParseBytes(entry)
		name := listed.Get("name").Str
		schema := cmp.Or(listed.Get("inputSchema").Raw, `{"type":"object"}`)
		tools = append(tools, tool{
			Tool: llm.Tool{
				Name:        uniqueToolName(tools, attached.name, name),
				Description: a.maskKeys(listed.Get("description").Str),
				Schema:      json.RawMessage(maskJSON(schema, a.maskKeys)),
			},
			makeStep:   func(arguments string) (step, error) { return a.serverStep(attached, name, arguments) },
			dataSource: "a server",
		})
	}
	return tools
}

// uniqueToolName returns a name for a server's tool that every model provider accepts, and no other tool has.
func uniqueToolName(tools []tool, server, name string) string {
	const maxLength = 60
	fullName := strings.Map(toToolNameChar, setup.ServerToolPrefix+server+"__"+name)
	_, isTaken := findTool(tools, fullName)
	if len(fullName) <= maxLength && !isTaken {
		return fullName
	}
	shortened := fullName[:min(len(fullName), maxLength)]
	return shortened + strconv.Itoa(len(tools))
}

func toToolNameChar(char rune) rune {
	isLetter := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z'
	isDigit := '0' <= char && char <= '9'
	if isLetter || isDigit || char == '-' {
		return char
	}
	return '_'
}

func (a *Agent) serverStep(attached *server, toolName, encoded string) (step, error) {
	var arguments map[string]any
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(encoded, "{}")))
	decoder.UseNumber()
	if err := decoder.Decode(&arguments); err != nil {
		return step{}, errors.New("its arguments are not a JSON object")
	}
	// The server gets the parsed arguments and not the model's text. If the text had a key twice,
	// the server could otherwise act on one value after the gate had judged the other.
	sent, _ := json.Marshal(arguments) // they were just decoded
	call := authority.Call{Server: attached.name, Tool: toolName, Arguments: hook.Arguments(arguments)}
	use, err := a.useOfServerCall(call)
	if err != nil {
		return step{}, err
	}
	return step{Step: control.Step{
		Use:         use,
		Target:      attached.name,
		Call:        call,
		Description: fmt.Sprintf("%s/%s %s", attached.name, toolName, sent),
		IsOwnTool:   attached.isCommand,
		Do: func(ctx context.Context, out io.Writer) error {
			return a.callServer(ctx, attached.session, call, sent, out)
		},
	}}, nil
}

// useOfServerCall returns the capability that a call is judged as: the last one that the gate
// finds for it, or else Tool Protocol.
func (a *Agent) useOfServerCall(call authority.Call) (grant.Use, error) {
	use := grant.Use{Capability: node.ToolProtocol}
	uses := a.Plane.Gate.FindServer(call).Uses
	if len(uses) > 0 {
		use = uses[len(uses)-1]
	}
	return a.Plane.Loaded.Use(use.ID().Name())
}

func (a *Agent) callServer(
	ctx context.Context, session *verify.Session, call authority.Call, arguments json.RawMessage, out io.Writer,
) error {
	texts, toolFailed, callErr := session.CallTool(ctx, call.Tool, arguments)
	// The taint check must know of every text that a server sent, whatever became of the call.
	recordErr := a.Plane.Gate.RecordResult(a.Plane.Session, call, texts)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case callErr != nil:
		return callErr
	case recordErr != nil:
		return recordErr
	}
	if _, err := io.WriteString(out, strings.Join(texts, "\n")); err != nil {
		return err
	}
	if toolFailed {
		return errors.New("the server reported an error")
	}
	return nil
}
