package control

import (
	"context"
	"errors"
	"fmt"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/proposal"
	"ambit/core/shell"
	"ambit/core/words"
	"ambit/native/ops"
)

// Exec runs one command. approval is the id of an approved proposal, which is spent even if the
// gate would not ask. If it is empty and the gate asks, Exec drafts a proposal and refuses the command.
func (p *Plane) Exec(
	ctx context.Context, use grant.Use, target string, argv []string, approval string,
) (api.Receipt, error) {
	line := shell.Quote(argv)
	step := Step{
		Use:             use,
		Target:          target,
		Call:            authority.Call{Command: line, DeclaredUse: &use, Target: target},
		Description:     line,
		Argv:            argv,
		AlwaysChallenge: approval != "",
	}
	return p.Run(ctx, step, func(verdict authority.Verdict, receipt *api.Receipt) error {
		if approval != "" {
			return p.spendApproval(ctx, step, approval, receipt)
		}
		return p.draftProposal(ctx, step, verdict.Reason, receipt)
	})
}

// seal ties an approval to one capability, target, command, adapter and folder.
func (p *Plane) seal(step Step) string {
	identity := fmt.Sprintf("step %q %q %q %q %q", step.Use.ID(), step.Target, step.Argv, p.Adapter, p.Bounds.Dir)
	return p.key.Seal(identity)
}

func (p *Plane) spendApproval(ctx context.Context, step Step, approval string, receipt *api.Receipt) error {
	receipt.Proposal = approval
	receipt.Remedy = ""
	_, err := Call(ctx, p, ops.SpendApproval, ops.SpendApprovalInput{ID: approval, Seal: p.seal(step)})
	return err
}

// draftProposal files a proposal to run the step. It always returns an error, since nobody has approved the step yet.
func (p *Plane) draftProposal(ctx context.Context, step Step, reason string, receipt *api.Receipt) error {
	draft := proposal.Draft{
		Capability:   step.Use.Capability,
		Title:        proposalTitle(receipt, step.Target),
		Purpose:      reason,
		Steps:        []proposal.Step{},
		Unlocks:      []string{},
		Irreversible: []string{"Whatever the command does."},
		Command: &proposal.Command{
			MaskedLine: receipt.Command,
			Adapter:    receipt.Adapter,
			Dir:        p.Bounds.Dir,
			Seal:       p.seal(step),
		},
	}
	filed, err := Call(ctx, p, ops.DraftStep, draft)
	if err != nil {
		return fmt.Errorf("%s, and no proposal could be drafted: %w", reason, err)
	}
	receipt.Proposal = filed.ID
	receipt.Remedy = "ambit approve " + filed.ID
	return errors.New(reason)
}

func proposalTitle(receipt *api.Receipt, target string) string {
	command := words.Shorten(api.SanitizeText(receipt.Command), proposal.LongestLineInTitle)
	title := fmt.Sprintf("Run `%s` as %s", command, receipt.Capability)
	if target != "" {
		title += " on " + api.SanitizeText(target)
	}
	return title
}
