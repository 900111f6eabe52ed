package secret

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestTextIsNeverPrinted(t *testing.T) {
	holder := struct {
		Exported Text
		hidden   Text
		list     []Text
	}{
		Exported: Hide("hunter2"),
		hidden:   Hide("hunter2"),
		list:     HideAll([]string{"hunter2"}),
	}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
		printed := fmt.Sprintf(verb, holder)
		if strings.Contains(printed, "hunter2") {
			t.Errorf("%s prints %s", verb, printed)
		}
	}
	if data, err := json.Marshal(holder); err == nil {
		t.Errorf("it was marshalled as %s", data)
	}
}

func TestIsSecretName(t *testing.T) {
	secretNames := []string{
		"GITHUB_TOKEN", "API_KEY", "apiKey", "--api-key", "X-Api-Key", "Authorization", "DB_PASS", "GH_PAT",
		"AWS_SECRET_ACCESS_KEY", "SLACK_WEBHOOK_URL", "PGPASSWORD", "SSHPASS", "MYSQL_PWD", "NGROK_AUTHTOKEN",
		"BORG_PASSPHRASE", "BW_SESSION", "OP_SESSION_work",
	}
	for _, name := range secretNames {
		if !IsSecretName(name) {
			t.Errorf("%s does not count as the name of a secret", name)
		}
	}
	ordinaryNames := []string{
		"MAX_TOKENS", "KEYBOARD", "PATH", "PWD", "TOKEN_FILE", "AUTH_MODE", "JIRA_PROJECT_KEY", "OAUTH_CLIENT_ID",
		"--headless", "SSH_ASKPASS", "PGPASSFILE", "PASSWORD_MIN_LENGTH", "--password-stdin",
	}
	for _, name := range ordinaryNames {
		if IsSecretName(name) {
			t.Errorf("%s counts as the name of a secret", name)
		}
	}
}
