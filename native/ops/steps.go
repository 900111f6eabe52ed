package ops

import (
	"context"
	"fmt"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/core/node"
	"ambit/core/probe"
	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/native/source"
	"ambit/native/spool"
	"ambit/native/store"
	"ambit/native/verify"
)

// This file has the operations that the control plane calls for a step of
// "ambit exec" or of Ambit's own agent. No other surface offers them.

// Done is the answer of an operation that has nothing to tell.
type Done struct{}

// JudgeStep refuses a step whose capability is missing, unproven, over its budget
// or forbidden. For any other it is silent. It files a deficit for a missing capability.
var JudgeStep = &Operation[authority.Request, authority.Verdict]{
	Info:  Info{Name: "judge_step", Effect: Records, OwnSetupOnly: true},
	Needs: always[authority.Request](source.Needs{Spending: true}),
	Run: func(_ context.Context, c *Call, request authority.Request) (verdict authority.Verdict, err error) {
		request.FileNames = c.fileNames(request.Use, request.Target)
		verdict = c.CanRun(request)
		if verdict.Rule == string(authority.Missing) {
			_, err = c.audit(ledger.Deficit, string(request.Capability), verdict.Reason)
		}
		return verdict, err
	},
}

// DraftStep files a proposal to run one command, for a person to decide.
var DraftStep = &Operation[proposal.Draft, api.ProposalView]{
	Info: Info{Name: "draft_step", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, draft proposal.Draft) (api.ProposalView, error) {
		return fileDraft(c, draft)
	},
}

// SpendApprovalInput is the input of SpendApproval.
type SpendApprovalInput struct {
	ID string `json:"id"`
	// Seal is that of the step which is to run. It must be the one that was approved.
	Seal string `json:"seal"`
}

// SpendApproval uses up a person's approval of one command.
var SpendApproval = &Operation[SpendApprovalInput, Done]{
	Info: Info{Name: "spend_approval", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, in SpendApprovalInput) (Done, error) {
		return Done{}, spendApproval(c, in.ID, "", func(approved *proposal.Proposal) error {
			if approved.Command == nil || approved.Command.Seal != in.Seal {
				return fmt.Errorf(`%s was approved for another command, capability, adapter or folder; `+
					`"ambit proposals %[1]s" shows which`, approved.ID)
			}
			return nil
		})
	},
}

// RecordSpan adds one stage of a step to the audit trail.
var RecordSpan = &Operation[ledger.Event, Done]{
	Info: Info{Name: "record_span", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, event ledger.Event) (Done, error) {
		return Done{}, c.Source.WithStore(func(db *store.Store) error { return db.RecordEvent(event) })
	},
}

// RecordEntry adds a tool call, a wait, or the start or end of a run to the ledger.
var RecordEntry = &Operation[ledger.SpoolEntry, Done]{
	Info: Info{Name: "record_entry", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, entry ledger.SpoolEntry) (Done, error) {
		return Done{}, recordEntry(c, entry)
	},
}

// RecordTokens adds one of Ambit's own model calls to the ledger.
var RecordTokens = &Operation[ledger.Response, Done]{
	Info: Info{Name: "record_tokens", Effect: Records, OwnSetupOnly: true},
	Run: func(_ context.Context, c *Call, response ledger.Response) (Done, error) {
		if spool.IsDisabled(c.machine()) {
			return Done{}, nil
		}
		records := ledger.LogRecords{Responses: []ledger.Response{response}}
		return Done{}, c.Source.WithStore(func(db *store.Store) error { return db.AddLogRecords(records, nil) })
	},
}

// WithOwnTools returns the map with Ambit's own shell and file tools on it, and
// checked. Neither they nor the results are stored.
func WithOwnTools(ctx context.Context, s *Session, loaded *source.Loaded) *source.Loaded {
	capabilities := []node.ID{node.ShellExecution, node.FileEditing}
	loaded = loaded.WithDeclaration(setup.Declaration{
		Kind:     node.Tool,
		Name:     string(setup.AmbitRuntime),
		Runtime:  setup.AmbitRuntime,
		Scope:    setup.System,
		BuiltIns: []setup.BuiltIn{{Name: "shell and file tools", Provides: capabilities}},
	})
	planner := probe.Planner{Setup: loaded.AssembledSetup(), Machine: verify.ProbeMachine(s.Source.Machine)}
	var jobs []probe.Job
	for _, id := range capabilities {
		// A check that the person declared stands as it last ran.
		if check := loaded.AssembledSetup().Check(id); check.Command == nil {
			jobs = append(jobs, planner.Plan(check, false))
		}
	}
	checked, _ := loaded.WithRuns(nil, runJobs(ctx, jobs, nil))
	return checked
}
