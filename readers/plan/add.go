package plan

import (
	"cmp"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/proposal"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/runtimes"
)

// Addition says where and how to add a server.
type Addition struct {
	To    []setup.RuntimeID
	Scope setup.Scope
	// Replaces is set to change a copy that a runtime has already.
	Replaces bool
	// KeepsKeys is set to change no copy that would lose a key by it.
	KeepsKeys bool
	// WritesKeys is set if the person agrees to a key being written out, where a runtime can take no reference.
	WritesKeys bool
}

// Add adds a server to some runtimes, as each of them writes it.
func (p *Plan) Add(source Source, addition Addition) error {
	if !isUsableName(source.Name) {
		const message = `not every agent takes the name %q; give another with --name, of letters, digits, "-" and "_"`
		return fmt.Errorf(message, source.Name)
	}
	changed, err := forEach(p, addition.To, func(id setup.RuntimeID) (setup.RuntimeID, error) {
		return p.addTo(p.all.Find(id), source, addition)
	})
	p.Title = fmt.Sprintf("Add %s to %s", source.Name, p.listOf(changed))
	if len(changed) == 0 {
		return err
	}
	p.leaveNotesOf(source)
	return nil
}

// leaveNotesOf says what an added server still needs, and which of its settings its copies lack.
func (p *Plan) leaveNotesOf(source Source) {
	if source.note != "" {
		p.Leave(source.note)
	}
	for _, setting := range source.Uncarried {
		p.Leave(fmt.Sprintf("The copies of %s lack %s.", source.Name, setting))
	}
}

func isUsableName(name string) bool {
	const longest = 40
	return name != "" && len(name) <= longest && words.IsAlphanumericWith(name, "-_.")
}

// checkCanTake returns an unsupportedError for a server that would not work in a scope of a runtime.
func checkCanTake(runtime *runtimes.Runtime, source Source, scope setup.Scope) error {
	if source.Dir != "" && !runtime.Writing.TakesDir {
		return unsupportedIn(runtime.Name, `%s was not added, because an entry cannot have a "cwd"`, source.Name)
	}
	if source.Contains(portable.Project) && scope == setup.User && !runtime.KnowsProject() {
		return unsupportedIn(runtime.Name, "%s was not added, because it needs a project's folder", source.Name)
	}
	return nil
}

// addTo returns the runtime's id if it has changed something.
func (p *Plan) addTo(runtime *runtimes.Runtime, source Source, addition Addition) (setup.RuntimeID, error) {
	if err := checkCanTake(runtime, source, addition.Scope); err != nil {
		return "", err
	}
	existing := p.existingCopy(runtime.ID, source, addition)
	switch {
	case existing == nil:
		return p.addNew(runtime, source, addition)
	case source.copied != nil && existing.Declaration == source.copied.Declaration:
		return "", nil
	case addition.Replaces:
		return runtime.ID, p.replace(runtime, existing.Declaration, source, addition)
	case !source.isSameEntry(existing.entry):
		return "", fmt.Errorf("%s:%d: another server is called %q; choose a name with --name, or write --replace",
			existing.File, existing.Line, existing.Name)
	case !existing.Enabled():
		p.Leave(fmt.Sprintf(`%s has %s already, and it is off; "ambit enable" turns it on.`,
			runtime.Name, existing.Name))
	case len(p.differencesOf(existing.Declaration, source.Server)) > 0:
		p.Leave(fmt.Sprintf("%s has a different copy of %s already; --replace changes it.",
			runtime.Name, existing.Name))
	}
	return "", nil
}

// existingCopy returns the server that a runtime has under the source's name or as the same entry, or nil.
func (p *Plan) existingCopy(runtime setup.RuntimeID, source Source, addition Addition) *server {
	scope := addition.Scope
	if addition.Replaces && source.copied != nil && scope == setup.User {
		scope = source.copied.Scope
	}
	place, _ := p.For(runtime).PlaceFor(addition.Scope)
	candidates := p.serversNamed(source.Name, runtime)
	candidates = slices.DeleteFunc(candidates, func(one server) bool { return one.Name != source.Name })
	if source.copied != nil && source.copied.Name == source.Name {
		candidates = append(candidates, p.serversNamed(string(source.copied.entry.ID), runtime)...)
	}
	for _, one := range candidates {
		counts := one.Enabled() || one.Switch != nil || one.File == place.File
		// What the runtime reads from another's file is not its own copy, but a project's file is meant to be shared.
		isBorrowed := one.IsBorrowed && (!scope.IsInProject() || addition.Replaces && one.File != place.File)
		if counts && !isBorrowed && one.Via == "" && one.Scope == scope {
			return &one
		}
	}
	return nil
}

// describe returns a declared server as it would be exported.
func (p *Plan) describe(d *setup.Declaration) portable.Described {
	describer := portable.Describer{Home: p.machine.Home, ProjectRoot: p.setup.ProjectRoot, Shares: true}
	return describer.Describe(d, p.setup.RuntimeOf(d).ServerBehavior)
}

func (p *Plan) differencesOf(d *setup.Declaration, wanted portable.Server) []string {
	shared, _ := portable.Describer{Home: p.machine.Home, Shares: true}.WithoutKeys(wanted)
	return portable.Comparison{SameValue: portable.SameButForVariables}.Differences(p.describe(d).Server, shared)
}

func (p *Plan) addNew(runtime *runtimes.Runtime, source Source, addition Addition) (setup.RuntimeID, error) {
	editor := p.For(runtime.ID)
	place, hasPlace := editor.PlaceFor(addition.Scope)
	if !hasPlace {
		return "", unsupportedIn(runtime.Name, "%s was not added, because there is no %s scope",
			source.Name, addition.Scope)
	}
	adapted, isWhole := p.adapt(runtime, source, addition)
	isAdded, err := editor.AddEntry(place, adapted)
	if err != nil {
		return "", err
	}
	isSharedFile := slices.ContainsFunc(p.Added, func(added proposal.AddedServer) bool {
		return added.File == place.File
	})
	if !isAdded && !isSharedFile {
		return "", fmt.Errorf("%s has an entry %q that starts nothing; correct or remove it first",
			place.File, source.Name)
	}
	added := &setup.Declaration{
		Kind:    node.Server,
		Runtime: runtime.ID,
		File:    place.File,
		Name:    source.Name,
		Scope:   addition.Scope,
	}
	if p.state().find(added) == nil {
		return "", unsupportedIn(runtime.Name, "%s was not added, because %s is not read", source.Name, place.File)
	}
	p.noteAdded(added, source.Server, isWhole)
	return runtime.ID, p.carryToolFilter(runtime, added, source.Server)
}

func (p *Plan) noteAdded(d *setup.Declaration, server portable.Server, isWhole bool) {
	p.Added = append(p.Added, proposal.AddedServer{
		Runtime:    d.Runtime,
		File:       d.File,
		Name:       d.Name,
		LacksValue: !isWhole,
	})
	if slices.Contains(p.all.Find(d.Runtime).Writing.Bridges, server.Transport) {
		server = server.Bridged()
	}
	if line := server.Line(); !slices.Contains(p.Runs, line) {
		p.Runs = append(p.Runs, line)
	}
}

// carryToolFilter hides in a copy the tools that its source hides.
func (p *Plan) carryToolFilter(runtime *runtimes.Runtime, added *setup.Declaration, source portable.Server) error {
	if source.OnlyTools != nil && runtime.Servers.IncludeToolsField == "" {
		p.leaveIn(runtime.Name, added.Name+" offers every tool, because an entry cannot list the tools to keep")
	}
	// The tools are hidden where the runtime can do that, and the server is added either way.
	_, refusals, err := tryEach(p, source.HiddenTools, func(tool string) (setup.RuntimeID, error) {
		return p.setTool(added, tool, nil, false)
	})
	p.leaveRefusals(refusals)
	return err
}

func (p *Plan) isSet(variable string) bool { return p.machine.Env[variable] != "" }

// adapt returns a server as a runtime can take it. isWhole is false if a mark stands where a value is needed.
func (p *Plan) adapt(
	runtime *runtimes.Runtime, source Source, addition Addition,
) (adapted portable.Server, isWhole bool) {
	p.hideWhatLooksLikeAKey(source.Server)
	isWhole = true
	substitute := func(value portable.Value, ref portable.Ref) string {
		text, isWritten := p.valueFor(runtime, source, addition, value, ref.Name)
		isWhole = isWhole && isWritten
		return text
	}
	substitutes := runtimes.Substitutes{Home: p.machine.Home, IsSet: p.isSet, Value: substitute}
	adapted = runtime.Adapt(source.Server, substitutes)
	for _, variable := range adapted.Variables() {
		if !p.isSet(variable) {
			p.Leave(source.howToSet(variable))
		}
	}
	return adapted, isWhole
}

// hideWhatLooksLikeAKey keeps out of the diffs, and so out of the proposal, what is copied only because it may be none.
func (p *Plan) hideWhatLooksLikeAKey(server portable.Server) {
	_, suspected := portable.Describer{Shares: true}.WithoutKeys(server)
	for _, text := range suspected {
		p.Hide(text.Reveal())
	}
}

func (s Source) howToSet(variable string) string {
	_, isKey := s.Keys[variable]
	switch {
	case isKey && s.copied != nil:
		return fmt.Sprintf("Export %s with the key in the entry at %s:%d. The copies refer to it.",
			variable, s.copied.File, s.copied.Line)
	case isKey:
		return fmt.Sprintf("Export %s with the key that you gave. The entries refer to it, and do not hold it.",
			variable)
	}
	return fmt.Sprintf("Export %s, which %s needs.", variable, s.Name)
}

// valueFor returns what to write for a variable that a runtime cannot refer to: its value, or else a mark.
func (p *Plan) valueFor(
	runtime *runtimes.Runtime, source Source, addition Addition, in portable.Value, variable string,
) (text string, isWritten bool) {
	key, isKey := source.Keys[variable]
	text = cmp.Or(key.Reveal(), p.machine.Env[variable])
	hasKeyName := secret.IsSecretName(variable) || secret.IsSecretName(in.Name)
	isKey = isKey || hasKeyName || secret.MaskSetting(variable, text) != text
	mark := portable.MarkFor(variable)
	if isKey && addition.Scope == setup.Project {
		const step = "%s cannot refer to %s, and no key belongs in a project's shared file; add it in the user scope"
		p.leaveIn(runtime.Name, fmt.Sprintf(step, source.Name, variable))
		return mark, false
	}
	need := api.KeyNeed{Runtime: runtime.ID, RuntimeName: runtime.Name, Variable: variable}
	if text != "" && isKey && !slices.Contains(p.KeysNeeded, need) {
		p.KeysNeeded = append(p.KeysNeeded, need)
	}
	if text == "" || isKey && !addition.WritesKeys {
		const step = "%s cannot refer to %s, so put the value where its entry says %s"
		p.leaveIn(runtime.Name, fmt.Sprintf(step, source.Name, variable, mark))
		return mark, false
	}
	if isKey {
		p.leaveIn(runtime.Name, fmt.Sprintf("the config has the key of %s written out, so keep it private", variable))
	}
	p.Hide(text)
	return text, true
}
