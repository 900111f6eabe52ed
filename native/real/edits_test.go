//go:build real

package real_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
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
		j.run("ambit disable playwright --in " + c.runtime)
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

// plough is a server that notes its argument and its key, and has two tools.
const plough = `#!/bin/sh
echo "$1 | $FARM_TOKEN" >> "$(dirname "$0")/starts"
exec fake server -tools plough_field,plough_garden
`

func TestTheClientsUseAddedServersWithoutTheirDisabledTools(t *testing.T) {
	const (
		key         = "PLANTED0123456789abc"
		withAlmanac = "fake listen 127.0.0.1:7001 server -tools almanac_read,almanac_burn -token " + key + " -- "
		header      = "--header 'Authorization: Bearer ${FARM_TOKEN}'"
	)
	eachClient(t, nil, func(j *jail, c client) {
		j.env = append(j.env, "FARM_TOKEN="+key)
		j.write("plough", plough)
		j.run("chmod +x ../plough")
		c.turnCommand = withAlmanac + c.turnCommand
		// A client may rewrite its config when it first starts.
		j.turn(c)
		before := j.read(c.configFile)

		flags := " --yes --to " + c.runtime
		j.run("ambit add plough --env FARM_TOKEN" + flags + ` -- "$HOME/plough" 'deep "and" wide'`)
		j.run(withAlmanac + "ambit add almanac http://127.0.0.1:7001/mcp " + header + flags)
		added := j.read(c.configFile)
		j.takeStarts()
		j.expectOffered(c, "plough_field", "plough_garden", "almanac_read", "almanac_burn")
		if starts := j.takeStarts(); !slices.Equal(starts, []string{`deep "and" wide | ` + key}) {
			j.Errorf("the server was started as %q", starts)
		}
		isRewrittenByClient := j.read(c.configFile) != added

		j.run("ambit disable plough/plough_garden; ambit disable almanac/almanac_burn")
		j.expectOffered(c, "plough_field", "almanac_read")
		j.run("ambit enable plough/plough_garden")
		j.expectOffered(c, "plough_field", "plough_garden", "almanac_read")

		j.run("ambit remove plough; ambit remove almanac")
		after := j.read(c.configFile)
		// Cline lays its file out anew when it connects to a URL, and Claude Code counts its starts there.
		isRestored := isRewrittenByClient && reflect.DeepEqual(j.serversIn(after), j.serversIn(before))
		if after != before && !isRestored {
			j.Errorf("the config was\n%s\nand is\n%s", before, after)
		}
		j.expectOffered(c)
	})
}

// expectOffered runs a turn, and checks which tools of "plough" and "almanac" the model is told of.
func (j *jail) expectOffered(c client, want ...string) {
	j.Helper()
	j.write("requests", "")
	requests := j.turnNamingEveryTool(c)
	for _, tool := range []string{"plough_field", "plough_garden", "almanac_read", "almanac_burn"} {
		if isOffered := strings.Contains(requests, tool); isOffered != slices.Contains(want, tool) {
			j.Errorf("with only %q on, %s is offered: %t", want, tool, isOffered)
		}
	}
}

func (j *jail) serversIn(config string) any { return j.decodeObject(config)["mcpServers"] }
