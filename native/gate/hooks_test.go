package gate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ambit/native/discover"
	"ambit/native/spool"
	"ambit/readers/builtin"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// For every runtime with hooks, the floor guards the file that holds them, and the refusal is filed under that runtime.
func TestEveryRuntimesHookFileIsGuarded(t *testing.T) {
	for _, dialect := range runtimes.All(&host.Machine{}).Dialects() {
		t.Run(string(dialect.Runtime), func(t *testing.T) {
			m := discover.Machine()
			m.Home = t.TempDir()
			m.Dir = m.Home
			m.Env = map[string]string{host.CeilingVariable: filepath.Dir(m.Home)}
			hookFile := m.Absolute(runtimes.All(&m).Find(dialect.Runtime).Hooks.File)
			payload := fmt.Sprintf(`{"tool_name": %q, "tool_input": {%q: %q}}`,
				dialect.Tools[builtin.Shell][0], dialect.Arguments[builtin.Command][0], "echo {} > "+hookFile)
			var answer bytes.Buffer
			warn := func(line string) { t.Error(line) }
			Hooks{
				Loader:  load.New(),
				Machine: m,
				Runtime: dialect.Runtime,
				In:      strings.NewReader(payload),
				Out:     &answer,
				Warn:    warn,
			}.Gate()
			if !strings.Contains(answer.String(), `"deny"`) {
				t.Fatalf("the gate answers %q", answer.String())
			}
			spooled, err := os.ReadFile(spool.Files(m)[0])
			if err != nil || !bytes.Contains(spooled, fmt.Appendf(nil, `"runtime":%q`, dialect.Runtime)) {
				t.Errorf("the spool holds %s, %v", spooled, err)
			}
		})
	}
}
