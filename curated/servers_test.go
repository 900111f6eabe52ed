package curated

import (
	"reflect"
	"testing"

	"ambit/core/catalog"
)

func TestASkimReadsTheServersAsEncodingJSONDoes(t *testing.T) {
	for _, text := range []string{serversJSON, `[{"name": "a \"b\" \u00e9", "provides": []}]`} {
		got := skimServers(text)
		want := decode[[]catalog.Server]([]byte(text))
		if len(got) != len(want) {
			t.Fatalf("got %d servers, want %d", len(got), len(want))
		}
		for i := range want {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Errorf("got %+v, want %+v", got[i], want[i])
			}
		}
	}
}
