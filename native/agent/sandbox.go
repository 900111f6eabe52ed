package agent

import (
	"context"
	"strings"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/node"
	"ambit/native/adapter"
)

// offerToLeaveSandbox says so where the sandbox made a command fail, and lets a person run it once more
// without. It returns the receipt that stands, and a note on all this for the model.
func (a *Agent) offerToLeaveSandbox(
	ctx context.Context, call *runningCall, first api.Receipt,
) (receipt api.Receipt, note string, err error) {
	if first.ExitCode == nil {
		return first, "", nil
	}
	cause := adapter.Blame(a.Plane.Adapter, adapter.Ending{
		Output:            first.Stdout + first.Stderr,
		Failed:            first.Outcome == api.StepFailed,
		ChangesRepository: a.changesRepository(call.step.Call),
	})
	if cause == "" {
		return first, "", nil
	}
	note = "\n[It seems to have failed because " + cause + ". "
	if !a.MayLeaveSandbox {
		a.warn("That seems to have failed because %s. Only a person at a terminal can run a step outside it.", cause)
		return first, note + "Nobody is here to allow it outside. Do not work around that, and say so.]", nil
	}
	a.warn("That seems to have failed because %s.", cause)
	call.step.Unsandboxed = true
	receipt, err = a.runStep(ctx, call)
	if receipt.Outcome == api.StepRefused {
		return first, note + "It may not run outside: " + receipt.Reason + ". Do not work around that.]", err
	}
	return receipt, "\n[The sandbox stopped it at first, and the person let it run outside, this once.]", err
}

func (a *Agent) changesRepository(call authority.Call) bool {
	policy := authority.Policy{World: a.Plane.Gate.World()}
	capability, _, _ := strings.Cut(policy.UseOf(call).Name(), "/")
	return capability == node.VersionControl.Name()
}
