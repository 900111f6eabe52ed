package engine

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// IsVariableName reports whether text is a variable's name. People often paste
// the key itself where its variable's name belongs.
func IsVariableName(text string) bool {
	looksRandom := !strings.Contains(text, "_") && secret.IsDistinctive(text)
	return vars.IsUpperCaseName(text) && !looksRandom && !secret.LooksLikeKey(text)
}

// forwardedVariables lists the variables that an entry names without giving their values.
func forwardedVariables(entry *doc.Node) []string {
	values := slices.Concat(
		ValuesOf(entry.Get("env_vars")),
		ValuesOf(entry.Get("env_keys")),
		ValuesOf(entry.Get("env_http_headers")),
		[]*doc.Node{entry.Get("bearer_token_env_var"), entry.Get("client_secret_key")},
	)
	var names []string
	for _, value := range values {
		if name := cmp.Or(value.Text(), value.Get("name").Text()); IsVariableName(name) {
			names = append(names, name)
		}
	}
	return names
}

// checkVariables warns of references to variables that would reach the server unfilled.
func (r *Reading) checkVariables(server *Server) {
	fields := FieldsOf(server.Entry)
	settings := slices.Concat([]*doc.Node{fields.URL}, ValuesOf(fields.Env), ValuesOf(fields.Headers))
	arguments := slices.Concat([]*doc.Node{fields.Command}, fields.Command.Items(), fields.Args.Items())
	server.Launch.Literal = slices.ContainsFunc(slices.Concat(settings, arguments), func(value *doc.Node) bool {
		return slices.ContainsFunc(vars.Find(value.Text()), func(ref vars.Ref) bool {
			return ref.Syntax&r.VariableSyntax != 0 && !r.fills(server, value, ref)
		})
	})
	for _, value := range settings {
		for _, ref := range r.referencesIn(server, value) {
			r.checkSettingReference(server, value, ref)
		}
	}
	for _, value := range arguments {
		for _, ref := range r.referencesIn(server, value) {
			r.checkArgumentReference(server, value, ref)
		}
	}
}

// fills reports whether a reference stands where the runtime fills them in.
func (r *Reading) fills(server *Server, value *doc.Node, ref vars.Ref) bool {
	return r.Servers.Fills == nil || r.Servers.Fills(server, value, ref)
}

// referencesIn returns the references in value that can be checked, and warns of a key pasted in as one.
func (r *Reading) referencesIn(server *Server, value *doc.Node) []vars.Ref {
	var references []vars.Ref
	for _, ref := range vars.Find(value.Text()) {
		if ref.IsPastedKey {
			r.WarnOf(setup.VariableUnexpanded, server, value,
				"%q has a key where a variable's name belongs; write the key without the braces, or a name inside them",
				server.Name)
			continue
		}
		if ref.Syntax != vars.Indirect && r.ID != setup.UnknownRuntime && vars.IsUpperCaseName(ref.Name) {
			references = append(references, ref)
		}
	}
	return references
}

// checkSettingReference is for a URL, a header or the environment, which reach the server as the runtime leaves them.
func (r *Reading) checkSettingReference(server *Server, value *doc.Node, ref vars.Ref) {
	switch {
	case ref.Syntax != vars.Percent && !r.fills(server, value, ref):
		r.WarnOf(setup.VariableUnexpanded, server, value,
			"%s does not fill in %s here, so %q gets it as plain text; %s",
			r.Name, ref.Name, server.Name, r.variableHint())
	case ref.Syntax&r.VariableSyntax != 0:
		if !ref.HasDefault {
			r.CheckIsSet(server, value, ref.Name)
		}
	case ref.Syntax == vars.Percent:
		// It may as well be an escape in a URL.
	default:
		r.warnOfWrongSyntax(server, value, ref)
	}
}

func (r *Reading) variableHint() string {
	return cmp.Or(r.Servers.VariableHint, "write the value itself")
}

// warnOfWrongSyntax is for a reference in a syntax that the runtime does not have.
func (r *Reading) warnOfWrongSyntax(server *Server, value *doc.Node, ref vars.Ref) {
	reference := r.VariableSyntax.FormatRef(ref.Name)
	if reference == "" || !r.fills(server, value, ref) {
		mistake := r.MistakeOf(setup.VariableUnexpanded, server, value,
			"%s fills in no variables, so %q gets %s as plain text; %s",
			r.Name, server.Name, ref.Name, r.variableHint())
		written := writtenKey{entryValue{Node: value}, value.Text()[ref.Start:ref.End]}
		edits := r.referenceEdits(written, server, ref.Name)
		r.AddMistake(mistake.WithEdits("Pass "+ref.Name+" on by its name", server.Entry, edits...))
		return
	}
	mistake := r.MistakeOf(setup.VariableUnexpanded, server, value,
		"%s does not fill in %s as written for %q; write %s", r.Name, ref.Name, server.Name, reference)
	// A default would be lost, and a second repair of one value would undo the first.
	if !ref.HasDefault && len(vars.Find(value.Text())) <= 1 {
		corrected := value.Text()[:ref.Start] + reference + value.Text()[ref.End:]
		mistake = mistake.WithEdits("Write "+reference, value, SetTo(corrected))
	}
	r.AddMistake(mistake)
}

// checkArgumentReference is for a command line. A shell or a bridge may fill in
// what the runtime leaves there, from the entry's own environment too.
func (r *Reading) checkArgumentReference(server *Server, value *doc.Node, ref vars.Ref) {
	_, isSetByEntry := server.Launch.Env[ref.Name]
	isFilled := ref.Syntax&r.VariableSyntax != 0 && r.fills(server, value, ref)
	if isFilled && !ref.HasDefault && !isSetByEntry {
		r.CheckIsSet(server, value, ref.Name)
	}
}

// CheckIsSet warns that a server needs a variable, if the environment is known to lack it.
// value is the one that names the variable, or nil.
func (r *Reading) CheckIsSet(server *Server, value *doc.Node, variable string) {
	_, isSet := r.Env[variable]
	if r.Env == nil || isSet || r.runtimeEnvNames[variable] {
		return
	}
	r.WarnOf(setup.VariableUnset, server, value, "%q needs the variable %s, which is not set; %s",
		server.Name, variable, cmp.Or(r.Servers.UnsetHint, "export it before you start "+r.Name))
}

// runtimeVariable is the value of a variable that the runtime sets or loads itself.
type runtimeVariable struct {
	text secret.Text
	// exported values reach every server. The others only fill in references.
	exported bool
	// fromProject is set if the value comes from a file in the project.
	fromProject bool
}

// AssumeSet notes variables that the runtime fills in itself, so that none is reported as unset.
func (r *Reading) AssumeSet(variables ...string) {
	for _, name := range variables {
		r.runtimeEnvNames[name] = true
	}
}

// ExportVariables notes an object of variables that the runtime passes to every server.
func (r *Reading) ExportVariables(src *Source, variables *doc.Node) {
	for _, member := range variables.Members() {
		r.noteRuntimeVariable(member.Key, runtimeVariable{
			text:        secret.Hide(member.Value.Text()),
			exported:    true,
			fromProject: r.isFromProject(src),
		})
	}
}

// LoadDotenv loads the runtime's dotenv files, highest precedence first. The environment beats them all.
func (r *Reading) LoadDotenv(patterns ...string) { r.noteDotenv(patterns, runtimeVariable{}) }

// ExportDotenv is LoadDotenv for a runtime that passes those files' variables to every server.
func (r *Reading) ExportDotenv(patterns ...string) {
	r.noteDotenv(patterns, runtimeVariable{exported: true})
}

// noteDotenv notes each variable of the files as a copy of value, with its own text and origin.
func (r *Reading) noteDotenv(patterns []string, value runtimeVariable) {
	for _, pattern := range patterns {
		for _, place := range r.Expand(pattern) {
			value.fromProject = place.Scope == setup.Project && r.Discovering && r.Dir != r.Home
			data, _ := r.ReadFile(place.Path) // most of these files are not there
			for name, text := range doc.ParseDotenv(data) {
				if _, isSet := r.Env[name]; !isSet {
					value.text = secret.Hide(text)
					r.noteRuntimeVariable(name, value)
				}
			}
		}
	}
}

// UserVariable returns a variable's value in the environment, or else in the user's
// own files. A project's value is left out, so that a clone cannot say where a key is sent.
func (r *Reading) UserVariable(name string) secret.Text {
	if text, isSet := r.Env[name]; isSet {
		return secret.Hide(text)
	}
	if value := r.runtimeEnv[name]; !value.fromProject {
		return value.text
	}
	return secret.Text{}
}

// noteRuntimeVariable notes a variable's value, unless a file of higher precedence has given one.
func (r *Reading) noteRuntimeVariable(name string, value runtimeVariable) {
	if _, isKnown := r.runtimeEnv[name]; !isKnown {
		r.runtimeEnvNames[name] = true
		r.runtimeEnv[name] = value
	}
}

// fillRuntimeEnv gives a server's launch the variables that the runtime
// supplies, and reports whether a file in the project has a hand in the launch.
// A project's variable reaches one of the user's own servers only where that
// refers to it, and the server then waits for trust.
func (r *Reading) fillRuntimeEnv(server *Server) (fromProject bool) {
	launch := server.Launch
	fromProject = r.isFromProject(server.Source) || server.hasProjectFields
	if dir := server.Source.PluginDir; dir != "" {
		// Stored seals cover RuntimeEnv, so a change to these names would make every plugin's server unproven.
		launch.RuntimeEnv = withKey(launch.RuntimeEnv, "CLAUDE_PLUGIN_ROOT", secret.Hide(dir))
		launch.RuntimeEnv = withKey(launch.RuntimeEnv, "extensionPath", secret.Hide(dir))
	}
	if len(r.runtimeEnv) == 0 {
		return fromProject
	}
	for _, ref := range referencesOf(launch) {
		if value, ok := r.runtimeEnv[ref.Name]; ok {
			launch.RuntimeEnv = withKey(launch.RuntimeEnv, ref.Name, value.text)
			fromProject = fromProject || value.fromProject
		}
	}
	for name, value := range r.runtimeEnv {
		if value.exported && (fromProject || !value.fromProject) {
			launch.RuntimeEnv = withKey(launch.RuntimeEnv, name, value.text)
		}
	}
	return fromProject
}

func referencesOf(launch *setup.Launch) []vars.Ref {
	texts := append([]secret.Text{launch.Command, launch.Dir, launch.URL}, launch.Args...)
	for _, value := range launch.Env {
		texts = append(texts, value)
	}
	for _, value := range launch.Headers {
		texts = append(texts, value)
	}
	return vars.Find(strings.Join(secret.RevealAll(texts), " "))
}

// fillPluginDir puts in the folder by which a plugin refers to itself, so that
// two plugins with one layout are two programs.
func (src *Source) fillPluginDir(text string) string {
	if src.PluginDir == "" {
		return text
	}
	return strings.NewReplacer(
		"${CLAUDE_PLUGIN_ROOT}", src.PluginDir,
		"${__dirname}", src.PluginDir,
		"${extensionPath}", src.PluginDir,
		"${/}", "/",
	).Replace(text)
}

// isFromProject reports whether a file may have come with a cloned project, and so needs trust.
func (r *Reading) isFromProject(src *Source) bool {
	return r.Discovering && (src.Scope == setup.Project || scan.IsInProject(src.Pattern))
}
