package ops

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/proposal"
	"ambit/core/words"
	"ambit/native/source"
	"ambit/readers/ambittoml"
	"ambit/readers/configedit"
)

// This file has the operations that carry rules into and out of the runtimes' own files.

// needsCalls is the Needs of an operation that replays the logs.
func needsCalls[In any](In) (source.Needs, error) {
	return source.Needs{CallsSince: time.Now().Add(-api.ReplayWindow)}, nil
}

// SuggestRules finds the allow rules that would have saved most prompts. It stores nothing of the calls.
var SuggestRules = &Operation[NoInput, api.Suggestions]{
	Info:  Info{Name: "permissions_suggest", Effect: Reads, NeedsNoConfig: true},
	Needs: needsCalls[NoInput],
	Run:   func(_ context.Context, c *Call, _ NoInput) (api.Suggestions, error) { return c.Suggestions() },
}

// AcceptRulesInput is the input of AcceptRules.
type AcceptRulesInput struct {
	// IDs are those of the suggestions. None stands for all.
	IDs []string `json:"ids,omitempty"`
}

// AcceptRules drafts the proposals that write suggested rules into their runtimes' files.
var AcceptRules = &Operation[AcceptRulesInput, api.RuleDrafts]{
	Info: Info{
		Name:          "accept_rules",
		Effect:        ChangesLimits,
		OwnSetupOnly:  true,
		NeedsNoConfig: true,
		MayBeNarrowed: true,
	},
	Needs: needsCalls[AcceptRulesInput],
	Run: func(_ context.Context, c *Call, in AcceptRulesInput) (api.RuleDrafts, error) {
		drafts, err := c.DraftSuggestions(in.IDs)
		if err != nil {
			return api.RuleDrafts{}, err
		}
		return fileRuleDrafts(c, drafts, c.NewRuleDrafts())
	},
}

// SyncRules drafts the proposals that write Ambit's rules into each runtime's own files.
var SyncRules = &Operation[NoInput, api.RuleDrafts]{
	Info: Info{Name: "sync_rules", Effect: ChangesLimits, OwnSetupOnly: true, MayBeNarrowed: true},
	Run: func(_ context.Context, c *Call, _ NoInput) (api.RuleDrafts, error) {
		// Without a deny rule that cannot be read, an allow rule could open too much.
		if trouble := ambittoml.ReadPermissions(c.machine(), c.machine().Dir).Problem; trouble != "" {
			return api.RuleDrafts{}, errors.New(trouble)
		}
		drafts, answer, err := c.DraftSync()
		if err != nil {
			return answer, err
		}
		return fileRuleDrafts(c, drafts, answer)
	},
}

func fileRuleDrafts(c *Call, drafts []proposal.Draft, answer api.RuleDrafts) (api.RuleDrafts, error) {
	if c.DatabaseErr != nil {
		return answer, c.DatabaseErr
	}
	for _, draft := range drafts {
		configedit.Preview(c.machine(), &draft)
		filed, err := fileDraft(c, draft)
		if err != nil {
			return answer, err
		}
		answer.Proposals = append(answer.Proposals, filed)
	}
	return answer, nil
}

// ImportRulesInput is the input of ImportRules.
type ImportRulesInput struct {
	DryRun bool `json:"dry_run,omitempty"`
}

// ImportRules takes the runtimes' own rules into the user's ambit.toml, and a project's into the project's.
var ImportRules = &Operation[ImportRulesInput, api.RuleImport]{
	Info: Info{Name: "import_rules", Effect: ChangesLimits, OwnSetupOnly: true, MayBeNarrowed: true},
	Run:  runImportRules,
}

func runImportRules(_ context.Context, c *Call, in ImportRulesInput) (api.RuleImport, error) {
	answer := c.PlanImport()
	answer.DryRun = in.DryRun
	var files []string
	for i, imported := range answer.Imported {
		answer.Imported[i].File = ambittoml.UserFile(new(c.machine()))
		if imported.Root != "" {
			answer.Imported[i].File = path.Join(imported.Root, ambittoml.ProjectFile)
		}
		if !slices.Contains(files, answer.Imported[i].File) {
			files = append(files, answer.Imported[i].File)
		}
	}
	if in.DryRun || len(files) == 0 {
		return answer, nil
	}
	for _, file := range files {
		addRules := func(text []byte) ([]byte, error) { return withImported(text, file, answer.Imported) }
		if err := changeOwnConfig(c, file, addRules); err != nil {
			return answer, err
		}
	}
	_, err := c.audit(ledger.RuleChanged, "permissions", "imported "+words.Count(len(answer.Imported), "rule"))
	c.warn(err)
	return answer, nil
}

func withImported(text []byte, file string, imported []api.ImportedRule) (changed []byte, err error) {
	for _, taken := range imported {
		if taken.File != file {
			continue
		}
		text, err = ambittoml.WithRule(text, string(taken.Decision), taken.Rule)
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}
