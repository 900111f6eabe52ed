package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/plan"
	"ambit/readers/runtimes"
)

// This file has the operations that add, remove and switch a server in many runtimes at once.

// AddInput is the input of Add.
type AddInput struct {
	// Server is the name of a server on the map or in the catalog. It is empty for one that is Typed.
	Server string     `json:"server,omitempty"`
	Typed  plan.Typed `json:"-"`
	// Name, if set, is the name to give the server.
	Name string `json:"name,omitempty"`
	// From, if set, is the runtime whose copy to take.
	From setup.RuntimeID `json:"from,omitempty"`
	// To has the ids of runtimes with commas between, or "all".
	To       string      `json:"to,omitempty"`
	Scope    setup.Scope `json:"scope,omitempty"`
	Replaces bool        `json:"replace,omitempty"`
	// WritesKeys is set if the person agrees to a key being written out, where a runtime can take no reference.
	WritesKeys bool `json:"-"`
	ChangeOptions
}

func (in AddInput) check() error {
	if !slices.Contains([]setup.Scope{"", setup.User, setup.Project, setup.Local}, in.Scope) {
		return fmt.Errorf("no scope %q; write user, project or local", in.Scope)
	}
	errs := []error{runtimes.Check(in.From)}
	for _, id := range splitList(in.To) {
		if id != allRuntimes {
			errs = append(errs, runtimes.Check(setup.RuntimeID(id)))
		}
	}
	return errors.Join(errs...)
}

// allRuntimes stands for every runtime that is found, in AddInput.To.
const allRuntimes = "all"

func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// Add adds a server to some runtimes, checks it, and takes it out again if it is broken.
var Add = &Operation[AddInput, api.Change]{
	Info:  changeInfo("add"),
	Check: AddInput.check,
	Run: func(ctx context.Context, c *Call, in AddInput) (api.Change, error) {
		return runChange(ctx, c, in.ChangeOptions, in.fill)
	},
}

func (in AddInput) fill(c *Call, p *plan.Plan) error {
	addition := plan.Addition{Scope: cmp.Or(in.Scope, setup.User), Replaces: in.Replaces, WritesKeys: in.WritesKeys}
	var source plan.Source
	var err error
	if in.Server != "" {
		source, err = p.Named(in.Server, in.From, addition.Scope)
	} else {
		in.Typed.Name = cmp.Or(in.Name, in.Typed.Name)
		source, err = p.FromTyped(in.Typed, addition.Scope)
	}
	if err != nil {
		return err
	}
	source.Name = cmp.Or(in.Name, source.Name)
	if addition.To, err = targetsOf(c, cmp.Or(in.To, string(c.Source.In), string(c.Source.Runtime))); err != nil {
		return err
	}
	return p.Add(source, addition)
}

// targetsOf returns the runtimes that a list names. With an empty list, only one runtime may have been found.
func targetsOf(c *Call, list string) ([]setup.RuntimeID, error) {
	var found []string
	for _, runtime := range c.Whole().AssembledSetup().Runtimes {
		found = append(found, string(runtime.ID))
	}
	named := splitList(list)
	switch {
	case len(named) == 0 && len(found) > 1:
		return nil, InputError{fmt.Errorf("say where it goes, with --to all or some of %s", words.List(found, "and"))}
	case len(named) == 0, slices.Contains(named, allRuntimes):
		named = append(named, found...)
	}
	var targets []setup.RuntimeID
	for _, id := range runtimes.IDs() {
		if slices.Contains(named, id) {
			targets = append(targets, setup.RuntimeID(id))
		}
	}
	if len(targets) == 0 {
		return nil, errors.New("no agent was found; name one with --to")
	}
	return targets, nil
}

// ServerInput is the input of Remove, Enable and Disable.
// They act on the runtime that the session is narrowed to, or on all.
type ServerInput struct {
	// Server is a server's name or id. For Enable and Disable it may be "server/tool".
	Server string `json:"server"`
	DryRun bool   `json:"dry_run,omitempty"`
}

func serverOperation(
	name string, step func(*plan.Plan, string, setup.RuntimeID) error,
) *Operation[ServerInput, api.Change] {
	return &Operation[ServerInput, api.Change]{
		Info: changeInfo(name),
		Run: func(ctx context.Context, c *Call, in ServerInput) (api.Change, error) {
			return runChange(ctx, c, ChangeOptions{DryRun: in.DryRun}, func(c *Call, p *plan.Plan) error {
				return step(p, in.Server, cmp.Or(c.Source.In, c.Source.Runtime))
			})
		},
	}
}

// Remove takes a server out of the runtimes' files.
var Remove = serverOperation("remove", (*plan.Plan).Remove)

// Enable turns a server, or one of its tools, on.
var Enable = serverOperation("enable", func(p *plan.Plan, name string, in setup.RuntimeID) error {
	return p.SetEnabled(name, in, true)
})

// Disable turns a server off, or keeps one of its tools from the model.
var Disable = serverOperation("disable", func(p *plan.Plan, name string, in setup.RuntimeID) error {
	return p.SetEnabled(name, in, false)
})

// proposeServer drafts the addition of a server that is in the catalog or on the map. It never writes a key out.
func proposeServer(c *Call, in ProposeInput) (api.ProposalView, error) {
	addition := AddInput{Server: in.Server, To: in.To}
	planned := newPlan(c)
	if err := addition.check(); err != nil {
		return api.ProposalView{}, InputError{err}
	}
	if err := addition.fill(c, planned); err != nil {
		return api.ProposalView{}, err
	}
	if len(planned.Changes()) == 0 {
		return api.ProposalView{}, fmt.Errorf("there is nothing to add, since %s is there already", in.Server)
	}
	return fileChange(c, planned, in.Purpose)
}
