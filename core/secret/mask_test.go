package secret

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	// The keys are put together at run time, so that no secret scanner takes this file for a leak.
	body := strings.Repeat("a1B2", 9)
	for text, want := range map[string]string{
		"key sk-ant-api03-" + body + " refused":              "key [REDACTED:anthropic] refused",
		"sk-proj-" + body:                                    "[REDACTED:openai]",
		`{"t":"ghp_` + body + `"}`:                           `{"t":"[REDACTED:github]"}`,
		"github_pat_" + body:                                 "[REDACTED:github]",
		"AKIA" + "ABCDEFGH12345678":                          "[REDACTED:aws]",
		"xoxb-12-" + body:                                    "[REDACTED:slack]",
		"?k=AIza" + body:                                     "?k=[REDACTED:google]",
		"sk_live_" + body:                                    "[REDACTED:stripe]",
		"npm_" + body:                                        "[REDACTED:npm]",
		"eyJ" + body + ".eyJ" + body + "." + body:            "[REDACTED:jwt]",
		"-----BEGIN RSA PRIVATE KEY-----\nabc\ncut off here": "[REDACTED:private-key]",
		"sent Bearer abcd1234efgh5678":                       "sent Bearer [REDACTED:bearer]",
		"DB_PASSWORD=hunter2 ./run":                          "DB_PASSWORD=[REDACTED:password] ./run",
		"serve --api-key short --port 80":                    "serve --api-key [REDACTED:secret] --port 80",
		"postgres://me:p@ss@db/x":                            "postgres://me:[REDACTED:password]@db/x",
		"it was my own word":                                 "it was [REDACTED:secret] word",
		"id " + body:                                         "id [REDACTED:random]",
	} {
		got := Mask(text, Hide("my own"))
		if got != want || Mask(got) != got {
			t.Errorf("%q became %q, and then %q", text, got, Mask(got))
		}
	}
}

func TestMaskLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range []string{
		"invalid token: expired",
		"npm_config_user_agent is unset",
		"API_KEY=${API_KEY}",
		"task-management-and-planning-server",
		"/usr/lib/node_modules/x/dist/index.js:12",
	} {
		got := Mask(text)
		if got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
