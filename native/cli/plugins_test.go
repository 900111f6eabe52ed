package cli_test

import (
	"os"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"ambit/readers/host"
	"ambit/readers/runtimes"
)

func TestThePluginsHookWhatConnectHooks(t *testing.T) {
	hooks := runtimes.All(&host.Machine{}).Find("claude-code").Hooks
	eventsByPlugin := map[string][]runtimes.HookEvent{
		"ambit":      slices.Concat(hooks.Ledger, hooks.Start),
		"ambit-gate": slices.Concat(hooks.Gate, hooks.Taint),
	}
	for plugin, events := range eventsByPlugin {
		data, err := os.ReadFile("../plugins/" + plugin + "/hooks/hooks.json")
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range events {
			entry := gjson.GetBytes(data, "hooks."+event.Name+".0")
			if !entry.Exists() || entry.Get("matcher").String() != event.Matcher {
				t.Errorf("the plugin %s has no hook on %s for %q", plugin, event.Name, event.Matcher)
			}
		}
	}
}
