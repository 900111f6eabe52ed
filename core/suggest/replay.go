package suggest

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ambit/core/authority"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/rulesync"
	"ambit/core/shell"
	"ambit/core/words"
)

// folder is a runtime in one folder where sessions were started.
type folder struct {
	rulesync.Target
	calls   []permission.Call
	prompts []*prompt
	// promptByCall has nil for a call that does not ask, and needByCall for a part of one.
	promptByCall map[permission.Call]*prompt
	needByCall   map[permission.Call]*need
}

// prompt is a call that asks, and how often it was made.
type prompt struct {
	call  permission.Call
	count int
	// needs is empty if no allow rule that Ambit would offer could save the prompt.
	needs []*need
}

// need is a call, or one command of a line, that must be allowed to save a prompt.
type need struct {
	call permission.Call
	in   *folder
	// stem has no text if Ambit offers no rule for the call.
	stem stem
	// words are those at the start of a command that a rule can hold. isWhole is set if they are all of it.
	words   []string
	isWhole bool
	// prompts counts the prompts that have this need and could be saved.
	prompts int
	savedBy *Suggestion
}

// savers returns the suggestions that cover the prompt's needs, or nil if one has none.
func (p *prompt) savers() []*Suggestion {
	var savers []*Suggestion
	for _, needed := range p.needs {
		if needed.savedBy == nil {
			return nil
		}
		if !slices.Contains(savers, needed.savedBy) {
			savers = append(savers, needed.savedBy)
		}
	}
	return savers
}

func (s *search) replay() error {
	if _, err := s.folderAt(s.Dir); err != nil {
		return err
	}
	for _, logged := range s.Calls {
		if logged.Runtime != s.runtime {
			continue
		}
		in, err := s.folderAt(logged.Dir)
		if err != nil {
			return err
		}
		if call, isKnown := AsPredicted(in.Before, logged.Call); isKnown {
			in.calls = append(in.calls, call)
		}
	}
	var replaying sync.WaitGroup
	for _, in := range s.folders {
		replaying.Go(in.replay)
	}
	replaying.Wait()
	for _, in := range s.folders {
		s.result.Calls += len(in.calls)
		for _, asked := range in.prompts {
			s.result.Prompts += asked.count
		}
	}
	return nil
}

func (f *folder) replay() {
	for _, call := range f.calls {
		if asked := f.promptFor(call); asked != nil {
			asked.count++
		}
	}
}

func (s *search) folderAt(dir string) (*folder, error) {
	if !words.IsAbsolutePath(dir) && !strings.HasPrefix(dir, "~") {
		dir = s.Dir
	}
	if known := s.folders[dir]; known != nil {
		return known, nil
	}
	settings, err := s.Files.Read(s.runtime, dir)
	if err != nil {
		return nil, err
	}
	for _, problem := range settings.VoidingProblems() {
		s.noteObstacle(problem.String())
	}
	s.folders[dir] = &folder{
		Target:       rulesync.Target{Files: s.Files, Runtime: s.runtime, Dir: dir, Before: settings},
		promptByCall: map[permission.Call]*prompt{},
		needByCall:   map[permission.Call]*need{},
	}
	return s.folders[dir], nil
}

// AsPredicted completes a logged call from a runtime's settings. isKnown is false for a tool that is no server's.
func AsPredicted(settings *permission.Settings, call permission.Call) (completed permission.Call, isKnown bool) {
	call.Mode = cmp.Or(call.Mode, settings.HeadlessMode)
	if call.Kind != rule.Server || call.Server != "" {
		return call, true
	}
	fullName := authority.NewFullToolName(call.Subject)
	for _, server := range settings.Servers {
		if tool, found := fullName.CutServer(server.Name); found && len(server.Name) > len(call.Server) {
			call.Server = server.Name
			call.Subject = tool
		}
	}
	return call, call.Server != ""
}

func (f *folder) promptFor(call permission.Call) *prompt {
	asked, isKnown := f.promptByCall[call]
	if isKnown {
		return asked
	}
	if prediction := f.Before.PredictWithoutHooks(call); prediction.Decision == permission.Ask {
		asked = &prompt{call: call, needs: f.needsOf(call, prediction)}
		f.prompts = append(f.prompts, asked)
	}
	f.promptByCall[call] = asked
	return asked
}

// needsOf returns what must be allowed to save a prompt, or nil if Ambit offers no rule for some of that.
func (f *folder) needsOf(call permission.Call, prediction permission.Prediction) []*need {
	// The person wrote that rule in order to be asked.
	if rulesync.IsDeliberate(prediction.Rule) {
		return nil
	}
	needs := []*need{{call: call, in: f, stem: stemOfCall(f.Before.Folders, call)}}
	if call.Kind == rule.Shell {
		needs = f.commandNeeds(call)
	}
	if slices.ContainsFunc(needs, func(needed *need) bool { return needed.stem.text == "" }) {
		return nil
	}
	return needs
}

// commandNeeds has a need for each command of a line that would ask by itself.
func (f *folder) commandNeeds(line permission.Call) []*need {
	var needs []*need
	for _, statement := range shell.OutlineOf(line.Subject).Statements {
		call := line
		call.Subject = statement.FullText
		needed, isKnown := f.needByCall[call]
		if !isKnown && (call == line || f.Before.PredictWithoutHooks(call).Decision == permission.Ask) {
			needed = &need{call: call, in: f, stem: stemOfCommand(statement)}
			needed.words, needed.isWhole = plainWords(statement)
		}
		f.needByCall[call] = needed
		if needed != nil && !slices.Contains(needs, needed) {
			needs = append(needs, needed)
		}
	}
	return needs
}

// refusedCalls returns what people said no to, and each command of such a line.
func refusedCalls(calls []permission.LoggedCall) []permission.Call {
	var refused []permission.Call
	isListed := map[permission.Call]bool{}
	for _, logged := range calls {
		if !logged.IsRefused || isListed[logged.Call] {
			continue
		}
		isListed[logged.Call] = true
		refused = append(refused, logged.Call)
		if logged.Kind != rule.Shell {
			continue
		}
		for _, statement := range shell.OutlineOf(logged.Subject).Statements {
			refused = append(refused, permission.Command(shell.Quote(statement.Argv())))
		}
	}
	return refused
}
