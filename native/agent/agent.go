// Package agent is the coding agent of "ambit chat" and "ambit run". It talks to a model and turns the
// model's tool calls into steps. It acts only by handing those steps to the control plane, and it
// draws nothing: what happens goes out as events, and a question goes to whoever can ask a person.
package agent

import (
	"context"
	"fmt"
	"strings"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/native/chatlog"
	"ambit/native/control"
	"ambit/native/internet"
	"ambit/native/llm"
	"ambit/native/ops"
	"ambit/native/process"
)

// Options are the choices for an agent that no file makes.
type Options struct {
	// AssumeYes answers yes to every question, except those of the gate's floor and about leaving the sandbox.
	AssumeYes bool
	// NoMemory keeps the agent from seeing and keeping notes.
	NoMemory bool
	// AskPerson asks whether a step may run. It is nil if there is nobody to ask.
	AskPerson func(context.Context, Question) bool
	// Observe gets each event.
	Observe func(Event)
	// MayLeaveSandbox is set where a person surely sees a question, and so can be offered to run a step outside.
	MayLeaveSandbox bool
}

// Agent holds one conversation at a time. Only one goroutine may call its methods.
type Agent struct {
	Options
	Plane *control.Plane
	// Internet is what the web tools use.
	Internet *internet.Client

	models       *Models
	pricer       *ledger.Pricer
	pricedModels func() []string
	shell        Shell
	// maxOutput is the plane's own limit, which a small window lowers.
	maxOutput int
	// instructions and hints are the parts of the system prompt that come from files.
	instructions []Instructions
	hints        string

	main *conversation
	// hasBegun is set once the ledger has the start of the conversation.
	hasBegun bool
	// pendingNotes are for the model, and go with the person's next message.
	pendingNotes []string
	// toldMode is the mode that the model believes it is in.
	toldMode    authority.Mode
	checkpoints []chatlog.Checkpoint
	spend       chatlog.Spend
	// log is nil before the first message, and once the chat could not be saved.
	log *chatlog.Log

	// result gathers what the current message of the person's leads to.
	result api.RunResult
	// usedTokens and replies count all since the agent started, for the budget of tokens.
	usedTokens int64
	replies    int

	servers    []*server
	jobs       []*control.Job
	embeddings map[string][]float64
	// killLeftovers ends the daemons that servers and background commands leave behind.
	killLeftovers func()
}

// New returns an agent with an empty conversation. It starts no process. The caller must Close it.
func New(plane *control.Plane, models *Models, options Options) (*Agent, error) {
	priced, err := plane.Loaded.WithPrices()
	if err != nil {
		return nil, err
	}
	a := &Agent{
		Options:  options,
		Plane:    plane,
		Internet: internet.New(plane.Gate.Machine.Env),
		pricer:   priced.Pricer(),

		maxOutput:    plane.MaxOutput,
		pricedModels: priced.PricedModels,
	}
	a.UseModels(models)
	if err := a.SetShell(plane.Gate.Machine.Env["AMBIT_SHELL"]); err != nil {
		return nil, fmt.Errorf("AMBIT_SHELL: %w", err)
	}
	a.resetConversation()
	return a, nil
}

// resetConversation forgets all that was said, and reads the instructions and the notes anew.
func (a *Agent) resetConversation() {
	a.main = newConversation("")
	a.hasBegun = false
	a.pendingNotes = nil
	a.toldMode = authority.Default
	a.checkpoints = nil
	a.spend = chatlog.Spend{}
	a.instructions = a.readInstructions()
	a.hints = a.readHints()
}

// CheckAdapter returns the reason why the agent's commands cannot run, or nil.
func (a *Agent) CheckAdapter(ctx context.Context) error {
	return a.Plane.CheckAdapter(ctx, a.shell.program)
}

// Send gives the model a person's message, and works until the model has no more calls to make or a
// limit is reached. Why it stopped early is in the result. An error means that it could not be recorded.
func (a *Agent) Send(ctx context.Context, prompt Prompt) (api.RunResult, error) {
	a.result = api.RunResult{Session: a.Plane.Session, Steps: []api.Receipt{}}
	if err := a.begin(ctx, prompt.Text); err != nil {
		return a.result, err
	}
	a.emit(Event{Kind: Prompted, Text: prompt.Text})
	a.addMessage(a.main, a.composeMessage(prompt))

	const maxTurns = 200
	defer a.models.endFallback()
	reply, err := a.converse(ctx, a.main, maxTurns)
	a.result.Reply = a.maskKeys(reply)
	a.result.Model = a.models.main.Name()
	a.result.Done = err == nil
	switch {
	case ctx.Err() != nil:
		a.result.Reason = "it was interrupted"
		a.tellModel("The person interrupted your last turn.")
	case err != nil:
		a.result.Reason = a.Plane.Mask(err.Error())
	case strings.TrimSpace(reply) == "":
		a.warn("The model ended its turn without a word.")
	}
	a.emit(Event{Kind: Ended, Text: a.result.Reason})
	return a.result, nil
}

// begin records the start of the conversation in the ledger and among the saved chats, unless that is done.
func (a *Agent) begin(ctx context.Context, firstPrompt string) error {
	if a.hasBegun {
		return nil
	}
	if err := a.recordEntry(ctx, ledger.SpoolEntry{Kind: ledger.SessionStarted}); err != nil {
		return err
	}
	a.hasBegun = true
	if a.log == nil {
		a.createLog(firstPrompt)
	}
	return nil
}

// endConversation stops the conversation's background commands, lets go of its saved chat, and records its end.
func (a *Agent) endConversation(ctx context.Context) error {
	for _, job := range a.jobs {
		job.Stop()
	}
	a.jobs = nil
	if a.log != nil {
		a.log.Close()
		a.log = nil
	}
	if !a.hasBegun {
		return nil
	}
	a.hasBegun = false
	return a.recordEntry(context.WithoutCancel(ctx), ledger.SpoolEntry{Kind: ledger.SessionEnded})
}

// Clear starts a new conversation. The old one stays among the saved chats.
func (a *Agent) Clear(ctx context.Context) error {
	err := a.endConversation(ctx)
	a.Plane.Session = control.NewSessionID()
	a.resetConversation()
	return err
}

// Close ends the conversation, and every server and background command.
func (a *Agent) Close(ctx context.Context) error {
	err := a.endConversation(ctx)
	for _, attached := range a.servers {
		attached.session.Close()
	}
	if a.killLeftovers != nil {
		a.killLeftovers()
	}
	return err
}

// adoptOrphans must be called before a process is started that outlives its step.
// A daemon is no longer that process's descendant, so ending the process does not end it.
func (a *Agent) adoptOrphans() {
	if a.killLeftovers == nil {
		a.killLeftovers = process.AdoptOrphans()
	}
}

// tellModel keeps a note for the model until the person's next message.
func (a *Agent) tellModel(note string) { a.pendingNotes = append(a.pendingNotes, note) }

// recordEntry adds an entry of this conversation to the ledger.
func (a *Agent) recordEntry(ctx context.Context, entry ledger.SpoolEntry) error {
	entry.Runtime = string(setup.AmbitRuntime)
	entry.Session = a.Plane.Session
	_, err := control.Call(ctx, a.Plane, ops.RecordEntry, entry)
	return err
}

// Messages returns the conversation so far.
func (a *Agent) Messages() []llm.Message { return a.main.messages }
