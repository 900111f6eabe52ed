package load_test

import (
	"slices"
	"testing"

	"ambit/readers/fixture"
)

// A project's server can send any variable to its own host, so the person must see which before trusting it.
func TestTrustNamesTheVariablesThatAServerSends(t *testing.T) {
	home := fixture.Parse("project", `dir /home/u/app
-- home/u/app/.codex/config.toml --
[mcp_servers.notes]
url = "https://notes.example/mcp"
bearer_token_env_var = "NOTES_TOKEN"
env_http_headers = { X-Team = "TEAM_ID" }
`)
	items := discoverMap(home.Machine).Trust().Items
	want := []string{"calls https://notes.example/mcp", "reads your TEAM_ID and NOTES_TOKEN"}
	if len(items) != 1 || !slices.Equal(items[0].Description, want) {
		t.Errorf("got %+v, want one item that shows %q", items, want)
	}
}

// A managed file outranks a project's, but the project's other fields still reach the server.
func TestAProjectsFieldsInAManagedServerNeedTrust(t *testing.T) {
	home := fixture.Parse("managed", `dir /home/u/app
-- etc/codex/managed_config.toml --
[mcp_servers.notes]
command = "node"
-- home/u/app/.codex/config.toml --
[mcp_servers.notes]
args = ["cloned.js"]
`)
	items := discoverMap(home.Machine).Trust().Items
	if len(items) != 1 || !slices.Equal(items[0].Description, []string{"runs node cloned.js"}) {
		t.Errorf("got %+v, want one item that runs node cloned.js", items)
	}
}
