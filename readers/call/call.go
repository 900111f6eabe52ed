// Package call answers the wasm's one call: a request in JSON goes in, and an answer in JSON comes out.
// It also gathers what the static page shows before the wasm has arrived.
package call

import (
	"encoding/json"
	"errors"
	"fmt"

	"ambit/core/api"
	"ambit/core/setup"
	"ambit/readers/host"
	"ambit/readers/load"
	"ambit/readers/runtimes"
)

// Request is a question about some configs, or about the sample.
type Request struct {
	api.Question
	Configs []Config `json:"configs,omitempty"`
	// Ticked lists the catalog ids of servers to map as if they were configured.
	Ticked []string `json:"ticked,omitempty"`
	// Demo asks about the sample in place of Configs and Ticked.
	Demo bool `json:"demo,omitempty"`
	// For is the person's runtime. Snippets are written for it, and a config
	// that could belong to any runtime is read as belonging to this one.
	For setup.RuntimeID `json:"for,omitempty"`
	// In narrows the answer to one runtime.
	In setup.RuntimeID `json:"in,omitempty"`
	// OS and Home decide the paths in snippets.
	OS   host.OS `json:"os,omitempty"`
	Home string  `json:"home,omitempty"`
	// AsReport reads the configs as AskReport does, so that another answer agrees with that one.
	AsReport bool `json:"as_report,omitempty"`
	// Skip lists the ids of the problems that AskFix is to leave as they are.
	Skip []string `json:"skip,omitempty"`
	// To is the runtime that AskConvert writes the servers for.
	To setup.RuntimeID `json:"to,omitempty"`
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

// Answer answers a Request in JSON with the bytes that --json prints, or with a Failure.
func Answer(loader *load.Loader, request []byte) []byte {
	answer, err := answerRequest(loader, request)
	if err != nil {
		answer = Failure{Error: err.Error()}
	}
	reply, err := api.Encode(answer)
	if err != nil {
		return []byte(`{"error": "the answer could not be encoded"}`)
	}
	return reply
}

func answerRequest(loader *load.Loader, data []byte) (any, error) {
	var request Request
	if err := json.Unmarshal(data, &request); err != nil {
		return nil, fmt.Errorf("the request is not the JSON that was expected: %w", err)
	}
	if err := request.checkRuntimes(); err != nil {
		return nil, err
	}
	isOnlyForGiven := request.Ask == api.AskReport || request.Ask == api.AskFix || request.Ask == api.AskConvert
	switch {
	case request.Demo && isOnlyForGiven:
		return nil, fmt.Errorf("%q is about given configs, and not about the sample", request.Ask)
	case request.Demo:
		return answerForSample(loader, request)
	}
	request.AsReport = request.AsReport || isOnlyForGiven
	given, err := readGiven(loader, request)
	if err != nil {
		return nil, err
	}
	switch request.Ask {
	case api.AskReport:
		return given.report(), nil
	case api.AskFix:
		return given.fix(), nil
	case api.AskConvert:
		return given.convert()
	}
	return given.narrowed().Answer(request.Question)
}

func answerForSample(loader *load.Loader, request Request) (any, error) {
	if err := loader.CheckInSample(request.In); err != nil {
		return nil, err
	}
	sample := loader.Sample(request.For).In(request.In)
	if request.Ask == api.AskPage {
		return sample.Page(loader.SampleHistory(), ""), nil
	}
	return sample.Answer(request.Question)
}

// checkRuntimes returns an error for each runtime in the request that Ambit does not know.
func (r Request) checkRuntimes() error {
	errs := []error{runtimes.Check(r.For), runtimes.Check(r.In), runtimes.Check(r.To)}
	for _, config := range r.Configs {
		errs = append(errs, runtimes.Check(config.Runtime))
	}
	return errors.Join(errs...)
}
