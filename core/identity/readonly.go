package identity

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/words"
)

// ReadOnlySetting returns the name of the setting that takes away the server's writing tools, or "".
//
// Any flag, variable, URL parameter or header that is named for being read-only counts, and so does such a last
// part of a URL. known adds the server's own spellings: "--flag", or "NAME=value" for any kind of setting.
func (s Server) ReadOnlySetting(known []string, env, headers map[string]secret.Text) string {
	if s.ID.scheme() == URL && isReadOnlyName(baseName(s.location.Reveal())) {
		return "/readonly"
	}
	for _, setting := range s.settings(env, headers) {
		spelled := strings.TrimSuffix(setting.name+"="+setting.value, "=")
		if i := slices.IndexFunc(known, func(text string) bool { return strings.EqualFold(text, spelled) }); i >= 0 {
			return known[i]
		}
		if isReadOnlyName(setting.name) && words.InList("true 1 yes on", strings.ToLower(setting.value)) {
			return secret.MaskKeys(setting.name)
		}
	}
	return ""
}

// settings returns the server's flags, URL parameters, variables and headers.
// A flag with no "=" is listed as a switch that is on, and also with the word that follows it.
func (s Server) settings(env, headers map[string]secret.Text) []option {
	var settings []option
	args := append(secret.RevealAll(s.args), "")
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case hasValue:
			settings = append(settings, option{name, value})
		case isOption(arg) && !strings.EqualFold(args[i+1], "false"):
			settings = append(settings, option{arg, ""}, option{arg, "true"}, option{arg, args[i+1]})
		}
	}
	values := s.variables(s.passedOn(env))
	for _, header := range s.bridgeHeaders() {
		name, value, _ := strings.Cut(header, ":")
		values[name] = strings.TrimSpace(value)
	}
	for name, value := range headers {
		values[name] = value.Reveal()
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		settings = append(settings, option{name, values[name]})
	}
	return settings
}

// passedOn returns the variables of an entry that reach the server. A container
// or another machine gets only those that the command line names, as "-e NAME" does.
func (s Server) passedOn(env map[string]secret.Text) map[string]secret.Text {
	if s.ID.scheme() != OCI && s.runsIn.Reveal() == "" || s.namedByRuntime {
		return env
	}
	commandLine := secret.RevealAll(s.commandLine)
	passed := map[string]secret.Text{}
	for name, value := range env {
		if slices.Contains(commandLine, name) || slices.Contains(commandLine, "--env="+name) {
			passed[name] = value
		}
	}
	return passed
}

// bridgeHeaders returns the headers that a bridge such as mcp-remote is told to send, each as "Name: value".
func (s Server) bridgeHeaders() []string {
	var headers []string
	commandLine := secret.RevealAll(s.commandLine)
	for i := 1; i < len(commandLine); i++ {
		if commandLine[i-1] == "--header" {
			headers = append(headers, commandLine[i])
		}
	}
	return headers
}

// isReadOnlyName reports whether a name is like "--read-only", "X-MCP-Readonly" or "READ_ONLY_MODE".
func isReadOnlyName(name string) bool {
	parts := words.SplitIdentifier(name)
	if words.AnyInList("no not disable", parts) {
		return false
	}
	return strings.HasSuffix(strings.TrimSuffix(strings.Join(parts, ""), "mode"), "readonly")
}
