package call

import (
	"cmp"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/host"
	"ambit/readers/load"
)

// givenSetup is the setup that a request's configs and ticked servers make.
type givenSetup struct {
	request Request
	// files has the request's configs, and found says under the same index what each was read as.
	files []load.Given
	found *setup.Findings
	whole *api.Map
}

// readGiven maps a request's configs and ticked servers.
func readGiven(loader *load.Loader, request Request) (*givenSetup, error) {
	ticked, err := tickedServers(loader.Catalog(), request)
	if err != nil {
		return nil, err
	}
	files := request.givenFiles()
	toRead := files
	// An empty config puts the runtime of the ticked servers on the map.
	if len(ticked) > 0 && request.For != "" {
		toRead = append(slices.Clip(files), load.Given{Path: setup.TickedFile, Runtime: request.For})
	}
	machine := host.Machine{OS: request.OS, Home: request.Home, Env: request.Env}
	var found *setup.Findings
	if request.AsReport {
		found = load.ReadForReport(machine, toRead)
	} else {
		found = load.WithStockRuntime(machine, load.Read(machine, toRead), request.In)
	}
	found.Declarations = append(found.Declarations, ticked...)
	whole := loader.Map(machine, found, request.For)
	return &givenSetup{request: request, files: files, found: found, whole: whole}, nil
}

// narrowed returns the map of the runtime that the request asks about, or the whole map if no file is that runtime's.
func (g *givenSetup) narrowed() *api.Map {
	if !g.found.HasRuntime(g.request.In) {
		return g.whole
	}
	return g.whole.In(g.request.In)
}

func (r Request) givenFiles() []load.Given {
	likely := r.For
	// The report's switch narrows the map, and must not change whose the files are.
	if !r.AsReport {
		likely = cmp.Or(r.For, r.In)
	}
	var files []load.Given
	for _, config := range r.Configs {
		files = append(files, load.Given{
			Path:    config.Path,
			Data:    append(config.Bytes, config.Text...),
			Runtime: config.Runtime,
			Likely:  likely,
		})
	}
	return files
}

// tickedServers returns a declaration for each of the request's ticked servers.
func tickedServers(known *catalog.Catalog, request Request) ([]setup.Declaration, error) {
	var declarations []setup.Declaration
	for _, id := range request.Ticked {
		server := known.ServerByID(id)
		if server == nil {
			return nil, fmt.Errorf("the catalog has no server %q", id)
		}
		declarations = append(declarations, setup.Declaration{
			Kind:    node.Server,
			Name:    id,
			Runtime: cmp.Or(request.For, setup.UnknownRuntime),
			Scope:   setup.User,
			File:    setup.TickedFile,
			Line:    1,
			Launch:  &setup.Launch{Transport: setup.Stdio, Extension: server.Identities[0]},
		})
	}
	return declarations, nil
}
