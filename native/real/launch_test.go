//go:build real

package real_test

import (
	"slices"
	"strings"
	"testing"
)

// Ambit must pass a server the same ones of the person's variables that its client passes it.
func TestServersInheritAsInTheClients(t *testing.T) {
	eachClient(t, []string{"-env", "-log", "seen"}, func(j *jail, c client) {
		j.env = append(j.env, "MY_SETTING=1", "MY_TOKEN=2", "LANG=C")
		j.turn(c)
		fromClient := j.takeInheritedVariables()
		j.run("ambit verify --exit-code my-demo")
		fromAmbit := j.takeInheritedVariables()
		if !slices.Equal(fromAmbit, fromClient) {
			j.Errorf("the client passes %q, and Ambit %q", fromClient, fromAmbit)
		}
	})
}

// takeInheritedVariables returns which of the test's variables the server has logged, and empties its log.
func (j *jail) takeInheritedVariables() []string {
	environment := "\n" + j.read("app/seen")
	j.write("app/seen", "")
	var inherited []string
	for _, name := range []string{"MY_SETTING", "MY_TOKEN", "LANG", "HOME"} {
		if strings.Contains(environment, "\n"+name+"=") {
			inherited = append(inherited, name)
		}
	}
	return inherited
}
