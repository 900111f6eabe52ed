package portable

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
)

// Describer turns the entries of one machine into Servers.
type Describer struct {
	Home string
	// ProjectRoot is replaced by Project in a project's entries.
	ProjectRoot string
	// Env, if set, is searched for a variable that already holds a key.
	Env map[string]secret.Text
	// Uses has the variables of the other servers, which must not get this one's keys.
	Uses VariableUses
	// Shares is set for a description that others may read. Whatever has only the look of a key is then taken out too.
	Shares bool
}

// Described is a Server, and what was taken out of it.
type Described struct {
	Server
	// Keys holds the keys that were written out, by the variable that the Server refers to in their place.
	Keys map[string]secret.Text
	// Uncarried names the settings of the entry that no Server can hold.
	Uncarried []string
	// Err says why a copy of the Server would not work, if it would not.
	Err error
}

// Describe returns a declared server. behavior is that of its runtime.
func (d Describer) Describe(declared *setup.Declaration, behavior setup.ServerBehavior) Described {
	launch := declared.Launch
	server := serverOf(declared.Name, launch, behavior)
	described := Described{Err: whyNotPortable(launch)}
	isEditor := behavior.VariableSyntax&vars.EnvPrefix != 0
	server = server.WithValues(func(value Value) string {
		if isEditor {
			value.Text = strings.NewReplacer("${pathSeparator}", "/", "${/}", "/").Replace(value.Text)
		}
		if isEditor && hasEditorsSetting(value.Text) {
			described.Err = errors.New("it has a variable that only its editor knows")
		}
		return vars.Replace(value.Text, func(ref vars.Ref) string {
			if strings.HasPrefix(ref.Name, "file:") {
				described.Err = errors.New("it reads a value from a file")
			}
			return portableRef(value, ref, launch, behavior)
		})
	})
	server.addForwarded(launch)
	if launch.OAuth != nil {
		described.Uncarried = append(described.Uncarried, "its OAuth settings")
	}
	if !declared.Scope.IsInProject() {
		d.ProjectRoot = ""
	}
	described.Server, described.Keys = d.WithoutKeys(server.unbridged())
	return described
}

func serverOf(name string, launch *setup.Launch, behavior setup.ServerBehavior) Server {
	server := Server{
		Name:        name,
		Transport:   launch.Transport,
		Env:         revealed(launch.Env),
		URL:         strings.TrimSpace(launch.URL.Reveal()),
		Headers:     revealed(launch.Headers),
		OnlyTools:   launch.IncludeTools,
		HiddenTools: launch.ExcludeTools,
	}
	if slices.Contains(server.OnlyTools, "*") {
		server.OnlyTools = nil
	}
	for _, tool := range behavior.ToolsHiddenOf(name) {
		if !slices.Contains(server.HiddenTools, tool) {
			server.HiddenTools = append(slices.Clip(server.HiddenTools), tool)
		}
	}
	if launch.Transport != setup.Stdio {
		return server
	}
	argv := []string{launch.Command.Reveal()}
	if split := identity.SplitProgram(argv[0]); behavior.SplitsCommand && len(split) > 0 {
		argv = split
	}
	server.Command = argv[0]
	server.Args = slices.Concat(argv[1:], secret.RevealAll(launch.Args))
	server.Dir = launch.Dir.Reveal()
	return server
}

func revealed(values map[string]secret.Text) map[string]string {
	texts := map[string]string{}
	for name, value := range values {
		texts[name] = value.Reveal()
	}
	return texts
}

func whyNotPortable(launch *setup.Launch) error {
	switch {
	case launch.Extension != "", launch.RuntimeEnv["extensionPath"].Reveal() != "":
		return errors.New("it is part of an extension or a plugin, which its runtime installs")
	case launch.EnvFile.Reveal() != "":
		return errors.New(`it takes its variables from "envFile"`)
	case launch.HeadersCommand.Reveal() != "":
		return errors.New(`it takes its headers from "headersHelper"`)
	case strings.HasPrefix(launch.URL.Reveal(), "ws"):
		return errors.New("it speaks over a WebSocket")
	}
	return nil
}

// hasEditorsSetting reports whether text refers to something of an editor's, other than its folder and the home.
func hasEditorsSetting(text string) bool {
	starts := []string{"${workspaceFolderBasename}", "${workspaceFolder:", "${config:", "${command:"}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(text, start) })
}

// portableRef rewrites one reference of an entry. One in another runtime's syntax counts
// too, since the person meant it. But in a command it may be there for a shell or a bridge.
func portableRef(value Value, ref vars.Ref, launch *setup.Launch, behavior setup.ServerBehavior) string {
	written := value.Text[ref.Start:ref.End]
	isFilled := ref.Syntax&behavior.VariableSyntax != 0
	input, isInput := strings.CutPrefix(ref.Name, "input:")
	switch {
	case value.Part == InCommand && ref.Syntax == vars.Bare && isShell(launch):
		// The shell fills it in, whether or not the runtime has.
		return written
	case isInput:
		return RefTo(vars.NameFor(input))
	case ref.Name == "userHome", ref.Name == "HOME" && isFilled:
		return Home
	case isProjectVariable(ref.Name, behavior):
		return Project
	case ref.IsPastedKey:
		// Without its braces it is found as the key that it is.
		return strings.Trim(written[strings.LastIndexAny(written, "{:.")+1:], "$%} ")
	case ref.Syntax == vars.Indirect, !isFilled && mayBePlainText(value, ref), isForBridge(value, ref, launch):
		return written
	case value.Part != InEnv && behavior.HasSecretStore && launch.Env[ref.Name].Reveal() != "":
		return launch.Env[ref.Name].Reveal()
	}
	isDefaultSecret := secret.MaskSetting(ref.Name, ref.Default) != ref.Default
	return Ref{Name: ref.Name, Default: ref.Default, HasDefault: ref.HasDefault && !isDefaultSecret}.String()
}

func isShell(launch *setup.Launch) bool {
	return words.InList("sh bash zsh dash", path.Base(launch.Command.Reveal()))
}

func isProjectVariable(name string, behavior setup.ServerBehavior) bool {
	return words.InList("workspaceFolder workspaceRoot", name) || slices.Contains(behavior.ProjectRootVariables, name)
}

// mayBePlainText reports whether a reference that the runtime leaves as it is may be meant to stay so.
func mayBePlainText(value Value, ref vars.Ref) bool {
	return !vars.IsUpperCaseName(ref.Name) || value.Part == InCommand || ref.Syntax == vars.Percent
}

// isForBridge reports whether a bridge fills in a reference, from a variable that its entry gives it.
func isForBridge(value Value, ref vars.Ref, launch *setup.Launch) bool {
	_, isSetByEntry := launch.Env[ref.Name]
	isSetByEntry = isSetByEntry || slices.Contains(launch.ForwardedEnv, ref.Name)
	return value.Part == InCommand && isSetByEntry && ref.Syntax == vars.Braced && isBridge(launch)
}

// addForwarded adds the variables that an entry names without a reference.
func (s *Server) addForwarded(launch *setup.Launch) {
	if s.Transport == setup.Stdio {
		for _, name := range launch.ForwardedEnv {
			s.Env[name] = RefTo(name)
		}
		return
	}
	s.Env = nil
	for header, name := range launch.HeaderVariables {
		s.Headers[header] = RefTo(name)
	}
	if launch.BearerVariable != "" {
		s.Headers["Authorization"] = "Bearer " + RefTo(launch.BearerVariable)
	}
}

// WithoutKeys returns a server with references in place of its keys, and with Home and Project
// in place of those folders. It also returns the keys, by the variable that stands for each.
func (d Describer) WithoutKeys(server Server) (Server, map[string]secret.Text) {
	keys := keyring{Describer: d, server: server.Name, keys: map[string]secret.Text{}}
	server = server.WithValues(func(value Value) string {
		text := d.WithoutFolders(MarksAsRefs(value.Text))
		if rest, isInHome := strings.CutPrefix(text, "~/"); isInHome {
			text = Home + "/" + rest
		}
		if value.Part == InCommand || value.Part == InDir {
			return text
		}
		return secret.ReplaceInSetting(value.Name, text, keys.replacer(value))
	})
	if server.Transport == setup.Stdio {
		argv := secret.ReplaceInLaunch(server.Argv(), keys.replacer(Value{Part: InCommand}))
		server.Command = argv[0]
		server.Args = argv[1:]
	}
	return server, keys.keys
}

// WithoutFolders returns text with Home and Project in place of those folders.
func (d Describer) WithoutFolders(text string) string {
	if d.ProjectRoot != d.Home {
		text = replaceFolder(text, d.ProjectRoot, Project)
	}
	return replaceFolder(text, d.Home, Home)
}

// replaceFolder replaces a folder where it stands whole, with either kind of slash.
func replaceFolder(text, folder, replacement string) string {
	if len(folder) <= len("/") {
		return text
	}
	isInName := func(r byte) bool { return words.IsAlphanumericWith(string(r), "_-.") }
	for _, spelling := range []string{folder, strings.ReplaceAll(folder, "/", `\`)} {
		parts := strings.Split(text, spelling)
		text = parts[0]
		for _, part := range parts[1:] {
			isWhole := (part == "" || !isInName(part[0])) && (text == "" || !isInName(text[len(text)-1]))
			if isWhole {
				text += replacement + part
			} else {
				text += spelling + part
			}
		}
	}
	return text
}
