package load

import (
	"strings"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/host"
)

// Start is what the static page shows before its wasm has arrived.
type Start struct {
	Sample   api.Page       `json:"sample"`
	Runtimes []RuntimeFiles `json:"runtimes"`
	Catalog  []Tickable     `json:"catalog"`
}

// RuntimeFiles is where a runtime keeps a user's servers on each system.
type RuntimeFiles struct {
	ID      setup.RuntimeID `json:"id"`
	Name    string          `json:"name"`
	Linux   string          `json:"linux"`
	MacOS   string          `json:"darwin"`
	Windows string          `json:"windows"`
}

// Tickable is a server of the catalog.
type Tickable struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Gives string `json:"gives"`
}

// Start gathers what the static page starts with.
func (l *Loader) Start() Start {
	start := Start{Sample: l.SamplePage("")}
	on := func(os host.OS) []api.Runtime { return MainFiles(host.Machine{OS: os}) }
	macOS, windows := on(host.MacOS), on(host.Windows)
	asTyped := strings.NewReplacer("~/AppData/Roaming", "%APPDATA%", "~", "%USERPROFILE%", "/", `\`)
	for i, r := range on(host.Linux) {
		start.Runtimes = append(start.Runtimes, RuntimeFiles{r.ID, r.Name, r.Files[0], macOS[i].Files[0], asTyped.Replace(windows[i].Files[0])})
	}
	for _, server := range l.Catalog().Servers {
		start.Catalog = append(start.Catalog, Tickable{server.ID, server.Name, server.Purpose})
	}
	return start
}
