package secret

import (
	"slices"
	"strings"

	"ambit/core/words"
)

// IsSecretName reports whether a variable, header or flag of this name usually holds a credential.
// It goes by whole words, so MAX_TOKENS and KEYBOARD do not.
func IsSecretName(name string) bool {
	parts := words.SplitIdentifier(name)
	if len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	switch {
	case describesCredential(last):
		// A webhook's address is a credential.
		return slices.Contains(parts, "webhook")
	case isAmbiguousNoun(last):
		// PWD by itself is the working directory.
		return name != "PWD" && !hasAnyWord(parts, "project", "public")
	case name == "BW_SESSION", strings.HasPrefix(name, "OP_SESSION_"):
		// These unlock the vaults of Bitwarden and 1Password.
		return true
	}
	return slices.ContainsFunc(parts, isCredentialNoun)
}

// describesCredential reports whether a name that ends in word says something about a credential without holding it.
func describesCredential(word string) bool {
	const endings = "path file dir type mode method id name url uri limit enabled length count ttl expiry timeout " +
		"policy stdin"
	return words.InList(endings, word)
}

// isAmbiguousNoun reports whether word means a credential only at the end of a name, and often not even there.
func isAmbiguousNoun(word string) bool {
	return words.InList("key pat pass pw pwd auth dsn bearer cookie", word)
}

// isCredentialNoun reports whether word always means a credential. It may be the end of words that are
// written as one, as in PGPASSWORD and NGROK_AUTHTOKEN.
func isCredentialNoun(word string) bool {
	const (
		// Not every word that ends in "pass" is one: there are also BYPASS and SSH_ASKPASS.
		wholeWords = "credential credentials creds authorization " +
			"sshpass dbpass pgpass smtppass userpass rootpass adminpass keypass storepass"
		endings = "token secret password passwd passphrase apikey secretkey accesskey privatekey authkey"
	)
	for ending := range strings.FieldsSeq(endings) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return words.InList(wholeWords, word)
}

// isSurelySecretName reports whether a name for which IsSecretName holds is enough to hide any value. Programs
// print names such as "pass", "sort_key" and "test_password_reset" for other things.
func isSurelySecretName(name string) bool {
	parts := words.SplitIdentifier(name)
	last := parts[len(parts)-1]
	switch {
	case parts[0] == "test" && !isUpperCase(name), parts[0] == "no":
		return false
	case isCredentialNoun(last), slices.Contains(parts, "webhook"):
		return true
	case last == "key" && len(parts) > 1:
		const dataKeys = "primary foreign sort partition hash range cache unique idempotency object row map " +
			"translation lookup group index query hot"
		return !words.InList(dataKeys, parts[len(parts)-2])
	case last == "key", last == "auth", last == "pass":
		return len(parts) > 1 && isUpperCase(name)
	}
	return isAmbiguousNoun(last) || isUpperCase(name)
}

// isCommandName reports whether a name such as PASSWORD_COMMAND gives the command that fetches a secret.
func isCommandName(name string) bool {
	parts := words.SplitIdentifier(name)
	return len(parts) > 0 && words.InList("command cmd helper process", parts[len(parts)-1])
}

func isUpperCase(name string) bool { return name == strings.ToUpper(name) }

func isPasswordName(name string) bool {
	return strings.Contains(strings.ToLower(name), "pass") || hasAnyWord(words.SplitIdentifier(name), "pw", "pwd")
}

func hasAnyWord(parts []string, wanted ...string) bool {
	for _, part := range parts {
		if slices.Contains(wanted, part) {
			return true
		}
	}
	return false
}
