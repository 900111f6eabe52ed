package load_test

import (
	"reflect"
	"testing"

	"ambit/core/authority"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/load"
)

// For speed, the gate assembles only the server that is called. It must learn what the whole map says of that server.
func TestOneServerAloneIsAsOnTheWholeMap(t *testing.T) {
	compared := 0
	for _, home := range allHomes(t) {
		found := load.DiscoverServers(home.Machine)
		whole := setup.Assemble(found, loader.Tree(), loader.Catalog())
		for _, declared := range found.Declarations {
			if declared.Kind != node.Server {
				continue
			}
			call := authority.Call{Server: declared.Name, Tool: "create_issue"}
			servers := setup.ListServers(found, loader.Catalog())
			entry, _ := authority.MatchServer(servers.Entries(), declared.Runtime, call)
			alone := servers.Complete(entry, loader.Tree(), health.Evidence{})
			got := authority.FindServer(alone, declared.Runtime, call)
			want := authority.FindServer(whole, declared.Runtime, call)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: alone it is %+v, and on the map %+v", home.Name, got, want)
			}
			compared++
		}
	}
	if compared == 0 {
		t.Error("no home has a server")
	}
}
