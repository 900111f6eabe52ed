package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/proposal"
	"ambit/core/secret"
	"ambit/core/words"
	"ambit/native/discover"
	"ambit/native/store"
	"ambit/readers/hook"
)

// This file lets a person answer a question that a runtime cannot ask. The gate refuses the call and
// drafts a proposal. Once the person has approved that, the same call passes once.

// settleByApproval spends a person's approval of a call, if there is one.
// Otherwise it returns the id of a proposal to approve.
func (g *Gate) settleByApproval(event hook.Event, verdict authority.Verdict) (isApproved bool, id string, err error) {
	db, err := store.OpenWithTimeout(discover.DatabasePath(g.Machine), lockTimeout)
	if err != nil {
		return false, "", err
	}
	defer db.Close()
	key, err := db.EnsureKey()
	if err != nil {
		return false, "", err
	}
	draft, err := g.draftOfCall(event, verdict, key)
	if err != nil {
		return false, "", err
	}
	now := time.Now()
	actor := string(event.Dialect.Runtime)
	spent := ledger.Event{At: now, Actor: actor, Action: ledger.Applied}
	isApproved, err = db.SpendApprovalOfCall(draft.Command.Seal, spent, key)
	if isApproved || err != nil {
		return isApproved, "", err
	}
	id, err = db.AddProposal(draft, proposal.Progress{State: proposal.Waiting, DraftedBy: actor, Drafted: now})
	return false, id, err
}

// draftOfCall returns the proposal to let one call through.
// Its seal covers all of the call, its runtime and its folder.
func (g *Gate) draftOfCall(event hook.Event, verdict authority.Verdict, key store.Key) (proposal.Draft, error) {
	call, err := json.Marshal([]any{event.Call, event.ServerInput})
	if err != nil {
		return proposal.Draft{}, err
	}
	runtime := event.Dialect.Runtime
	dir := g.Machine.Absolute(cmp.Or(event.Call.Dir, g.Machine.Dir))
	described := g.describeCall(event)
	line := words.Shorten(words.Printable(words.OneLine(described)), proposal.LongestLineInTitle)
	capability, _, _ := strings.Cut(verdict.Use.Name(), "/")
	return proposal.Draft{
		Capability:   node.Capability.ID(cmp.Or(capability, node.ShellExecution.Name())),
		Title:        fmt.Sprintf("Let %s run `%s` once", g.runtimes.Find(runtime).Name, line),
		Purpose:      verdict.Reason + ".",
		Runtime:      runtime,
		Steps:        []proposal.Step{},
		Unlocks:      []string{},
		Irreversible: []string{"Whatever the call does."},
		Command: &proposal.Command{
			MaskedLine: described,
			Dir:        dir,
			Seal:       key.Seal(fmt.Sprintf("call %q %q %s", runtime, g.Machine.Dir, call)),
			IsHeld:     true,
		},
	}, nil
}

// describeCall returns a call for a person to read, with its secrets masked.
// It leaves out a file's new text, and says so if it cuts a long call short.
func (g *Gate) describeCall(event hook.Event) string {
	const longest = 4000
	call := event.Call
	var secrets secret.Finder
	secrets.AddFromEnvironment(g.Machine.Env)
	var lines []string
	if call.Command != "" {
		lines = append(lines, secret.MaskCommand(call.Command, secrets.Found...))
	}
	if call.Tool != "" {
		lines = append(lines, strings.TrimPrefix(call.Server+"/"+call.Tool, "/"))
	}
	for _, name := range slices.Sorted(maps.Keys(event.ServerInput)) {
		lines = append(lines, "  "+name+": "+secret.MaskSetting(name, fmt.Sprint(event.ServerInput[name])))
	}
	for _, file := range call.Files {
		lines = append(lines, file.Describe())
	}
	for _, url := range call.URLs {
		lines = append(lines, "fetch "+url)
	}
	described := secret.Mask(strings.Join(lines, "\n"), secrets.Found...)
	if utf8.RuneCountInString(described) <= longest {
		return described
	}
	return words.Shorten(described, longest) + "\n(The call is too long to show whole. An approval covers all of it.)"
}
