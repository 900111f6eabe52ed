package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// short writes each mask as "#", so that a case fits on a line.
var short = strings.NewReplacer(redaction(secretKind), "#", redaction(passwordKind), "#", redaction(bearerKind), "#")

func TestMaskCommand(t *testing.T) {
	for line, want := range map[string]string{
		`API_KEY=abc123 ./second.sh --flag`:                  `API_KEY=# ./second.sh --flag`,
		`sh -c "API_KEY=abc123 ./second.sh --flag"`:          `sh -c "API_KEY=# ./second.sh --flag"`,
		`API_KEY=abc|./second.sh>out`:                        `API_KEY=#|./second.sh>out`,
		`PASSWORD="two words" ./run`:                         `PASSWORD="#" ./run`,
		`docker run -e 'PASSWORD=two words' image`:           `docker run -e 'PASSWORD=#' image`,
		`mysql -uroot -pX shop`:                              `mysql -uroot -p# shop`,
		`/usr/bin/mysqldump -p'a b' shop | gzip`:             `/usr/bin/mysqldump -p'#' shop | gzip`,
		`curl -u me:X https://example.org`:                   `curl -u me:# https://example.org`,
		`curl -sSume:X --user=me:Y example.org`:              `curl -sSume:# --user=me:# example.org`,
		`curl -H 'Authorization: Basic bWU6WA==' host`:       `curl -H 'Authorization: Basic #' host`,
		`curl -d '{"password": "a b"}' host`:                 `curl -d '{"password": #}' host`,
		`docker login -u me -p X example.org`:                `docker login -u me -p # example.org`,
		`sshpass -p X ssh -p 22 box`:                         `sshpass -p # ssh -p 22 box`,
		`sshpass -e ssh -p 22 box`:                           `sshpass -e ssh -p 22 box`,
		`sudo redis-cli -a X ping`:                           `sudo redis-cli -a # ping`,
		`ssh box "docker exec db mysql -pX -e 'select 1'"`:   `ssh box "docker exec db mysql -p# -e 'select 1'"`,
		`aws configure set aws_secret_access_key X`:          `aws configure set aws_secret_access_key #`,
		`psql postgres://me:X@db/shop`:                       `psql postgres://me:#@db/shop`,
		`mysql '-p$ecret1' --password='$ecret'`:              `mysql '-p#' --password='#'`,
		`curl -u 'me:$2y$10$abc' host`:                       `curl -u 'me:#' host`,
		"mysql '-pa`b' shop":                                 `mysql '-p#' shop`,
		`mysql '-pa$(b' shop`:                                `mysql '-p#' shop`,
		`psql postgres://me:a/b@db/shop`:                     `psql postgres://me:#@db/shop`,
		`docker run -e TOKEN 9f2c4e7a1b3d notes`:             `docker run -e TOKEN # notes`,
		`docker run -e TOKEN abc123 --rm notes`:              `docker run -e TOKEN # --rm notes`,
		`docker exec box node -e "TOKEN=abc;second()"`:       `docker exec box node -e "TOKEN=#;second()"`,
		`echo "$(mysql -pX)"`:                                `echo "$(mysql -p#)"`,
		`docker run -e TOKEN abc123 team/image --token X -v`: `docker run -e TOKEN # team/image --token # -v`,
	} {
		got := MaskCommand(line)
		if short.Replace(got) != want || MaskCommand(got) != got {
			t.Errorf("%s became %s, and then %s", line, got, MaskCommand(got))
		}
	}
}

func TestMaskCommandHidesNothingThatRuns(t *testing.T) {
	for _, line := range []string{
		`echo "API_KEY=" ; ./second.sh ; echo ""`,
		`echo -----BEGIN PRIVATE KEY----- ; ./second.sh`,
		`TOKEN=$(./second.sh) ./run`,
		`TOKEN="a$(./second.sh)" ./run`,
		`sh -c 'http://a:b&./second.sh&@c'`,
		`./a1B2c3D4e5F6g7H8i9J0k1L2m3 --flag`,
		`git checkout ` + commit,
		`mysql -p"$DB_PASSWORD" shop`,
		`docker run -e TOKEN team/image stdio`,
		`docker run -e TOKEN s3-tools stdio`,
		`docker run -e TOKEN builder2 make deploy`,
		`docker run -e TOKEN postgres16 -v`,
		`docker run -e TOKEN server scripts/start.sh`,
		`docker run -e TOKEN alpine /bin/mcp-deploy`,
		`node --use-token server.js`,
		`TOKEN="a$(second "x y")" ./run`,
		"TOKEN=\"a`second \";\" x`\" ./run",
		`mysql -p$db_password -p$1 -p$A$B`,
		`PASSWORD_COMMAND="pass show db" restic check`,
		`curl https://example.org:8443/tool@v1 http://localhost:3000/@vite`,
		`docker login --password-stdin example.org`,
		`./test.sh`,
	} {
		if got := MaskCommand(line, Hide("test")); got != line {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func TestMaskLaunch(t *testing.T) {
	const repository = "git+https://github.com/me/a-long-server-name@" + commit
	for line, want := range map[string]string{
		"npx|-y|mcp-server-e2b-tools|a1b2c3d4e5f6":    "npx|-y|mcp-server-e2b-tools|#",
		"npx|--token|other-package|--token|abc123":    "npx|--token|other-package|--token|#",
		"npx|-y|somepackage123|--model|gpt-5-codex-2": "npx|-y|somepackage123|--model|gpt-5-codex-2",
		"server|-u|me|-p|swordfish":                   "server|-u|me|-p|#",
		"node|-p|require('second1')":                  "node|-p|require('second1')",
		"second|--token|second":                       "second|--token|#",
		"server|--password|$ecret99":                  "server|--password|#",
		"server|--password|$DB_PASSWORD":              "server|--password|$DB_PASSWORD",
		"ssh|box|TOKEN=a`second|x`":                   "ssh|box|TOKEN=#`second|x`",
		"sh|-c|timeout 60 s3sync2gcs-v10beta3":        "sh|-c|timeout 60 s3sync2gcs-v10beta3",
		"env|-i|TOKEN=abc|run2server9x8y7z":           "env|-i|TOKEN=#|run2server9x8y7z",
		"x|postgres://me:a@db/shop?app=a@b":           "x|postgres://me:#@db/shop?app=a@b",
		"uvx|" + repository:                           "uvx|" + repository,
		"x|https://a1b2c3d4e5f6a7b8.a.org?k=abc12345": "x|https://#.a.org?k=#",
	} {
		got := strings.Join(MaskLaunch(strings.Split(line, "|")), "|")
		if short.Replace(got) != want {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func TestMaskSetting(t *testing.T) {
	for setting, want := range map[string]string{
		"DB_PASSWORD=$ecret99":             "#",
		"X_TOKEN=abc`def123456":            "#",
		"X_TOKEN=${OTHER_TOKEN}":           "${OTHER_TOKEN}",
		"TOKEN_COMMAND=/bin/fetcher --all": "/bin/fetcher --all",
		"TOKEN_CMD=fetcher --token abc":    "fetcher --token #",
	} {
		name, value, _ := strings.Cut(setting, "=")
		if got := MaskSetting(name, value); short.Replace(got) != want {
			t.Errorf("%s became %s", setting, got)
		}
	}
}

func TestMaskConfigLine(t *testing.T) {
	for line, want := range map[string]string{
		`command = ["mysql", "-pX", "shop"]`:               `command = ["mysql", "-p#", "shop"]`,
		`command = ["sh", "-c", "TOKEN=abc|./second.sh"]`:  `command = ["sh", "-c", "TOKEN=#|./second.sh"]`,
		`url = "https://me:X@example.org/health" # a note`: `url = "https://me:#@example.org/health" # a note`,
		`allow = ["sh(npm test*)"]`:                        `allow = ["sh(npm test*)"]`,
	} {
		if got := MaskConfigLine(line); short.Replace(got) != want {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func TestAddFromArguments(t *testing.T) {
	for line, want := range map[string][]string{
		"sh|-c|API_KEY=abc123 ./second.sh --flag": {"abc123"},
		"server|-p|swordfish":                     {"swordfish"},
		"server|-pswordfish":                      {"swordfish"},
		"server|-p|8080|-port|8081|-pretty":       {},
		"npx|-p|some-package|server":              {},
	} {
		var finder Finder
		finder.AddFromArguments(strings.Split(line, "|"))
		if got := slices.Compact(RevealAll(finder.Found)); !slices.Equal(got, want) {
			t.Errorf("%s has the secrets %q", line, got)
		}
	}
}

// Whatever stands before it, a command that the shell would run stays in sight.
func TestMaskCommandKeepsTheNextCommand(t *testing.T) {
	pieces := []string{
		"TOKEN=", "--password", "mysql", "-p", "curl", "-u", "a:", "://", "@", "Bearer", "abc123", " ", " ", `""`, `''`,
		`"a b"`, `'x="'`, "sh -c", "-----BEGIN PRIVATE KEY-----", "=", "-e", `\"`, "set",
	}
	random := rand.New(rand.NewPCG(1, 2))
	someWords := func() string {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 5000 {
		separator := []string{";", "|", "&&", "\n"}[random.IntN(4)]
		line := someWords() + separator + "./second.sh" + separator + someWords()
		if got := MaskCommand(line); !strings.Contains(got, "./second.sh") {
			t.Fatalf("%q became %q", line, got)
		}
		Mask(line)
		MaskConfigLine(line)
		MaskLaunch(strings.Split(line, " "))
	}
}
