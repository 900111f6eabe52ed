package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/probe"
	"ambit/core/words"
	"ambit/native/control"
	"ambit/native/llm"
	"ambit/native/verify"
	"ambit/readers/hook"
)

// openServers starts the MCP servers that were asked for, and adds their tools.
func (a *Agent) openServers(ctx context.Context) error {
	attempts := a.verifiedServers()
	ids, err := a.selectServers(attempts)
	if err != nil {
		return err
	}
	for _, id := range ids {
		attempt := attempts[id]
		session, err := verify.OpenSession(ctx, &attempt)
		a.Plane.Secrets = append(a.Plane.Secrets, attempt.Secrets...)
		if err != nil {
			return fmt.Errorf("%s did not start: %s", id, a.Plane.Mask(err.Error()))
		}
		a.sessions = append(a.sessions, session)
		entry := a.Plane.Loaded.AssembledSetup().Check(id).Entry
		for _, listed := range session.Tools {
			a.tools = append(a.tools, a.serverTool(entry.Declarations[0].Name, session, gjson.ParseBytes(listed)))
		}
	}
	return nil
}

func (a *Agent) closeServers() {
	for _, session := range a.sessions {
		session.Close()
	}
}

// verifiedServers returns how to reach each server whose last check passed, by its id.
func (a *Agent) verifiedServers() map[node.ID]probe.Attempt {
	machine := a.Plane.Gate.Machine
	// A server inherits only the variables that a step would.
	machine.Env = a.Plane.Bounds.Env
	assembled := a.Plane.Loaded.AssembledSetup()
	planner := probe.Planner{Setup: assembled, Machine: verify.ProbeMachine(machine), AllowRemote: true}
	attempts := map[node.ID]probe.Attempt{}
	for _, check := range assembled.Checks {
		hasPassed := check.Lifecycle == health.Verified || check.Lifecycle == health.Recovering
		if check.ID.Kind() != node.Server || !hasPassed {
			continue
		}
		for _, attempt := range planner.Plan(check, true).Attempts {
			if attempt.Server != nil {
				attempts[check.ID] = attempt
				break
			}
		}
	}
	return attempts
}

// selectServers returns the ids of the servers that were asked for, sorted. Each must be among verified.
func (a *Agent) selectServers(verified map[node.ID]probe.Attempt) ([]node.ID, error) {
	var ids []node.ID
	for _, name := range a.Servers {
		if name == "all" {
			ids = slices.AppendSeq(ids, maps.Keys(verified))
			continue
		}
		selection, err := a.Plane.Loaded.SelectChecks([]string{name})
		if err != nil {
			return nil, err
		}
		isVerified := len(selection.Named) == 1 && verified[selection.Named[0]].Server != nil
		if !isVerified {
			return nil, fmt.Errorf(`%s is not a server whose last check passed; run "ambit verify %s"`,
				name, words.ShellQuote(name))
		}
		ids = append(ids, selection.Named[0])
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// serverTool offers the model one tool of a server. listed is the tool's entry in the server's list.
func (a *Agent) serverTool(server string, session *verify.Session, listed gjson.Result) tool {
	name := listed.Get("name").Str
	schema := cmp.Or(listed.Get("inputSchema").Raw, `{"type":"object"}`)
	return tool{
		Tool: llm.Tool{
			Name:        a.uniqueToolName(server, name),
			Description: listed.Get("description").Str,
			Schema:      json.RawMessage(schema),
		},
		makeStep: func(arguments json.RawMessage) (control.Step, error) {
			return a.serverStep(server, session, name, arguments)
		},
		untrustedOutput: true,
	}
}

// uniqueToolName returns a name for a server's tool that every model provider accepts, and no other tool has.
func (a *Agent) uniqueToolName(server, name string) string {
	const maxLength = 60
	fullName := strings.Map(toToolNameChar, "mcp__"+server+"__"+name)
	_, isTaken := a.findTool(fullName)
	if len(fullName) <= maxLength && !isTaken {
		return fullName
	}
	shortened := fullName[:min(len(fullName), maxLength)]
	return shortened + strconv.Itoa(len(a.tools))
}

func toToolNameChar(char rune) rune {
	isLetter := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z'
	isDigit := '0' <= char && char <= '9'
	if isLetter || isDigit || char == '-' {
		return char
	}
	return '_'
}

func (a *Agent) serverStep(
	server string, session *verify.Session, toolName string, encoded json.RawMessage,
) (control.Step, error) {
	var arguments map[string]any
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(string(encoded), "{}")))
	decoder.UseNumber()
	if err := decoder.Decode(&arguments); err != nil {
		return control.Step{}, errors.New("its arguments are not a JSON object")
	}
	// The server gets the parsed arguments and not the model's text. If the text had a key twice,
	// the server could otherwise act on one value after the gate had judged the other.
	sent, _ := json.Marshal(arguments) // they were just decoded
	call := authority.Call{Server: server, Tool: toolName, Arguments: hook.Arguments(arguments)}
	use, err := a.useOfServerCall(call)
	if err != nil {
		return control.Step{}, err
	}
	return control.Step{
		Use:         use,
		Target:      server,
		Call:        call,
		Description: fmt.Sprintf("%s/%s %s", server, toolName, sent),
		Do: func(ctx context.Context, out io.Writer) error {
			return a.callServer(ctx, session, call, sent, out)
		},
	}, nil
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
