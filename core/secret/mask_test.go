package secret

import (
	"strings"
	"testing"
)

const commit = "3f786850e387550fdab836ed7e6dc881de23001b"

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
		"+ mysql -h db -pswordfish shop":                     "+ mysql -h db -p[REDACTED:password] shop",
		`ran "sshpass -p 'a b' ssh -p 22 box"`:               `ran "sshpass -p '[REDACTED:password]' ssh -p 22 box"`,
		"pass=hunter2 DB_PASS=1234":                          "pass=[REDACTED:password] DB_PASS=[REDACTED:password]",
		`{"password": "$ecret99x"}`:                          `{"password": [REDACTED:password]}`,
		"login with pass=swordfish":                          "login with pass=[REDACTED:password]",
		"password: swordfish":                                "password: [REDACTED:password]",
		"TOKEN=ab-my own-cd":                                 "TOKEN=[REDACTED:secret]-cd",
		"invalid key " + commit:                              "invalid key [REDACTED:random]",
		"got " + commit[:32]:                                 "got [REDACTED:random]",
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
		commit,
		"commit " + commit + " (HEAD -> main)",
		commit[:32] + "  notes.txt",
		"alpine@sha256:" + commit + commit[:24],
		`"integrity": "sha512-9f2Xk3Lq8Zr1Vb7Nc4Md6Hs0Ty5Uw/a1B2c3D4e5F6g7H8i9J0kLmN=="`,
		"example.org/m v1.2.3 h1:9f2Xk3Lq8Zr1Vb7Nc4Md6Hs0Ty5Uwa1B2c3D4e5F6g7=",
		"pass=7 fail=0",
		"pass: 1204",
		"Running first pass: parsing",
		"compiler pass=inline",
		"PASS:TestFoo",
		"max_token: 4096",
		"secret: z.string().min(1),",
		"core/secret:12: foo",
		"test_password_reset: ok",
		"test_refresh_token: 0.52s",
		"--- PASS: TestSHA256 (0.00s)",
		"token.go:42:func next2(",
		"key=name sort_key=created_at",
		"Access denied (using password: YES)",
		"def login(password: str, token=None):",
		"connect(password=password, api_key=settings.api_key)",
		"apiKey: process.env.API_KEY,",
		"if token == other {",
		"PASSWORD_MIN_LENGTH=12",
		"ssh -p 2222 box mkdir -p logs",
		"mysql -u root -p shop",
		"docker run -p 80:80 nginx",
	} {
		got := Mask(text)
		if got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
