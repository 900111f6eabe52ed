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

// openServers starts the servers that were asked for, and adds their tools.
func (a *Agent) openServers(ctx context.Context) error {
	ways := a.passedServers()
	var ids []node.ID
	for _, name := range a.Servers {
		if name == "all" {
			ids = slices.AppendSeq(ids, maps.Keys(ways))
			continue
		}
		selection, err := a.Plane.Loaded.SelectChecks([]string{name})
		if err != nil {
			return err
		}
		if len(selection.Named) != 1 || ways[selection.Named[0]].Server == nil {
			return fmt.Errorf(`%s is not a server whose last check passed; run "ambit verify %s"`, name, words.ShellQuote(name))
		}
		ids = append(ids, selection.Named[0])
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		way := ways[id]
		session, err := verify.OpenSession(ctx, &way)
		if a.Plane.Secrets = append(a.Plane.Secrets, way.Secrets...); err != nil {
			return fmt.Errorf("%s did not start: %s", id, a.Plane.Mask(err.Error()))
		}
		a.sessions = append(a.sessions, session)
		for _, listed := range session.Tools {
			a.tools = append(a.tools, a.serverTool(a.Plane.Loaded.AssembledSetup().Check(id).Entry.Declarations[0].Name, session, gjson.ParseBytes(listed)))
		}
	}
	return nil
}

// passedServers returns how to reach each server whose last check passed, by its id.
func (a *Agent) passedServers() map[node.ID]probe.Attempt {
	m := a.Plane.Gate.Machine
	// A server inherits only what a step would.
	m.Env = a.Plane.Bounds.Env
	assembled := a.Plane.Loaded.AssembledSetup()
	planner := probe.Planner{Setup: assembled, Machine: verify.ProbeMachine(m), AllowRemote: true}
	ways := map[node.ID]probe.Attempt{}
	for _, check := range assembled.Checks {
		hasPassed := check.Lifecycle == health.Verified || check.Lifecycle == health.Recovering
		if check.ID.Kind() != node.Server || !hasPassed {
			continue
		}
		planned := planner.Plan(check, true).Attempts
		if i := slices.IndexFunc(planned, func(way probe.Attempt) bool { return way.Server != nil }); i >= 0 {
			ways[check.ID] = planned[i]
		}
	}
	return ways
}

// toolName is a name that every provider takes, and no other tool has.
func (a *Agent) toolName(server, name string) string {
	const longest = 60
	spelled := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, "mcp__"+server+"__"+name)
	if len(spelled) > longest || slices.ContainsFunc(a.tools, func(t tool) bool { return t.Name == spelled }) {
		return fmt.Sprint(spelled[:min(len(spelled), longest)], len(a.tools))
	}
	return spelled
}

func (a *Agent) serverTool(server string, session *verify.Session, listed gjson.Result) tool {
	name := listed.Get("name").Str
	offered := llm.Tool{Name: a.toolName(server, name), Description: listed.Get("description").Str, Schema: json.RawMessage(cmp.Or(listed.Get("inputSchema").Raw, `{"type":"object"}`))}
	return tool{Tool: offered, foreign: true, step: func(call llm.ToolCall) (control.Step, error) {
		var arguments map[string]any
		decoder := json.NewDecoder(strings.NewReader(cmp.Or(string(call.Arguments), "{}")))
		if decoder.UseNumber(); decoder.Decode(&arguments) != nil {
			return control.Step{}, errors.New("its arguments are not a JSON object")
		}
		// What is judged and what is sent come from one parse, so a key given twice cannot split them.
		sent, _ := json.Marshal(arguments)
		judged := authority.Call{Server: server, Tool: name, Arguments: hook.Arguments(arguments)}
		use := grant.Use{Capability: node.ToolProtocol}
		if uses := a.Plane.Gate.FindServer(judged).Uses; len(uses) > 0 {
			use = uses[len(uses)-1]
		}
		use, err := a.Plane.Loaded.Use(use.ID().Name())
		return control.Step{Use: use, Target: server, Call: judged, Shown: fmt.Sprintf("%s/%s %s", server, name, sent), Do: func(ctx context.Context, out io.Writer) error {
			texts, failed, err := session.CallTool(ctx, name, sent)
			if err = cmp.Or(ctx.Err(), err, a.Plane.Gate.RecordResult(a.Plane.Session, texts)); err == nil {
				_, err = io.WriteString(out, strings.Join(texts, "\n"))
			}
			if err == nil && failed {
				return errors.New("the server reported an error")
			}
			return err
		}}, err
	}}
}
