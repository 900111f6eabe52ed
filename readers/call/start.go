package call

import (
	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Start is what the static page shows before its wasm has arrived.
type Start struct {
	Sample   api.Page        `json:"sample"`
	Runtimes []RuntimeFiles  `json:"runtimes"`
	Catalog  []CatalogServer `json:"catalog"`
}

// RuntimeFiles is where a runtime keeps a user's files on each system.
type RuntimeFiles struct {
	ID   setup.RuntimeID `json:"id"`
	Name string          `json:"name"`
	// Servers and Rules are by system. Rules is empty if the permission rules are in the file of the servers.
	Servers map[host.OS]string `json:"servers"`
	Rules   map[host.OS]string `json:"rules"`
}

// CatalogServer is a server of the catalog that a person can tick on the page, in place of giving a config.
type CatalogServer struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Gives string `json:"gives"`
}

// NewStart gathers what the static page starts with.
func NewStart(loader *load.Loader) Start {
	start := Start{Sample: loader.Sample("").Page(loader.SampleHistory(), ""), Runtimes: filesOnEachOS()}
	for _, server := range loader.Catalog().Servers {
		start.Catalog = append(start.Catalog, CatalogServer{ID: server.ID, Name: server.Name, Gives: server.Purpose})
	}
	return start
}

func filesOnEachOS() []RuntimeFiles {
	var all []RuntimeFiles
	for _, runtime := range runtimes.All(&host.Machine{}) {
		files := RuntimeFiles{
			ID:      runtime.ID,
			Name:    runtime.Name,
			Servers: map[host.OS]string{},
			Rules:   map[host.OS]string{},
		}
		for _, system := range []host.OS{host.Linux, host.MacOS, host.Windows} {
			machine := &host.Machine{OS: system}
			table := runtimes.All(machine).Find(runtime.ID)
			files.Servers[system] = machine.AsTyped(table.MainFile().Pattern)
			files.Rules[system] = machine.AsTyped(table.RulesFile())
		}
		all = append(all, files)
	}
	return all
}
