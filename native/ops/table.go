package ops

// All returns every operation.
func All() []Any {
	return []Any{
		// The map.
		Readout, Status, Setup, Doctor, Compare, Graph, Combos, Fragility, Credentials, Next, Goal, Matches, Impact,
		History, Where, Briefing, Statusline, Page, Share,
		// Checks and trust.
		Verify, CheckHistory, Weigh, Incidents, ResolveIncident, TrustStatus, Trust,
		// Authority.
		Authority, Grant, Revoke, Can, RecordDeficit, RecordFailure,
		Permissions, TestPermission, SetRule, SuggestRules, AcceptRules, SyncRules, ImportRules,
		Budgets, SetBudget, ClearBudget, Prices, ImportPrices, ClearPrices,
		// Proposals and edits.
		Propose, Proposals, Decide, Apply, Rollback, Notify, Connect, Disconnect, InitRules, Switch,
		Fix, Add, Remove, Enable, Disable, Export, Diff, Import,
		// The ledger.
		Usage, Work, Attention, Opportunities, ROI, Audit, BeginRun, RecordWork, EndRun,
		// The steps of "ambit exec", and Ambit's own agent.
		JudgeStep, DraftStep, SpendApproval, RecordSpan, RecordEntry, RecordTokens, SaveModels,
	}
}
