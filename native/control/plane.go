// Package control stands between an agent and the machine. It evaluates a step, asks
// for a person's approval where the step needs it, and has an adapter run it. Each of
// the three stages leaves a span in the audit trail.
package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"ambit/core/authority"
	"ambit/core/rule"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/native/adapter"
	"ambit/native/files"
	"ambit/native/gate"
	"ambit/native/keys"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/store"
	"ambit/readers/configedit"
	"ambit/readers/host"
)

// Options are the settings of a Plane that a person chooses.
type Options struct {
	adapter.Choice
	// Mode is the mode at the start.
	Mode authority.Mode
	// Rules apply in addition to those of ambit.toml.
	Rules rule.Set
	// Timeout is how long one step may run.
	Timeout time.Duration
	// MaxOutput is how many bytes are kept of a step's stdout, and again of its stderr.
	MaxOutput int
	// TrustsProject takes the project, as it is when the plane starts, to be trusted. Nothing is recorded.
	TrustsProject bool
}

// Plane runs the steps of one conversation, one at a time.
type Plane struct {
	Options
	// Loaded is the map that steps are judged by, with Ambit's own tools on it.
	Loaded  *source.Loaded
	Gate    *gate.Gate
	Bounds  adapter.Bounds
	Adapter adapter.Adapter
	// Session names the conversation, and is the id of its trace.
	Session string
	// Secrets are what is masked wherever it appears. They start as the saved keys and those in the environment.
	Secrets []secret.Text

	caller *ops.Session
	key    store.Key
	// readyPrograms has the programs that the adapter has said it can run.
	readyPrograms map[string]bool
	// mode is the one thing that a person can change while a step runs.
	mode atomic.Pointer[authority.Mode]
	// assumedTrust has the seals of the project's parts, if TrustsProject is set.
	assumedTrust []string
}

// Operations returns the operations that a plane calls.
func Operations() []ops.Any {
	return []ops.Any{
		ops.JudgeStep,
		ops.DraftStep,
		ops.SpendApproval,
		ops.RecordSpan,
		ops.RecordEntry,
		ops.RecordTokens,
		ops.Budgets,
	}
}

// New returns a plane for a new conversation. It fails if the database cannot be read,
// because the plane would then have neither grants nor an audit trail.
func New(ctx context.Context, caller *ops.Session, loaded *source.Loaded, options Options) (*Plane, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if loaded.DatabaseErr != nil {
		return nil, loaded.DatabaseErr
	}
	// The key's file must exist before a sandbox can hide it.
	key, err := ops.EnsureKey(caller.Source)
	if err != nil {
		return nil, err
	}

	machine := caller.Source.Machine
	if err := makeHiddenDirs(machine); err != nil {
		return nil, err
	}
	savedKeys, err := keys.Open(machine).All()
	if err != nil {
		return nil, err
	}
	keyVariable := loaded.AgentSettings().KeyVariable
	var secrets secret.Finder
	secrets.AddFromEnvironment(machine.Env)
	secrets.AddFromSetting("key", machine.Env[keyVariable])

	plane := &Plane{
		Options: options,
		Gate:    gate.New(caller.Source.Loader, machine, setup.AmbitRuntime),
		Session: NewSessionID(),
		Secrets: slices.Concat(secrets.Found, savedKeys),
		caller:  caller,
		key:     key,
	}
	if options.TrustsProject {
		for _, item := range loaded.AssembledSetup().TrustItems {
			plane.assumedTrust = append(plane.assumedTrust, item.Seal(key.Seal))
		}
	}
	plane.useMap(ctx, loaded)
	plane.Bounds = adapter.NewBounds(plane.Gate.World(), keyVariable)
	plane.SetMode(options.Mode)
	plane.SetSandbox(options.Level)
	return plane, nil
}

// makeHiddenDirs makes the folders that a sandbox hides. A backup or a key may be saved in one while a step runs.
func makeHiddenDirs(machine host.Machine) error {
	if machine.StateDir() == "" {
		return nil
	}
	if err := files.MakeBackupsDir(configedit.BackupsDir(&machine)); err != nil {
		return err
	}
	return files.MakePrivateDir(machine.AgentDir())
}

// NewSessionID returns an id for a new conversation.
func NewSessionID() string { return randomID(traceIDBytes) }

func (p *Plane) useMap(ctx context.Context, loaded *source.Loaded) {
	if p.TrustsProject {
		loaded = loaded.WithTrust(p.key, p.assumedTrust)
	}
	p.Loaded = ops.WithOwnTools(ctx, p.caller, loaded)
	p.Gate.Setup = p.Loaded.AssembledSetup()
}

// Reload reads the configs and records again, so that a long conversation follows their changes.
func (p *Plane) Reload(ctx context.Context) error {
	loaded := p.caller.Source.Load(source.WithoutSnapshot)
	if loaded.DatabaseErr != nil {
		return loaded.DatabaseErr
	}
	// An interrupt would make the checks of Ambit's own tools fail, and every later step with them.
	p.useMap(context.WithoutCancel(ctx), loaded)
	return nil
}

// CurrentMode returns the mode in which the next step is judged.
func (p *Plane) CurrentMode() authority.Mode { return *p.mode.Load() }

// SetMode changes the mode. Unlike the other methods, it may be called while a step runs.
func (p *Plane) SetMode(mode authority.Mode) { p.mode.Store(&mode) }

// SetSandbox changes the sandbox's level for the steps that have not started.
func (p *Plane) SetSandbox(level adapter.SandboxLevel) {
	p.Level = cmp.Or(level, adapter.Workspace)
	p.Adapter = adapter.New(p.Choice, p.Bounds)
	p.readyPrograms = map[string]bool{}
}

// Policy returns the rules and grants as they are now, in the current mode.
func (p *Plane) Policy() *authority.Policy {
	policy := p.Gate.Policy(p.CurrentMode(), p.Session)
	policy.Rules = policy.Rules.WithProject(p.Rules, true)
	policy.Git = p.Gate.Git()
	return policy
}

// Call calls one of Operations in a plane's conversation, on the plane's map.
func Call[In, Out any](ctx context.Context, plane *Plane, op *ops.Operation[In, Out], in In) (Out, error) {
	return op.CallOn(ctx, plane.caller, plane.Loaded, in)
}

// Mask hides the plane's known secrets in text, and anything else that looks like a secret.
func (p *Plane) Mask(text string) string { return secret.Mask(text, p.Secrets...) }

// CheckAdapter returns the reason why the adapter cannot run program, or nil.
//
// Asking the sandbox means starting it, so a yes is remembered. It is remembered for
// each program, because the adapter wasi runs only a program that is a module.
func (p *Plane) CheckAdapter(ctx context.Context, program string) error {
	const timeout = 30 * time.Second
	if p.readyPrograms[program] {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := p.Adapter.Ready(ctx, []string{program}); err != nil {
		return fmt.Errorf("the adapter %s cannot start: %w", adapter.NameOf(p.Adapter), err)
	}
	// A container is asked before every step. Its answer includes whether the folder that it
	// mounts is safe, and that folder may have been replaced by a link since the last step.
	if adapter.NameOf(p.Adapter) != adapter.Docker {
		p.readyPrograms[program] = true
	}
	return nil
}
