package history

import (
	"testing"
	"time"

	"ambit/core/node"
)

func TestANewerTreeIsNeitherGainNorLoss(t *testing.T) {
	old := Entry{ID: "mcp:a", Identity: "npm:a"}
	added := Entry{ID: "mcp:b", Identity: "npm:b"}
	before := Frontier{
		CuratedDigest: "1",
		Entries:       []Entry{old},
		Reached:       []ReachedCapability{{ID: "combo:dropped", Providers: []node.ID{old.ID}}},
	}
	after := Frontier{
		CuratedDigest: "2",
		Entries:       []Entry{old, added},
		Reached: []ReachedCapability{
			{ID: "combo:relabelled", Providers: []node.ID{old.ID}},
			{ID: "combo:on-relabelled", Requires: []node.ID{"combo:relabelled"}},
			{ID: "combo:new", Providers: []node.ID{added.ID}},
			{ID: "combo:on-new", Requires: []node.ID{"combo:new"}},
		},
	}
	change := Compare(Snapshot{Frontier: before}, Snapshot{Frontier: after})
	if len(change.Revised) != 3 || len(change.Lost) != 0 || len(change.Acquired) != 1 {
		t.Errorf("got %+v, want three revised, none lost and one acquired", change)
	}
	if len(change.Emerged) != 1 || change.Emerged[0].ID != "combo:on-new" {
		t.Errorf("%+v emerged, want only combo:on-new", change.Emerged)
	}
}

func TestARenamedServerIsNoChange(t *testing.T) {
	before := Frontier{Entries: []Entry{{ID: "mcp:browser", Identity: "npm:a"}}}
	after := Frontier{Entries: []Entry{{ID: "mcp:playwright", Identity: "npm:a"}}}
	if change := Compare(Snapshot{Frontier: before}, Snapshot{Frontier: after}); !change.IsEmpty() {
		t.Errorf("got %+v", change)
	}
}

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func TestWindowIncludesTheWholeLastDay(t *testing.T) {
	from, to, err := ParseTimeRange("7d", "2026-03-09", noon)
	if err != nil || !from.Equal(noon.AddDate(0, 0, -7)) || !to.Equal(noon.Add(-12*time.Hour)) {
		t.Errorf("got %v to %v, %v", from, to, err)
	}
}

func TestWindowRefusesBadTimes(t *testing.T) {
	tests := []struct{ since, until string }{
		{since: "yesterday"},
		{since: "-1d"},
		{since: "2026-13-01"},
		{since: "1d", until: "7d"},
	}
	for _, test := range tests {
		if _, _, err := ParseTimeRange(test.since, test.until, noon); err == nil {
			t.Errorf("%+v was accepted", test)
		}
	}
}
