package shell

import "testing"

func TestWrappers(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"sudo -u root -- rm a":              "rm a",
		"echo rm a | sudo -s":               "rm a",
		"env -i -u X A=1 rm a":              "rm a",
		"env - rm a":                        "rm a",
		"env -S 'rm -f' 'a b'":              "rm -f [a b]",
		"env A=a sh -c 'rm $A'":             "rm a",
		"timeout -s KILL 5 rm a":            "rm a",
		"nohup nice -n 5 stdbuf -o L rm a":  "rm a",
		"command rm a":                      "rm a",
		"command -v rm":                     "command -v rm",
		"flock lock rm a":                   "rm a",
		"flock lock -c 'rm a'":              "rm a",
		"strace -o log rm a":                "rm a",
		"watch -n 1 'ls; rm a'":             "rm a",
		"ssh -p 22 host 'ls; rm a'":         "rm a",
		"ssh host <<< 'rm a'":               "rm a",
		"npx -y rimraf@5 a":                 "rimraf a",
		"npx @scope/tool":                   "@scope/tool",
		"npx -c 'rm a'":                     "rm a",
		"pnpm --filter web exec rm a":       "rm a",
		"uv run --with x rm a":              "rm a",
		"mise exec node@20 go@1 -- rm a":    "rm a",
		"ambit exec --capability x -- rm a": "rm a",
		"tmux new-session -d 'rm a'":        "rm a",
		"tmux display-message 'rm a'":       "tmux display-message [rm a]",
		"echo rm a | at now":                "rm a",
		"npm install rm":                    "npm install rm",
	})
}

func TestWrappersThatChangeTheFolder(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "env -C /tmp rm a; rm b", removes: "/tmp/a /app/b"},
		{line: "sudo -D /tmp rm a", removes: "/tmp/a"},
		{line: "sudo -C 3 rm a", removes: "/app/a"},
		{line: "ssh host rm a", removes: "/elsewhere/a"},
	})
}

func TestCommandsThatOnlyPassControlOn(t *testing.T) {
	for line, want := range map[string]bool{
		"cd src":                true,
		"nice ls":               true,
		"/usr/bin/env ls":       true,
		"sh -c ls":              true,
		"xargs ls":              true,
		"ls":                    false,
		"env":                   false,
		"./env ls":              false,
		"sudo ls":               false,
		"npx tool":              false,
		"command -v ls":         false,
		"/usr/bin/time -o a ls": false,
		"source setup.sh":       false,
		"sh setup.sh":           false,
		"sh":                    false,
	} {
		first := Analyze(line, testEnvironment).Commands[0]
		if first.PassThrough != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestXargsAndParallel(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "echo a b | xargs -n 1 rm", removes: "/app/a /app/b"},
		{line: `printf 'a\nb' | xargs -I X rm X.o`, removes: "/app/a.o /app/b.o"},
		{line: "xargs rm", removes: "?"},
		{line: "echo a | xargs -a list rm", removes: "?"},
		{line: "parallel -j 2 rm ::: a b", removes: "/app/a /app/b"},
		{line: "echo a | parallel rm {}.o", removes: "/app/a.o"},
	})
}

func TestFind(t *testing.T) {
	checkFiles(t, Analyze, []behavior{
		{line: "find src -name '*.go'"},
		{line: "find -delete", removes: "/app/./**"},
		{line: "find -L a b -name '*.o' -delete", removes: "/app/a/**/*.o /app/b/**/*.o"},
		{line: "find a -name '*' -delete", removes: "/app/a/**"},
		{line: "find a ! -name keep -delete", removes: "/app/a/**"},
		{line: "find a -mtime +7 -delete", removes: "/app/a/**/*~"},
		{line: `find a -exec cat {} \; -exec rm {} +`, reads: "/app/a/**", removes: "/app/a/**"},
		{line: `find a -exec echo -delete \;`},
		{line: "find a -name x | xargs rm", removes: "/app/a/**/x"},
		{line: "find a -fprint list", writes: "/app/list"},
	})
}

func TestWrapperOptionsThatTakeAValue(t *testing.T) {
	checkLastCommand(t, map[string]string{
		"sudo -h host rm a":              "rm a",
		"sudo --host host --role r rm a": "rm a",
		"sudo -a type -c class rm a":     "rm a",
		"sudo -h":                        "sudo -h",
		"echo rm a | sudo --login":       "rm a",
		"doas -a style rm a":             "rm a",
		"ssh -m hmac-sha1 host rm a":     "rm a",
		"strace -t -s 80 rm a":           "rm a",
		"systemd-run -t -p Nice=5 rm a":  "rm a",
		"xvfb-run -s '-screen 0' rm a":   "rm a",
		"ionice --class 3 rm a":          "rm a",
		"stdbuf --output L rm a":         "rm a",
		"/usr/bin/time --format %e rm a": "rm a",
	})
}
