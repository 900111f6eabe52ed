package setup

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/secret"
	"ambit/core/vars"
)

// keyUse is one place where a declaration uses a key.
type keyUse struct {
	// identity is equal for all uses of one key. It may hold the key itself, so it is never printed.
	identity string
	// label is a name for the key that is safe to print, or empty if this use suggests none.
	label  string
	source CredentialSource
}

// keyFinder collects the keys that one declaration uses.
type keyFinder struct {
	// env is the user's environment.
	env  map[string]secret.Text
	uses []keyUse
}

// findKeys returns the keys that d uses. env is the user's environment.
func findKeys(d *Declaration, env map[string]secret.Text) []keyUse {
	finder := keyFinder{env: env}
	if d.Model != nil {
		finder.scanSetting("api key", d.Model.Key.Reveal())
	}
	if d.Launch == nil {
		return finder.uses
	}
	for _, name := range sortedNames(d.Launch.Env) {
		finder.scanVariable(name, d.Launch.Env[name].Reveal())
	}
	for _, name := range sortedNames(d.Launch.Headers) {
		finder.scanSetting(name, d.Launch.Headers[name].Reveal())
	}
	for _, name := range sortedNames(d.Launch.OAuth) {
		finder.scanSetting(name, d.Launch.OAuth[name].Reveal())
	}
	for _, name := range d.Launch.ForwardedEnv {
		finder.scanForwarded(name)
	}
	finder.scanCommandLine(secret.RevealAll(d.server.CommandLine()), d.Launch.Env)
	finder.dropLocalReferences(d.Launch.Env)
	return finder.uses
}

func sortedNames(values map[string]secret.Text) []string {
	// Most of these maps are empty, and sorting allocates even then.
	if len(values) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}

// scanCommandLine looks for keys in a server's arguments. launchEnv holds the
// variables that the server's declaration sets.
func (f *keyFinder) scanCommandLine(args []string, launchEnv map[string]secret.Text) {
	for i, arg := range args {
		previous := args[max(0, i-1)]
		name, value, hasEquals := strings.Cut(arg, "=")
		isAssignment := hasEquals && !strings.Contains(name, "://")
		_, isSetByLaunch := launchEnv[arg]
		followsEnvFlag := previous == "-e" || previous == "--env"

		switch {
		case isAssignment && vars.IsUpperCaseName(name):
			f.scanVariable(name, value)
		case isAssignment:
			f.scanSetting(name, value)
		case followsEnvFlag && vars.IsName(arg) && !isSetByLaunch:
			f.scanForwarded(arg)
		case previous == "--header" || previous == "-H":
			header, headerValue, _ := strings.Cut(arg, ":")
			f.scanSetting(header, headerValue)
		case isValueOfFlag(arg, previous):
			f.scanSetting(previous, arg)
		default:
			f.scanSetting("", arg)
		}
	}
}

// isValueOfFlag reports whether arg is the value of the argument before it, as in "--token VALUE".
func isValueOfFlag(arg, previous string) bool {
	expectsValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
	return expectsValue && !strings.HasPrefix(arg, "-")
}

// dropLocalReferences forgets references to variables that the declaration
// itself sets to a literal value. In "--header Authorization:${AUTH}" with AUTH
// in launchEnv, the key has already been counted as the value of AUTH.
func (f *keyFinder) dropLocalReferences(launchEnv map[string]secret.Text) {
	f.uses = slices.DeleteFunc(f.uses, func(use keyUse) bool {
		value, isSet := launchEnv[use.label]
		return use.source == FromVariable && isSet && len(vars.Find(value.Reveal())) == 0
	})
}

// scanForwarded looks for a key in a variable that the server gets from the user's environment.
func (f *keyFinder) scanForwarded(name string) { f.scanVariable(name, "${"+name+"}") }

// scanVariable looks for a key in the value of an environment variable. The
// variable's name labels the key if it is a name for a secret.
func (f *keyFinder) scanVariable(name, value string) {
	label := ""
	if secret.IsSecretName(name) && vars.IsName(name) {
		label = name
	}
	f.scan(name, value, label)
}

// scanSetting looks for a key in a header, flag or other named value. A name
// such as "Authorization" does not tell keys apart, so the key gets no label.
func (f *keyFinder) scanSetting(name, value string) { f.scan(name, value, "") }

// scan looks for keys in one named value. label is for a key that is written out in it.
func (f *keyFinder) scan(name, value, label string) {
	if address, query, ok := strings.Cut(value, "?"); ok && strings.Contains(address, "://") {
		f.scanQuery(query)
		value = address
	}
	if refs := vars.Find(value); len(refs) > 0 {
		f.scanReferences(name, refs)
		return
	}
	if identity, ok := literalKeyIdentity(name, value); ok {
		f.uses = append(f.uses, keyUse{identity: identity, label: label, source: FromValue})
	}
}

func (f *keyFinder) scanQuery(query string) {
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		f.scanSetting(name, value)
	}
}

// scanReferences counts a referenced variable as a key if its own name, or the
// name of the setting that refers to it, is a name for a secret.
func (f *keyFinder) scanReferences(setting string, refs []vars.Ref) {
	settingIsSecret := secret.IsSecretName(setting)
	for _, ref := range refs {
		if ref.IsPastedKey {
			continue
		}
		variableIsSecret := secret.IsSecretName(ref.Name) && !strings.HasPrefix(ref.Name, "file:")
		if settingIsSecret || variableIsSecret {
			f.addVariable(ref.Name)
		}
	}
}

// addVariable records the use of a key that is held in a variable, an input or a file.
func (f *keyFinder) addVariable(name string) {
	use := keyUse{identity: "variable\x00" + name, source: FromVariable}
	if !strings.HasPrefix(name, "file:") {
		use.label = strings.TrimPrefix(name, "input:")
	}
	// Going by the value lets the variable match the same key written out in another config.
	if value := f.env[name].Reveal(); secret.IsDistinctive(value) {
		use.identity = "value\x00" + value
	}
	f.uses = append(f.uses, use)
}

// literalKeyIdentity returns the keyUse.identity of a value that is written out
// in a config. It reports false if the value is not a key.
func literalKeyIdentity(name, value string) (string, bool) {
	value = strings.TrimSpace(value)
	for _, scheme := range []string{"Bearer ", "bearer ", "Basic ", "Token ", "token "} {
		value = strings.TrimPrefix(value, scheme)
	}
	if login := loginOf(value); login != "" {
		return "login\x00" + login, true
	}
	if secret.IsPlaceholder(value) || strings.HasPrefix(value, "$(") {
		return "", false
	}
	if !secret.IsSecretName(name) && !secret.HasKeyFormat(value) {
		return "", false
	}
	if secret.IsDistinctive(value) {
		return "value\x00" + value, true
	}
	// Include the name: two variables that both hold "changeme" are not one credential.
	return "value\x00" + value + "\x00" + name, true
}

// loginOf returns "user:password@host" for a URL that holds a password, and "" for any other text.
func loginOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	at := secret.UserInfoEnd(rest)
	if at < 0 {
		return ""
	}
	_, password, _ := strings.Cut(rest[:at], ":")
	if secret.IsPlaceholder(password) {
		return ""
	}
	host, _, _ := strings.Cut(rest[at+1:], "/")
	return rest[:at] + "@" + host
}
