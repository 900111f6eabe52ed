// Package proposal holds a drafted change or command, and the signed approval
// that lets it be carried out once.
package proposal

import (
	"encoding/hex"
	"encoding/json"
	"hash/fnv"
	"slices"
	"time"

	"ambit/core/node"
	"ambit/core/permission"
	"ambit/core/setup"
	"ambit/core/tree"
)

// Draft is everything that a person approves. It is stored as JSON, and an
// approval signs the hash of that JSON.
type Draft struct {
	Capability node.ID `json:"capability"`
	Title      string  `json:"title"`
	// Purpose is free text from whoever drafted the proposal. Ambit writes every other field.
	Purpose string `json:"purpose"`
	// Runtime is the runtime whose files the steps change.
	Runtime      setup.RuntimeID `json:"runtime"`
	Steps        []Step          `json:"steps"`
	Irreversible []string        `json:"irreversible"`
	Unlocks      []string        `json:"unlocks"`
	Minutes      int             `json:"minutes"`
	Cost         string          `json:"cost"`
	// ForecastSeconds is the expected saving: the seconds of a person's attention that
	// the lack of the capability has cost each week.
	ForecastSeconds int `json:"forecast_seconds"`
	// Prompts is how many prompts its permission rules would have saved in the 30 days before it was drafted.
	Prompts int `json:"prompts,omitempty"`
	// Command is set if the proposal is to run a command once, instead of changing a config.
	Command *Command `json:"command,omitempty"`
	// Change is set if the proposal's edits were worked out when it was drafted. Its steps then only show them.
	Change *Change `json:"change,omitempty"`
}

// Change is edits to the files of any runtimes. The files' contents hold keys, and so stay in Ambit's private folder.
type Change struct {
	// Contents is the keyed hash of those contents, and the name of their folder.
	Contents string `json:"contents"`
	// Runs has each command or address that the change adds, in full and masked.
	Runs  []string      `json:"runs"`
	Added []AddedServer `json:"added"`
	// ManualSteps is what the person must still do.
	ManualSteps []string `json:"left"`
}

// AddedServer is a server that a Change adds or replaces.
type AddedServer struct {
	Runtime setup.RuntimeID `json:"runtime"`
	File    string          `json:"file"`
	Name    string          `json:"name"`
	// LacksValue is set if the person must still put a value into the entry, so that a check would fail.
	LacksValue bool `json:"lacks_value,omitempty"`
}

// Step is one step of a Draft.
type Step struct {
	Title string   `json:"title"`
	Way   tree.Way `json:"way"`
	// File and Diff are set if Ambit makes the change, and ManualAction if a person has something to do.
	File         string `json:"file"`
	Diff         string `json:"diff"`
	ManualAction string `json:"by_hand"`
	// Edits is set, in place of Way, for a step that changes the runtime's permission rules.
	Edits []permission.Edit `json:"rule_edits,omitempty"`
	// Rule is what those edits are meant to say, so that they can be checked again when they are applied.
	Rule *StepRule `json:"rule,omitempty"`
}

// StepRule is a rule in Ambit's language, and the folder in which its translation was checked.
type StepRule struct {
	Decision permission.Decision `json:"decision"`
	Text     string              `json:"text"`
	Dir      string              `json:"dir"`
}

// ChangesRules reports whether the draft changes a runtime's permission rules.
func (d Draft) ChangesRules() bool { return len(d.RuleEdits()) > 0 }

// IsManual reports whether Ambit has nothing to write or run for the draft, so that there is nothing to apply.
func (d Draft) IsManual() bool {
	return d.Command == nil && d.Change == nil && !d.ChangesRules() && len(d.Files()) == 0
}

// Files lists the files that the steps change, each once.
func (d Draft) Files() []string {
	var files []string
	for _, step := range d.Steps {
		if step.File != "" && !slices.Contains(files, step.File) {
			files = append(files, step.File)
		}
	}
	return files
}

// RuleEdits returns the edits of all steps.
func (d Draft) RuleEdits() []permission.Edit {
	var edits []permission.Edit
	for _, step := range d.Steps {
		edits = append(edits, step.Edits...)
	}
	return edits
}

// LongestLineInTitle is how many characters of a command a title shows.
const LongestLineInTitle = 50

// Command is a command that the control plane refused to run without an approval, or a call that the gate refused.
type Command struct {
	// MaskedLine is the command with its secrets masked.
	MaskedLine string `json:"shown"`
	Adapter    string `json:"adapter"`
	Dir        string `json:"dir"`
	// Seal is a keyed hash of the unmasked command, its capability and target, the adapter and the folder.
	Seal string `json:"seal"`
	// IsHeld is set for a call of the draft's Runtime, which the gate holds back until it is approved.
	// Such a call has no adapter.
	IsHeld bool `json:"held_by_gate,omitempty"`
}

// IsHeldCall reports whether the draft is to let one call of a runtime through the gate.
func (d Draft) IsHeldCall() bool { return d.Command != nil && d.Command.IsHeld }

// Stage is how far a proposal has come.
type Stage string

// The stages. Expired is never stored: it is worked out from the time and the expiry of an approval.
const (
	Waiting    Stage = "waiting"
	Approved   Stage = "approved"
	Expired    Stage = "expired"
	Rejected   Stage = "rejected"
	Applied    Stage = "applied"
	Failed     Stage = "failed"
	RolledBack Stage = "rolled-back"
)

// Proposal is a Draft and what became of it.
type Proposal struct {
	ID string `json:"id"`
	Draft
	// Hash is the hash of the Draft as it is stored.
	Hash string `json:"hash"`
	Progress
}

// Progress is the part of a Proposal that changes after it is drafted. It is stored as JSON.
type Progress struct {
	State     Stage        `json:"state"`
	DraftedBy string       `json:"drafted_by"`
	Drafted   time.Time    `json:"drafted"`
	DecidedBy string       `json:"decided_by,omitempty"`
	Decided   time.Time    `json:"decided,omitzero"`
	Expires   time.Time    `json:"expires,omitzero"`
	Signature string       `json:"signature,omitempty"`
	Applied   time.Time    `json:"applied,omitzero"`
	Written   []UndoRecord `json:"written,omitempty"`
	// Contents is, for a Change, the name of the folder with the files as they were before and after it was applied.
	Contents string `json:"contents,omitempty"`
	// Failure says why a proposal that was applied was undone again.
	Failure string `json:"failure,omitempty"`
	// Edit is the id of the last edit that was made for the proposal. Storing it is what completes that edit.
	Edit string `json:"edit,omitempty"`
}

// UndoRecord records one server or file that was added, or the rules of one file,
// with what it takes to undo that.
type UndoRecord struct {
	File string `json:"file"`
	// Key is the path within the file to the server called Name. Both are empty for a whole file.
	Key  []string `json:"key,omitempty"`
	Name string   `json:"name,omitempty"`
	// Digest stands for the server's identity, or for the bytes of a whole file.
	Digest string `json:"digest,omitempty"`
	// Edits are the changes to permission rules that were made. Digest is then that of the whole file.
	Edits []permission.Edit `json:"rule_edits,omitempty"`
	// Backup is the path of a copy of the old file, or empty if there was no file.
	Backup string `json:"backup,omitempty"`
}

// Digest hashes data so that a later edit can be noticed. Nothing is signed with
// it, so it uses FNV and keeps Go's cryptography out of the wasm build.
func Digest(data []byte) string {
	hash := fnv.New128a()
	_, _ = hash.Write(data) // writing to a hash never fails
	return hex.EncodeToString(hash.Sum(nil))
}

// JSON returns the draft as the JSON that is stored and hashed.
func (d Draft) JSON() []byte {
	data, _ := json.Marshal(d) // every field of a Draft can be marshalled
	return data
}
