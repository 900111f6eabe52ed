package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ambit/core/api"
	"ambit/core/catalog"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/host"
	"ambit/readers/runtimes"
)

// Request is a question about some configs, or about the sample.
type Request struct {
	api.Question
	Configs []Config `json:"configs,omitempty"`
	// Ticked are servers of the catalog, by its ids, to map as if configured.
	Ticked []string `json:"ticked,omitempty"`
	Demo   bool     `json:"demo,omitempty"`
	// For is the person's runtime. Snippets are written for it, and a config
	// that could be anyone's is read as its.
	For setup.RuntimeID `json:"for,omitempty"`
	// OS and Home decide the paths in snippets.
	OS   host.OS `json:"os,omitempty"`
	Home string  `json:"home,omitempty"`
	// Env, where given, is the whole environment: any other variable is unset.
	Env map[string]string `json:"env,omitempty"`
}

// Config is a file or a paste. It has Text, or Bytes in any encoding.
type Config struct {
	Path    string          `json:"path,omitempty"`
	Text    string          `json:"text,omitempty"`
	Bytes   []byte          `json:"bytes,omitempty"`
	Runtime setup.RuntimeID `json:"runtime,omitempty"`
}

// Failure is the reply to a Request that has no answer.
type Failure struct {
	Error string `json:"error"`
}

// Call answers a Request in JSON with the bytes that --json prints, or with a Failure.
func (l *Loader) Call(request []byte) []byte {
	answer, err := l.answer(request)
	if err != nil {
		answer = Failure{err.Error()}
	}
	reply, err := api.Encode(answer)
	if err != nil {
		return []byte(`{"error": "the answer could not be encoded"}`)
	}
	return reply
}

func (l *Loader) answer(data []byte) (any, error) {
	var request Request
	if err := json.Unmarshal(data, &request); err != nil {
		return nil, fmt.Errorf("the request is not the JSON that was expected: %w", err)
	}
	machine := host.Machine{OS: request.OS, Home: request.Home, Env: request.Env}
	var configs []Given
	err := runtimes.Check(request.For)
	for _, config := range request.Configs {
		err = errors.Join(err, runtimes.Check(config.Runtime))
		configs = append(configs, Given{Path: config.Path, Data: append(config.Bytes, config.Text...), Runtime: config.Runtime, Likely: request.For})
	}
	if err != nil {
		return nil, err
	}
	if request.Demo && request.Ask == api.AskPage {
		return l.SamplePage(request.For), nil
	}
	var m *api.Map
	if request.Demo {
		m = l.Sample(request.For)
	} else {
		// An empty config stands for the runtime that the ticked servers are in.
		if len(request.Ticked) > 0 && request.For != "" {
			configs = append(configs, Given{Path: tickedFile, Runtime: request.For})
		}
		found := Read(machine, configs)
		if err := l.tick(found, request); err != nil {
			return nil, err
		}
		m = l.Map(machine, found, request.For)
	}
	return m.Answer(request.Question)
}

const tickedFile = "(ticked)"

func (l *Loader) tick(found *setup.Findings, request Request) error {
	for _, id := range request.Ticked {
		i := slices.IndexFunc(l.Catalog().Servers, func(s catalog.Server) bool { return s.ID == id })
		if i < 0 {
			return fmt.Errorf("the catalog has no server %q", id)
		}
		found.Declarations = append(found.Declarations, setup.Declaration{
			Kind: node.Server, Name: id, Runtime: cmp.Or(request.For, setup.UnknownRuntime), Scope: setup.User, File: tickedFile, Line: 1,
			Launch: &setup.Launch{Transport: setup.Stdio, Extension: l.Catalog().Servers[i].Identities[0]},
		})
	}
	return nil
}
