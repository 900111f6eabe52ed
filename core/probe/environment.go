package probe

import (
	"slices"
	"strings"

	"ambit/core/setup"
)

// basicVariables are the variables that every runtime passes on to a server.
var basicVariables = []string{
	"HOME", "LOGNAME", "PATH", "SHELL", "USER", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ",
	"__CF_USER_TEXT_ENCODING", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
	// The rest are for Windows.
	"APPDATA", "LOCALAPPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "PATHEXT", "PROGRAMDATA", "PROGRAMFILES",
	"SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE",
}

// secretNameParts mark the variables that a runtime holds back if it passes on all but secrets.
var secretNameParts = []string{
	"TOKEN", "SECRET", "PASSWORD", "PASSWD", "KEY", "AUTH", "CREDENTIAL", "CREDS", "PRIVATE", "CERT",
}

// inheritedEnvironment returns the part of env that a runtime passes on to a server.
func inheritedEnvironment(env map[string]string, inheritance setup.EnvInheritance) map[string]string {
	inherited := map[string]string{}
	for name, value := range env {
		if isInherited(name, inheritance) {
			inherited[name] = value
		}
	}
	return inherited
}

func isInherited(name string, inheritance setup.EnvInheritance) bool {
	if inheritance == setup.InheritAll || slices.Contains(basicVariables, name) {
		return true
	}
	return inheritance == setup.InheritAllButSecrets && !containsAny(strings.ToUpper(name), secretNameParts...)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
