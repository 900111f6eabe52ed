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
	"ambit/native/ops"
)

// Exec runs one command. Where the gate asks, it spends approval, or without one drafts a proposal.
func (p *Plane) Exec(ctx context.Context, use grant.Use, target string, argv []string, approval string) (api.Receipt, error) {
	line := shell.Quote(argv)
	seal := p.key.Seal(fmt.Sprintf("step %q %q %q %q %q", use.ID(), target, argv, p.Adapter, p.Bounds.Dir))
	draft := func(verdict authority.Verdict, r *api.Receipt) error {
		card, err := Call(ctx, p, ops.DraftStep, proposal.Draft{
			Capability: use.Capability, Title: title(r, target), Purpose: verdict.Reason,
			Steps: []proposal.Step{}, Unlocks: []string{}, Irreversible: []string{"Whatever the command does."},
			Command: &proposal.Command{MaskedLine: r.Command, Adapter: r.Adapter, Dir: p.Bounds.Dir, Seal: seal},
		})
		if err != nil {
			return fmt.Errorf("%s, and no proposal could be drafted: %w", verdict.Reason, err)
		}
		r.Proposal, r.Lift = card.ID, "ambit approve "+card.ID
		return errors.New(verdict.Reason)
	}
	spend := func(_ authority.Verdict, r *api.Receipt) error {
		r.Proposal, r.Lift = approval, ""
		_, err := Call(ctx, p, ops.SpendApproval, ops.SpendApprovalInput{ID: approval, Seal: seal})
		return err
	}
	step := Step{Use: use, Target: target, Shown: line, Argv: argv, Call: authority.Call{Command: line, Uses: &use, Target: target}}
	if approval != "" {
		return p.Run(ctx, step, spend, true)
	}
	return p.Run(ctx, step, draft, false)
}

func title(r *api.Receipt, target string) string {
	const longest = 50
	command := []rune(api.SanitizeText(r.Command))
	if len(command) > longest {
		command = append(command[:longest], '…')
	}
	if target != "" {
		target = " on " + api.SanitizeText(target)
	}
	return fmt.Sprintf("Run `%s` as %s%s", string(command), r.Capability, target)
}
