package control

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/native/adapter"
)

// RunHook runs a hook with input on its stdin. If the hook fails, the error has what it printed, masked.
//
// A project's hook runs in the sandbox, since the agent can edit the scripts that such a hook calls.
func (p *Plane) RunHook(ctx context.Context, hook setup.ToolHook, input []byte) error {
	const maxOutput = 8 << 10
	if adapter.NameOf(p.Adapter) == adapter.Simulated {
		return nil
	}
	if hook.Argv == nil {
		return fmt.Errorf("the hook %s has a mistake; correct it at %s:%d", hook.Text, hook.File, hook.Line)
	}
	level := adapter.Off
	if hook.FromProject {
		level = p.Level
	}
	ctx, cancel := context.WithTimeout(ctx, hook.RunTime())
	defer cancel()
	output := &sharedBuffer{buffer: cappedBuffer{limit: maxOutput}}
	status, err := adapter.RunHook(ctx, p.Bounds, level, secret.RevealAll(hook.Argv), input, output)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the hook %s was ended after %s", hook.Text, hook.RunTime())
	case err != nil:
		return fmt.Errorf("the hook %s did not run: %s", hook.Text, p.Mask(err.Error()))
	case status == 0:
		return nil
	}
	printed := strings.TrimSpace(output.buffer.maskedText(p.Mask))
	if printed == "" {
		return fmt.Errorf("the hook %s ended with status %d", hook.Text, status)
	}
	return fmt.Errorf("the hook %s says: %s", hook.Text, printed)
}

// sharedBuffer is a cappedBuffer that a program's stdout and stderr can both write to.
type sharedBuffer struct {
	mutex  sync.Mutex
	buffer cappedBuffer
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(data)
}
