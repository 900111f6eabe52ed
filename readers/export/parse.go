package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"ambit/core/manifest"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/runtimes"
)

// Parse reads a manifest. name is what to call the file in an error.
func Parse(name string, data []byte) (manifest.Manifest, error) {
	var parsed manifest.Manifest
	document, syntaxErr := doc.Parse(data, doc.JSON)
	if syntaxErr != nil {
		return parsed, doc.ErrorInFile(name, syntaxErr)
	}
	root := document.Root
	version := root.Get("ambit_setup")
	number, _ := strconv.ParseFloat(version.Text(), 64) // any other value counts as 0
	switch {
	case version == nil:
		const message = `%s:1: this is not a setup that "ambit export" wrote, since it has no "ambit_setup"`
		return parsed, fmt.Errorf(message, name)
	case number > manifest.Version:
		return parsed, fmt.Errorf("%s:%d: a newer Ambit wrote this file; upgrade Ambit", name, version.Line())
	case number != manifest.Version:
		return parsed, fmt.Errorf(`%s:%d: "ambit_setup" should be %d`, name, version.Line(), manifest.Version)
	case root.Get("runtimes").Kind() != doc.List:
		line := cmp.Or(root.Get("runtimes"), version).Line()
		return parsed, fmt.Errorf(`%s:%d: "runtimes" should be a list`, name, line)
	}
	parsed.Version = manifest.Version
	for _, written := range root.Get("runtimes").Items() {
		runtime, mistake := parseRuntime(written)
		hasSameID := func(other manifest.Runtime) bool { return other.ID == runtime.ID }
		if mistake == nil && slices.ContainsFunc(parsed.Runtimes, hasSameID) {
			cause := fmt.Sprintf("%s is listed twice; join the two", runtime.ID)
			mistake = &doc.Error{Line: written.Line(), Cause: cause}
		}
		if mistake != nil {
			return parsed, doc.ErrorInFile(name, mistake)
		}
		parsed.Runtimes = append(parsed.Runtimes, runtime)
	}
	return parsed, nil
}

// decode fills in a struct, and words a value of the wrong type without quoting it.
func decode(value *doc.Node, into any) error {
	err := json.Unmarshal([]byte(value.JSON("", "")), into)
	if wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); isWrongType {
		field := wrongType.Field[strings.LastIndexByte(wrongType.Field, '.')+1:]
		return fmt.Errorf("%q has a value of the wrong type", cmp.Or(field, "this"))
	}
	return err
}

func decodeAndCheck[T any](value *doc.Node, check func(T) error) error {
	var decoded T
	if err := decode(value, &decoded); err != nil {
		return err
	}
	return check(decoded)
}

func parseRuntime(written *doc.Node) (manifest.Runtime, *doc.Error) {
	var runtime manifest.Runtime
	for _, item := range written.Get("servers").Items() {
		if err := decodeAndCheck(item, checkServer); err != nil {
			return runtime, &doc.Error{Line: item.Line(), Cause: err.Error()}
		}
	}
	for _, value := range written.Get("items").Items() {
		if err := decodeAndCheck(value, checkItem); err != nil {
			return runtime, &doc.Error{Line: value.Line(), Cause: err.Error()}
		}
	}
	err := decode(written, &runtime)
	switch {
	case err != nil:
	case runtime.ID == "":
		err = errors.New(`this runtime has no "id"`)
	case runtime.ID != setup.SharedRuntime:
		err = runtimes.Check(runtime.ID)
	case runtime.Servers != nil || runtime.ModelSettings != nil:
		err = errors.New(`"shared" can have only skills`)
	}
	if err != nil {
		return runtime, &doc.Error{Line: written.Line(), Cause: err.Error()}
	}
	return runtime, nil
}

func checkServer(server manifest.Server) error {
	hasCommand := server.Transport == setup.Stdio && server.Command != "" && server.URL == ""
	isRemote := server.Transport == setup.HTTP || server.Transport == setup.SSE
	hasURL := isRemote && server.URL != "" && server.Command == ""
	switch {
	case server.Name == "":
		return errors.New(`this server has no "name"`)
	case !hasCommand && !hasURL && server.ByHand == "":
		return errors.New(`a server needs the "transport" stdio with a "command", or http or sse with a "url"`)
	case !slices.Contains([]setup.Scope{setup.User, setup.Project, setup.Local}, server.Scope):
		return errors.New(`a server's "scope" is user, project or local`)
	}
	return nil
}

// checkItem keeps a file from being written outside its folder, or as a script.
func checkItem(item manifest.Item) error {
	if item.Name == "" || !manifest.IsItemKind(item.Kind) {
		return errors.New(`an item needs a "name", and the "kind" skill, agent, command or plugin`)
	}
	for file := range item.Files {
		isPlain := fs.ValidPath(file) && !strings.ContainsAny(file, `\:`) && !strings.Contains("/"+file, "/.")
		if !isPlain || engine.IsScript(file) {
			return fmt.Errorf("%q is not a path that an item may have", file)
		}
	}
	return nil
}
