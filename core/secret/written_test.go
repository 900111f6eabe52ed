package secret_test

import (
	"testing"

	"ambit/core/secret"
)

func pem(body string) string {
	return "-----BEGIN RSA PRIVATE KEY-----\n" + body + "\n-----END RSA PRIVATE KEY-----\n"
}

func TestWrittenKey(t *testing.T) {
	const key = "k7Qp2mZx9Lw4Rt8Vb3Nc"
	tests := []struct{ name, value, want string }{
		{"API_KEY", key, key},
		{"Authorization", "Bearer " + key, key},
		{"--token", key, key},
		{"DB_PASSWORD", "plough!horse", "plough!horse"},
		{"", "ghp_" + key + "abcdef", "ghp_" + key + "abcdef"},
		{"", "postgres://farm:plough77@db.example/farm", "plough77"},
		{"", "https://farm.example/mcp?team=a&apiKey=" + key, key},
		{"HEADERS", `{"Authorization": "Bearer ` + key + `"}`, key},
		{"", "https://hooks.slack.com/services/T1/B2/" + key, key},
		{"APP_PEM", pem(key + key + key), pem(key + key + key)},

		{"APP_PEM", pem("MIIE..."), ""},
		{"SSH_PRIVATE_KEY", "keys/id_ed25519", ""},
		{"USE_PASSWORD", "disabled", ""},
		{"PASSWORD_PROMPT", "terminal", ""},
		{"TOKEN_ADDRESS", "0x" + key + key, ""},
		{"PARTITION_KEY", "tenant_id_2024v1", ""},
		{"DB_PASSWORD", "keychain:farm", ""},
		{"BUILD_ID", key, ""},
		{"SUPABASE_ANON_KEY", key, ""},
		{"API_KEY", "${API_KEY}", ""},
		{"API_KEY", "your-api-key-here", ""},
		{"API_KEY", "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", ""},
		{"API_KEY", "not-needed-12345", ""},
		{"env_key", "OFFICE_API_KEY_2", ""},
		{"TOKEN_FILE", "/run/secrets/token2026", ""},
		{"POSTGRES_PASSWORD", "postgres", ""},
		{"MAX_TOKENS", "128000", ""},
		{"", "postgres://postgres:postgres@db.example/farm", ""},
		{"", "postgres://farm:plough@localhost/farm", ""},
	}
	for _, test := range tests {
		if got := secret.WrittenKey(test.name, test.value); got != test.want {
			t.Errorf("in %s=%s the key is %q, want %q", test.name, test.value, got, test.want)
		}
	}
}

func TestWrittenKeyInCommand(t *testing.T) {
	const key = "k7Qp2mZx9Lw4Rt8Vb3Nc"
	for line, want := range map[string]string{
		"Bash(FARM_TOKEN=" + key + " make:*)":               key,
		`Bash(curl -H "Authorization: Bearer ` + key + `")`: key,
		"deploy --api-key " + key:                           key,
		"Bash(git show 9f2c4e6a8b0d1f3e5a7c9b2d4f6a8c0e1b)": "",
		"Bash(FARM_TOKEN=$FARM_TOKEN make:*)":               "",
		"Bash(PGPASSWORD=postgres psql:*)":                  "",
	} {
		if got := secret.WrittenKeyInCommand(line); got != want {
			t.Errorf("in %s the key is %q, want %q", line, got, want)
		}
	}
}

func TestPlaceholderIn(t *testing.T) {
	for value, want := range map[string]string{
		"Bearer YOUR_API_KEY":            "YOUR_API_KEY",
		"--project-ref=<project-ref>":    "<project-ref>",
		"/path/to/server.js":             "/path/to/",
		"https://your-domain.example/v1": "your-domain.example",
		"sk-...":                         "sk-...",
		"token-here":                     "token-here",
		"${YOUR_API_KEY}":                "",
		"<b>bold</b>":                    "",
		"sort < in > out":                "",
		"your project assistant":         "",
		"mind-your-step":                 "",
		"<k7Qp2mZx9Lw4Rt8Vb3Nc>":         "",
	} {
		if got := secret.PlaceholderIn(value); got != want {
			t.Errorf("in %s the placeholder is %q, want %q", value, got, want)
		}
	}
}
