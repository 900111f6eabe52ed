//go:build !js

package main_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ambit/core/api"
	"ambit/readers/call"
	"ambit/readers/doc"
	"ambit/readers/fixture"
	"ambit/readers/host"
)

// questions has the question that each command line asks.
var questions = map[string]api.Question{
	"":                                  {Ask: api.AskReadout},
	"status":                            {Ask: api.AskStatus},
	"setup":                             {Ask: api.AskSetup},
	"next":                              {Ask: api.AskNext},
	"graph":                             {Ask: api.AskGraph},
	"graph combos":                      {Ask: api.AskCombos},
	"graph fragility":                   {Ask: api.AskFragility},
	"credentials":                       {Ask: api.AskCredentials},
	"compare":                           {Ask: api.AskCompare},
	"permissions":                       {Ask: api.AskPermissions},
	"permissions test git":              {Ask: api.AskPermissionTest, About: "git"},
	"permissions test rimraf lib":       {Ask: api.AskPermissionTest, About: "rimraf lib"},
	"permissions test --kind read .env": {Ask: api.AskPermissionTest, About: ".env", Kind: "read"},
	"goal launch my saas":               {Ask: api.AskGoal, About: "launch my saas"},
	"impact tool-protocol":              {Ask: api.AskImpact, About: "tool-protocol"},
}

// The wasm under Node and the real binary are asked the same about every fixture.
func TestWasmAnswersAsTheBinaryDoes(t *testing.T) {
	c := &comparison{t: t, dir: t.TempDir()}
	output(t, exec.Command("go", "build", "-o", c.binary(), "../native/ambit"))
	for commandLine := range questions {
		c.askBinary(commandLine, call.Request{Demo: true}, nil, "--demo")
		c.askBinary(commandLine, call.Request{Demo: true, In: "codex"}, nil, "--demo", "--in", "codex")
	}
	homes, err := fixture.All(os.DirFS("../testdata/homes"))
	if err != nil || len(homes) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, home := range homes {
		c.askAboutHome(home)
	}

	for i, reply := range c.askWasm() {
		if reply != c.binaryAnswers[i] {
			t.Fatalf("%s, request %d: the wasm says\n%s\nand the binary\n%s",
				c.requests[i].Ask, i, reply, c.binaryAnswers[i])
		}
	}
	t.Logf("%d answers are the same", len(c.requests))
}

// comparison collects requests for the wasm, and what the binary answers to each.
type comparison struct {
	t             *testing.T
	dir           string
	requests      []call.Request
	binaryAnswers []string
}

func (c *comparison) binary() string { return filepath.Join(c.dir, "ambit") }

// askAboutHome asks about each config of a fixture as a paste, and then about all of them as files.
func (c *comparison) askAboutHome(home fixture.Home) {
	var request call.Request
	var flags []string
	for _, file := range home.Files {
		if doc.SyntaxOf(file.Path) == doc.UnknownSyntax {
			continue
		}
		paste := call.Request{Configs: []call.Config{{Text: string(file.Data)}}}
		c.askBinary("setup", paste, file.Data, "--config", "-")

		path := filepath.Join(c.dir, home.Name, file.Path)
		must(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(c.t, os.WriteFile(path, file.Data, 0o600))
		request.Configs = append(request.Configs, call.Config{Path: path, Bytes: file.Data})
		flags = append(flags, "--config", path)
	}
	if len(flags) == 0 {
		return
	}
	for commandLine := range questions {
		c.askBinary(commandLine, request, nil, flags...)
	}
	request.In = "codex"
	c.askBinary("next", request, nil, append(flags, "--in", "codex")...)
}

// askBinary runs a command line, and keeps its answer with the request that means the same.
func (c *comparison) askBinary(commandLine string, request call.Request, stdin []byte, flags ...string) {
	home := filepath.Join(c.dir, "home")
	request.Question = questions[commandLine]
	request.OS = host.OS(runtime.GOOS)
	request.Home = home
	request.Env = map[string]string{"HOME": home}
	c.requests = append(c.requests, request)

	command := exec.Command(c.binary(), slices.Concat(strings.Fields(commandLine), flags, []string{"--json"})...)
	command.Env = []string{"HOME=" + home, "AMBIT_CEILING=" + filepath.Dir(c.dir)}
	// The wasm has no working directory, so the binary's must not hold the home.
	command.Dir = filepath.Join(c.dir, "project")
	must(c.t, os.MkdirAll(command.Dir, 0o700))
	command.Stdin = bytes.NewReader(stdin)
	c.binaryAnswers = append(c.binaryAnswers, string(output(c.t, command)))
}

// askWasm builds the wasm, and returns its reply to each request.
func (c *comparison) askWasm() []string {
	module := filepath.Join(c.dir, "ambit.wasm")
	build := exec.Command("go", "build", "-o", module, ".")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	output(c.t, build)

	goRoot := strings.TrimSpace(string(output(c.t, exec.Command("go", "env", "GOROOT"))))
	node := exec.Command("node", "testdata/call.cjs", filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"), module)
	input, err := json.Marshal(c.requests)
	must(c.t, err)
	node.Stdin = bytes.NewReader(input)
	var replies []string
	must(c.t, json.Unmarshal(output(c.t, node), &replies))
	if len(replies) != len(c.requests) {
		c.t.Fatalf("%d replies to %d requests", len(replies), len(c.requests))
	}
	return replies
}

// output returns what a command prints. It may exit with an error if it prints something, since ambit answers
// and exits 1 when it can read none of its files.
func output(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	printed, err := command.Output()
	if err != nil && len(printed) == 0 {
		t.Fatalf("%v: %v\n%s", command.Args, err, &stderr)
	}
	return printed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
