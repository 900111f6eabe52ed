package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// This file finds the keys that are written out in a runtime's files.

// writtenKey is a key that is written out in one value.
type writtenKey struct {
	entryValue
	key string
}

func (r *Reading) checkKeysInEntry(server *Server) {
	if server.Source.PluginDir != "" {
		return
	}
	values := valuesOf(server.Entry)
	for _, field := range slices.Concat(server.Entry.Members(), server.Entry.Get("settings").Members()) {
		isListed := slices.ContainsFunc(values, func(value entryValue) bool { return value.Node == field.Value })
		if field.Value.IsScalar() && !isListed {
			values = append(values, entryValue{Node: field.Value, name: field.Key, label: fmt.Sprintf("%q", field.Key)})
		}
	}
	for _, field := range slices.Concat(server.Entry.Get("auth").Members(), server.Entry.Get("oauth").Members()) {
		values = append(values, entryValue{Node: field.Value, name: field.Key, label: fmt.Sprintf("%q", field.Key)})
	}
	for _, value := range values {
		r.checkedValues[value.Node] = true
		if key := keyIn(value); key != "" {
			mistake := r.MistakeOf("", server, value.Node, "%q has a key written out in %s", server.Name, value.label)
			r.addKey(mistake, writtenKey{value, key}, server)
		}
	}
}

// keyIn returns the key that is written out in a value, or "".
func keyIn(value entryValue) string {
	text := value.Text()
	if value.Kind() != doc.String {
		return ""
	}
	name := value.name
	assigned, rest, isAssignment := strings.Cut(text, "=")
	header, headerValue, isHeader := strings.Cut(text, ":")
	switch {
	case !value.isArgument:
	case isHeader && (name == "--header" || name == "-H"):
		name = header
		text = headerValue
	case isAssignment && !strings.ContainsAny(assigned, ":/ "):
		name = assigned
		text = rest
	case strings.HasPrefix(text, "-"):
		name = ""
	}
	if key := secret.WrittenKey(name, text); key != "" {
		return key
	}
	if strings.ContainsAny(value.Text(), " (") {
		return secret.WrittenKeyInCommand(value.Text())
	}
	return ""
}

// checkKeysInFile looks in all of a file but its servers, which checkKeysInEntry has judged.
func (r *Reading) checkKeysInFile(src *Source) {
	if src.PluginDir != "" || src.Text != nil || r.filesCheckedForKeys[src.Path] || r.isOwnedElsewhere(src) {
		return
	}
	r.filesCheckedForKeys[src.Path] = true
	if src.StoresKeys && r.gitStateOf(src) < host.Untracked {
		return
	}
	if src.Parsed() != nil && doc.SyntaxOf(src.Path) != doc.UnknownSyntax || src.Root != nil {
		r.checkKeysUnder(src, "", src.Parsed())
		return
	}
	for i, line := range strings.Split(src.Content(), "\n") {
		key := secret.WrittenKey("", strings.TrimSpace(line))
		// A plugin's code has assignments that only look like a command's.
		if !IsScript(src.Path) {
			key = cmp.Or(key, secret.WrittenKeyInCommand(strings.TrimSpace(line)))
		}
		if key != "" {
			mistake := Mistake{Source: src, Line: i + 1, Message: "a key is written out on this line"}
			r.addKey(mistake, writtenKey{key: key}, nil)
		}
	}
}

func (r *Reading) checkKeysUnder(src *Source, name string, value *doc.Node) {
	for _, member := range value.Members() {
		// A rule may be a key, as in {"TOKEN=abc make *": "allow"}.
		if key := keyIn(entryValue{Node: doc.NodeOf(member.Key)}); key != "" {
			mistake := Mistake{Source: src, Line: member.Line, Message: "a key is written out in this name"}
			r.addKey(mistake, writtenKey{key: key}, nil)
		}
		// Some runtimes keep the tokens of a sign-in under "oauth", in the server's entry.
		if member.Key != "oauth" {
			r.checkKeysUnder(src, member.Key, member.Value)
		}
	}
	for _, item := range value.Items() {
		r.checkKeysUnder(src, name, item)
	}
	if value.Kind() != doc.String || r.checkedValues[value] {
		return
	}
	setting := entryValue{Node: value, name: name}
	if key := keyIn(setting); key != "" {
		mistake := Mistake{Source: src, Line: value.Line(), Message: fmt.Sprintf("a key is written out in %q", name)}
		if name == "" {
			mistake.Message = "a key is written out on this line"
		}
		r.addKey(mistake, writtenKey{setting, key}, nil)
	} else if placeholder := secret.PlaceholderIn(value.Text()); placeholder != "" && secret.IsSecretName(name) {
		r.Warn(setup.Placeholder, src, value.Line(),
			"%q has the placeholder %s; put your own value there", name, placeholder)
	}
}

func (r *Reading) gitStateOf(src *Source) host.GitState {
	if src.Pasted || r.FS == nil {
		return host.OutsideGit
	}
	state, isKnown := r.gitStates[src.Path]
	if !isKnown {
		state = r.GitStateOf(r.Absolute(src.Path))
		r.gitStates[src.Path] = state
	}
	return state
}

// addKey completes and reports the mistake of a key that is written out. server is nil for a key outside any entry.
func (r *Reading) addKey(mistake Mistake, written writtenKey, server *Server) {
	mistake, fix := r.withReference(mistake, written, server)
	mistake.Code = setup.SecretInGit
	switch r.gitStateOf(mistake.Source) {
	case host.Tracked:
		mistake.Message += ", and git tracks this file; revoke the key, since it may be in a commit. Then " + fix
	case host.Untracked:
		mistake.Message += ", and git would commit this file; " + fix
	default:
		mistake.Code = setup.SecretWrittenOut
		mistake.Message += "; " + fix
	}
	// The key is there whether or not the runtime loads the file.
	source := *mistake.Source
	source.Off = ""
	mistake.Source = &source
	r.AddMistake(mistake)
}

// withReference says how to take a key out of its file. It adds a repair if that would lose no key.
func (r *Reading) withReference(mistake Mistake, written writtenKey, server *Server) (Mistake, string) {
	holder := r.variableHolding(written, server)
	// A variable such as DATABASE_URL is exported whole, and not just the password in it.
	if holder == "" && server != nil && written.label == written.name && IsVariableName(written.name) {
		written.key = written.Text()
		holder = r.variableHolding(written, server)
	}
	variable := holder
	if holder == "" {
		variable = r.suggestVariable(written, server)
	}
	edits := r.referenceEdits(written, server, variable)
	if edits == nil {
		return mistake, r.adviceWithoutReference(server)
	}
	base := written.Node
	if r.VariableSyntax.FormatRef(variable) == "" {
		base = server.Entry
	}
	repaired := mistake.WithEdits("Refer to "+variable+" in place of the key", base, edits...)
	if repaired.Repair != nil {
		repaired.Repair.NeedsShell = true
	}
	advice := r.adviceWithReference(mistake.Source, variable, holder != "")
	switch {
	case advice == "":
		return repaired, "refer to " + variable + ", which holds the same key"
	case r.RepairsGiven && repaired.Repair != nil:
		// The person's own file keeps the key, so a copy can do without it before any variable has it.
		const step = "The fixed file no longer has the key at %s:%d, so first %s."
		repaired.Repair.ManualStep = fmt.Sprintf(step, mistake.Source.Path, mistake.Line, r.howToSet(variable))
		return repaired, advice
	}
	return mistake, advice
}

// adviceWithReference says how to put a reference to a variable in a key's place. isHeld is set if the variable
// has the key already. The advice is "" if nothing is left for the person to do.
func (r *Reading) adviceWithReference(src *Source, variable string, isHeld bool) string {
	switch {
	case r.Servers.UnsetHint != "", r.Behavior.Desktop:
		return fmt.Sprintf("write %s in its place, and %s", r.VariableSyntax.FormatRef(variable), r.howToSet(variable))
	case !r.Discovering || !r.mayRepair(src):
		return r.howToSet(variable) + ", and refer to that in its place"
	case !isHeld:
		return r.howToSet(variable) + `, and run "ambit doctor --fix"`
	}
	return ""
}

// howToSet says how to give the runtime a key in a variable.
func (r *Reading) howToSet(variable string) string {
	switch {
	case r.Servers.UnsetHint != "":
		return r.Servers.UnsetHint
	case r.Behavior.Desktop:
		return fmt.Sprintf("set %s where %s gets it, since that need not start from your shell", variable, r.Name)
	}
	return fmt.Sprintf("export it as %s in your shell's profile", variable)
}

// adviceWithoutReference says what to do with a key in a place that takes no reference. server may be nil.
func (r *Reading) adviceWithoutReference(server *Server) string {
	switch {
	case server == nil:
		return "take it out of the file, and export it in your shell if it is still needed"
	case r.ID == setup.UnknownRuntime:
		return "refer to a variable in its place, in the way that your agent writes one"
	case r.Behavior.HasSecretStore:
		return "store it as a secret of " + r.Name + ", " + r.Servers.VariableHint
	case server.Launch.Transport != setup.Stdio:
		return "sign in instead if the server offers that, or else keep the file private"
	}
	return "start the server with a script that gets the key from your password manager"
}

// referenceEdits returns the edits that put a reference to a variable in a key's place, or nil if none would work.
func (r *Reading) referenceEdits(written writtenKey, server *Server, variable string) []setup.ValueEdit {
	if server != nil && r.Strictness.PassVariable != nil {
		isWholeValue := strings.TrimPrefix(written.Text(), "Bearer ") == written.key
		if path := server.Entry.PathOf(written.Node); path != nil && isWholeValue {
			return r.Strictness.PassVariable(server.Entry, path, variable)
		}
		return nil
	}
	reference := r.VariableSyntax.FormatRef(variable)
	isFilled := r.Strictness.FillsSettings && written.Node != nil && secret.IsSecretName(written.name)
	if server != nil {
		isFilled = slices.ContainsFunc(valuesOf(server.Entry), func(value entryValue) bool {
			return value.Node == written.Node
		}) && r.fills(server, written.Node, vars.Ref{Name: variable})
	}
	if reference == "" || !isFilled || strings.Contains(written.Text(), "{"+written.key) {
		return nil
	}
	// A URL's password may also be part of its user's name, its host or its path.
	start := strings.Index(written.Text(), written.key)
	if colon := strings.Index(written.Text(), ":"+written.key+"@"); colon >= 0 {
		start = colon + len(":")
	}
	if start < 0 {
		return nil
	}
	return []setup.ValueEdit{SetTo(written.Text()[:start] + reference + written.Text()[start+len(written.key):])}
}

// variableHolding returns the name of a variable of the environment that holds the key, or "".
func (r *Reading) variableHolding(written writtenKey, server *Server) string {
	var holders []string
	for name, value := range r.Env {
		if value == written.key && IsVariableName(name) {
			holders = append(holders, name)
		}
	}
	slices.Sort(holders)
	if slices.Contains(holders, written.name) {
		holders = slices.Insert(holders, 0, written.name)
	}
	for _, name := range holders {
		// Ambit may run under the runtime, and have the variable only from the line that is to go, or from a project.
		exported, isExportedByRuntime := r.runtimeEnv[name]
		mayBeLost := isExportedByRuntime && (server == nil || exported.fromProject)
		// A variable may have a short password's value by chance.
		isMeant := name == written.name || secret.IsSecretName(name) || secret.IsDistinctive(written.key)
		if isMeant && !mayBeLost {
			return name
		}
	}
	return ""
}

// suggestVariable returns a variable to export a key in: one that has no other value, and is suggested for no other.
func (r *Reading) suggestVariable(written writtenKey, server *Server) string {
	name := vars.NameFor(written.name)
	derived := name
	switch {
	case IsVariableName(written.name) && server != nil:
		name = written.name
		derived = vars.NameForServer(server.Name, written.name)
	case server != nil:
		name = vars.NameFor(server.Name, "token")
		derived = name
	}
	isTaken := func(name string) bool {
		return cmp.Or(r.suggestedKeys[name].Reveal(), r.Env[name], written.key) != written.key
	}
	if isTaken(name) {
		name = derived
	}
	for number := 2; isTaken(name); number++ {
		name = fmt.Sprintf("%s_%d", derived, number)
	}
	r.suggestedKeys[name] = secret.Hide(written.key)
	return name
}
