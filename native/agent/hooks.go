package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/llm"
)

// hookInput is what a hook reads from its stdin.
type hookInput struct {
	When      setup.HookTime  `json:"when"`
	Session   string          `json:"session"`
	Dir       string          `json:"cwd"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Outcome and Output are for a hook after the call.
	Outcome api.Outcome `json:"outcome,omitempty"`
	Output  string      `json:"output,omitempty"`
}

// Hooks returns the hooks that are in effect: the user's, and those of a trusted project.
func (a *Agent) Hooks() []setup.ToolHook { return a.Plane.Loaded.AssembledSetup().Config.Hooks }

// runHooks runs the hooks for a call. receipt is empty before the call has run.
// A hook that fails before the call keeps the later ones from running.
func (a *Agent) runHooks(ctx context.Context, when setup.HookTime, call llm.ToolCall, receipt api.Receipt) error {
	var failures []error
	for _, hook := range a.Hooks() {
		isForTool := func(pattern string) bool { return words.MatchWildcard(pattern, call.Name) }
		if hook.When != when || hook.Tools != nil && !slices.ContainsFunc(hook.Tools, isForTool) {
			continue
		}
		input, err := json.Marshal(hookInput{
			When:      when,
			Session:   a.Plane.Session,
			Dir:       a.Plane.Bounds.Dir,
			Tool:      call.Name,
			Arguments: json.RawMessage(maskJSON(cmp.Or(call.Arguments, "{}"), a.maskKeys)),
			Outcome:   receipt.Outcome,
			Output:    receipt.Stdout + receipt.Stderr,
		})
		if err == nil {
			err = a.Plane.RunHook(ctx, hook, input)
		}
		if err != nil && when == setup.BeforeTool {
			return err
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// runHooksAfter runs the hooks after a call that ran, and returns a note for the model if any failed.
func (a *Agent) runHooksAfter(ctx context.Context, call llm.ToolCall, receipt api.Receipt) string {
	if receipt.Outcome == api.StepRefused || ctx.Err() != nil {
		return ""
	}
	err := a.runHooks(ctx, setup.AfterTool, call, receipt)
	if err == nil {
		return ""
	}
	a.warn("After that step, %s", err)
	return "\n[After this call, " + err.Error() + "]"
}
