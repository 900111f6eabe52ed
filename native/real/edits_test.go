//go:build real

package real_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/host"
	"ambit/readers/load"
)

// startsFile is the file under the home in which a server notes each of its starts.
const startsFile = "starts"

func TestTheClientsStartAnAddedServerUntilItIsSwitchedOff(t *testing.T) {
	eachClient(t, nil, func(j *jail, c client) {
		j.replaceNpx()
		j.run("ambit propose browser-automation; ambit approve p1 --by test; ambit apply p1 --to " + c.runtime)
		if !j.turnStartsServer(c) {
			j.Fatal("the added server was not started")
		}
		j.switchOff(c, "playwright")
		if j.turnStartsServer(c) {
			j.Error("the server was started after it was switched off")
		}
	})
}

// replaceNpx makes npx start the fake server, in place of the package that it would download.
func (j *jail) replaceNpx() {
	starts := filepath.Join(j.home, startsFile)
	j.write("bin/npx", fmt.Sprintf("#!/bin/sh\nexec fake server -tools browser_navigate -pids %q\n", starts))
	j.run("chmod +x ../bin/npx")
	for i, variable := range j.env {
		if searchPath, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			j.env[i] = "PATH=" + j.home + "/bin:" + searchPath
		}
	}
}

func (j *jail) turnStartsServer(c client) bool {
	j.write(startsFile, "")
	j.turn(c, c.shellCall("echo hi"))
	return j.read(startsFile) != ""
}

// switchOff makes the edit of the page's switch, for which there is no command.
func (j *jail) switchOff(c client, server string) {
	m := host.Machine{
		FS:   os.DirFS("/"),
		OS:   host.Linux,
		Home: j.home,
		Dir:  j.project,
		Env:  map[string]string{host.CeilingVariable: filepath.Dir(j.home)},
	}
	runtime := setup.RuntimeID(c.runtime)
	editor := configedit.New(m, runtime)
	for _, declaration := range load.Discover(m).Declarations {
		if declaration.Kind != node.Server || declaration.Runtime != runtime || declaration.Name != server {
			continue
		}
		if err := editor.Switch(&declaration, false); err != nil {
			j.Fatal(err)
		}
	}
	for _, change := range editor.Changes() {
		j.write(strings.TrimPrefix(change.File, j.home), string(change.After))
	}
}
