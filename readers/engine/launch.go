package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/readers/doc"
)

// readLaunch reads how a server is started or reached. It reports an entry that
// says neither, and returns nil for it.
func (r *Reading) readLaunch(server *Server) *setup.Launch {
	fields := FieldsOf(server.Entry)
	command := fields.Command.Strings()
	hasCommand := len(command) > 0 && strings.TrimSpace(command[0]) != ""
	hasURL := strings.TrimSpace(fields.URL.Text()) != ""
	if !hasCommand && !hasURL {
		r.reportUnstartable(server)
		return nil
	}
	r.checkFields(server, fields)
	launch := &setup.Launch{
		Env:          hiddenValues(fields.Env),
		Headers:      hiddenValues(fields.Headers),
		ForwardedEnv: forwardedVariables(server.Entry),
		OAuth:        hiddenValues(server.Entry.GetFirst("oauth", "auth")),
	}
	transport, isKnown := TransportOf(fields.Type.Text())
	isTypedRemote := hasURL && isKnown && transport != setup.Stdio
	if hasCommand && !isTypedRemote {
		setCommand(launch, server, fields)
	} else {
		r.setURL(launch, server, fields)
	}
	return launch
}

func setCommand(launch *setup.Launch, server *Server, fields EntryFields) {
	args := fields.Args.Strings()
	if fields.Args.IsScalar() {
		args = strings.Fields(fields.Args.Text())
	}
	argv := slices.Concat(fields.Command.Strings(), args)
	for i, word := range argv {
		argv[i] = server.Source.fillPluginDir(word)
	}
	hidden := secret.HideAll(argv)
	launch.Transport = setup.Stdio
	launch.Command = hidden[0]
	launch.Args = hidden[1:]
}

func (r *Reading) setURL(launch *setup.Launch, server *Server, fields EntryFields) {
	url := fields.URL.Text()
	address, _, _ := strings.Cut(url, "?")
	typed, _ := TransportOf(fields.Type.Text())
	isHTTPField := server.Entry.Get("httpUrl") != nil
	launch.URL = secret.Hide(url)
	launch.TransportGuessed = typed == "" && !isHTTPField && r.Servers.UntypedURL == ""
	switch {
	case isHTTPField:
		launch.Transport = setup.HTTP
	case typed == setup.HTTP, typed == setup.SSE:
		launch.Transport = typed
	case r.Servers.UntypedURL != "":
		launch.Transport = r.Servers.UntypedURL
	case strings.HasSuffix(strings.TrimRight(address, "/"), "/sse"):
		launch.Transport = setup.SSE
	default:
		launch.Transport = setup.HTTP
	}
	if key := server.Entry.GetFirst("apiKey", "bearer_token"); key.IsScalar() {
		launch.Headers = map[string]secret.Text{"Authorization": secret.Hide("Bearer " + key.Text())}
	}
}

// ExtensionLaunch is the launch of a server that the runtime installs by its name.
func ExtensionLaunch(id identity.ID, settings *doc.Node) *setup.Launch {
	return &setup.Launch{Transport: setup.Stdio, Extension: id, Env: hiddenValues(settings)}
}

func (r *Reading) reportUnstartable(server *Server) {
	// An entry that is only a switch is about one in a file that was not read.
	hasOnlyEnabled := len(server.Entry.Members()) == 1 && server.Entry.Get("enabled") != nil
	isOnlySwitch := server.Clash == FieldsMerge && hasOnlyEnabled
	switch {
	case server.Off != "", isOnlySwitch:
	case server.Entry.Kind() != doc.Object:
		r.Report(setup.InvalidEntry, server.Source.Path, server.Line,
			`server %q should be an object with a "command" or a "url"`, server.Name)
	default:
		r.Report(setup.InvalidEntry, server.Source.Path, server.Line,
			`server %q has no "command" or "url" to start it by; add one, or remove the entry`, server.Name)
	}
}

// checkFields warns of fields that any runtime would reject or misread.
func (r *Reading) checkFields(server *Server, fields EntryFields) {
	warn := func(field *doc.Node, format string, args ...any) {
		r.WarnOf(setup.ValueRejected, server, field, format, args...)
	}
	if fields.Args != nil && fields.Args.Kind() != doc.List && !r.checksShapeOf("args") {
		warn(fields.Args, `"args" of %q should be a list, with one word in each item`, server.Name)
	}
	if fields.Env != nil && fields.Env.Kind() != doc.Object {
		warn(fields.Env, `the environment of %q should be an object of variable names and values`, server.Name)
	}
	if fields.Type != nil && !typeFits(fields) {
		warn(fields.Type, `the type of %q does not fit it; write %q for a command or %q for a URL`,
			server.Name, cmp.Or(r.Servers.StdioType, "stdio"), cmp.Or(r.Servers.RemoteType, "http"))
	}
	if lacksScheme(fields.URL.Text()) {
		warn(fields.URL, `the URL of %q has no scheme; start it with "https://"`, server.Name)
	}
	if !r.Servers.SplitsCommand && isCommandLine(fields.Command.Text()) {
		warn(fields.Command, `%s takes "command" of %q for one program's name; move the other words to "args"`,
			r.Name, server.Name)
	}
	for _, member := range server.Entry.Members() {
		if isNestedEntry(member) {
			warn(member.Value,
				`%q is inside the entry of %q, where nothing reads it; a closing bracket before it is missing`,
				member.Key, server.Name)
		}
	}
}

func typeFits(fields EntryFields) bool {
	transport, isKnown := TransportOf(fields.Type.Text())
	if transport == setup.Stdio {
		return fields.Command != nil
	}
	return isKnown && fields.URL != nil
}

func lacksScheme(url string) bool {
	return url != "" && !strings.Contains(url, "://") && len(vars.Find(url)) == 0
}

// isCommandLine reports whether command is a program with arguments, and not a path with a space in it.
func isCommandLine(command string) bool {
	program, _, hasSpace := strings.Cut(strings.TrimSpace(command), " ")
	return hasSpace && !strings.ContainsAny(program, `/\`)
}

// isNestedEntry reports whether a field of an entry looks like another server's entry.
func isNestedEntry(member doc.Member) bool {
	switch member.Key {
	case "transport", "settings", "oauth", "auth", "env", "metadata", "dev", "repository", "author":
		return false
	}
	return member.Value.GetFirst("command", "url").IsScalar()
}

func hiddenValues(object *doc.Node) map[string]secret.Text {
	members := object.Members()
	if len(members) == 0 {
		return nil
	}
	hidden := make(map[string]secret.Text, len(members))
	for _, member := range members {
		if member.Value.IsScalar() {
			hidden[member.Key] = secret.Hide(member.Value.Text())
		}
	}
	return hidden
}

// readStartSettings adds to a launch what is needed only to start the server and use its tools.
func (r *Reading) readStartSettings(server *Server) {
	launch := server.Launch
	entry := server.Entry
	launch.Dir = r.readStartField(server, "cwd", "write whole paths, or start it with a script that changes folder")
	launch.EnvFile = r.readStartField(server, "envFile", "set the variables in the entry")
	launch.HeadersCommand = r.readStartField(server, "headersHelper", "set the headers in the entry")
	if name := entry.Get("bearer_token_env_var").Text(); IsVariableName(name) {
		launch.BearerVariable = name
	}
	for _, header := range entry.Get("env_http_headers").Members() {
		if name := header.Value.Text(); IsVariableName(name) {
			launch.HeaderVariables = withKey(launch.HeaderVariables, header.Key, name)
		}
	}
	launch.StartupTimeout = r.timeoutOf(entry)
	included := entry.Get(r.Servers.IncludeToolsField)
	meansAll := r.Servers.EmptyMeansAllTools && len(included.Items()) == 0
	if included.Kind() == doc.List && !meansAll {
		// An empty list must not become nil, which stands for all tools.
		launch.IncludeTools = append([]string{}, included.Strings()...)
	}
	launch.ExcludeTools = entry.Get(r.Servers.ExcludeToolsField).Strings()
}

// readStartField returns the text of a field, unless the runtime ignores that field. It then warns, with the fix.
func (r *Reading) readStartField(server *Server, name, fix string) secret.Text {
	value := cmp.Or(server.Entry.Get("transport", name), server.Entry.Get(name))
	if !value.IsScalar() {
		return secret.Text{}
	}
	if !slices.Contains(server.IgnoredFields, name) {
		return secret.Hide(server.Source.fillPluginDir(value.Text()))
	}
	// A plugin's entry is not the person's to correct.
	if server.Off == "" && server.Source.PluginDir == "" {
		r.WarnOf(setup.KeyIgnored, server, value, "%s ignores %q of %q; %s", r.Name, name, server.Name, fix)
	}
	return secret.Text{}
}

func (r *Reading) timeoutOf(entry *doc.Node) time.Duration {
	for _, field := range r.Servers.Timeouts {
		if timeout := ParseDuration(entry.Get(field.Key...).Text(), field.Unit); timeout != 0 {
			return timeout
		}
	}
	return r.Servers.DefaultTimeout
}

// ParseDuration reads a count of units, up to a day. It returns 0 for any other text.
func ParseDuration(text string, unit time.Duration) time.Duration {
	const longest = 24 * time.Hour
	count, err := strconv.ParseFloat(text, 64)
	if err == nil && count > 0 {
		return time.Duration(min(count*float64(unit), float64(longest)))
	}
	return 0
}

// withKey sets a key in a map that may be nil.
func withKey[V any](values map[string]V, key string, value V) map[string]V {
	if values == nil {
		values = map[string]V{}
	}
	values[key] = value
	return values
}
