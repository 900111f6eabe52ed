// Package export describes a machine's setup as a manifest, and reads one back.
package export

import (
	"fmt"
	"slices"
	"strings"

	"ambit/core/manifest"
	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/engine"
	"ambit/readers/host"
	"ambit/readers/runtimes"
	"ambit/readers/scan"
)

// exporter holds a manifest while Export fills it in.
type exporter struct {
	*scan.Scan
	manifest.Manifest
	setup     *setup.Setup
	all       runtimes.Runtimes
	describer portable.Describer
}

// Export describes the servers that are on, the person's own skills, agents, commands and
// plugins, and the settings that choose models. in, if set, picks one runtime.
func Export(m host.Machine, whole *setup.Setup, in setup.RuntimeID) manifest.Manifest {
	e := &exporter{
		Scan:      scan.New(m),
		Manifest:  manifest.Manifest{Version: manifest.Version, Runtimes: []manifest.Runtime{}, LeftOut: []string{}},
		setup:     whole,
		all:       runtimes.All(&m),
		describer: portable.Describer{Home: m.Home, ProjectRoot: whole.ProjectRoot, Shares: true},
	}
	e.describer.Uses = portable.UsesOfVariables(whole)
	for _, problem := range whole.Problems {
		if problem.Unread && problem.Code != setup.InvalidSetting {
			e.leaveOut("what Ambit could not read at %s:%d", e.describer.WithoutFolders(problem.File), problem.Line)
		}
	}
	for _, runtime := range slices.Concat(whole.Runtimes, []setup.Runtime{{ID: setup.SharedRuntime}}) {
		if in != "" && runtime.ID != in {
			continue
		}
		exported := manifest.Runtime{ID: runtime.ID, Servers: e.serversOf(runtime), Items: e.itemsOf(runtime.ID)}
		e.addModelSettings(&exported)
		if exported.Servers != nil || exported.Items != nil || exported.ModelSettings != nil {
			e.Manifest.Runtimes = append(e.Manifest.Runtimes, exported)
		}
	}
	return e.Manifest
}

func (e *exporter) leaveOut(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.LeftOut, note) {
		e.LeftOut = append(e.LeftOut, note)
	}
}

// providedBy returns the capabilities that an entry provides, but for the one that every server does.
func providedBy(entry *setup.Entry) []node.ID {
	var ids []node.ID
	for _, provision := range entry.Provides {
		if provision.Capability != node.ToolProtocol {
			ids = append(ids, provision.Capability)
		}
	}
	return ids
}

func (e *exporter) serversOf(runtime setup.Runtime) []manifest.Server {
	var servers []manifest.Server
	for _, entry := range e.setup.Entries {
		for _, d := range entry.Declarations {
			isOwn := d.Runtime == runtime.ID && d.Via == "" && d.Scope != setup.System && !d.IsBorrowed
			// Ambit's own server has this machine's path, and "ambit connect" adds it.
			if d.Kind != node.Server || !isOwn || !d.Enabled() || runtimes.IsAmbitProgram(d.Launch.Command.Reveal()) {
				continue
			}
			isNamesake := func(other manifest.Server) bool { return other.Name == d.Name && other.Scope == d.Scope }
			if slices.ContainsFunc(servers, isNamesake) {
				e.leaveOut("a second server called %s in %s", d.Name, runtime.Name)
				continue
			}
			described := e.describer.Describe(d, e.setup.RuntimeOf(d).ServerBehavior)
			server := manifest.Server{Server: described.Server, Scope: d.Scope, Provides: providedBy(entry)}
			if described.Err != nil {
				server.ByHand = described.Err.Error()
			}
			for _, setting := range described.Uncarried {
				e.leaveOut("%s in %s: %s", d.Name, runtime.Name, setting)
			}
			servers = append(servers, server)
		}
	}
	return servers
}

func (e *exporter) addModelSettings(exported *manifest.Runtime) {
	runtime := e.all.Find(exported.ID)
	if runtime == nil || runtime.Writing.ModelSettings.Keys == nil {
		return
	}
	file := ModelSettingsFile(*e.Machine, runtime)
	settings := e.withoutKeys(runtime, "", PickModelSettings(runtime, e.Load(file).Root()))
	if settings.IsEmpty() {
		return
	}
	exported.ModelSettings = []byte(settings.JSON("", ""))
	for _, entry := range e.setup.Entries {
		isSetHere := func(d *setup.Declaration) bool {
			return d.Runtime == runtime.ID && d.File == file && !d.Model.Implied
		}
		if entry.ID.Kind() == node.Model && slices.ContainsFunc(entry.Declarations, isSetHere) {
			exported.ModelsProvide = append(exported.ModelsProvide, providedBy(entry)...)
		}
	}
	slices.Sort(exported.ModelsProvide)
	exported.ModelsProvide = slices.Compact(exported.ModelsProvide)
}

// ModelSettingsFile returns the file that has a runtime's model settings.
func ModelSettingsFile(m host.Machine, runtime *runtimes.Runtime) string {
	if file := runtime.Writing.ModelSettings.File; file != "" {
		return m.Absolute(file)
	}
	place, _ := configedit.New(m, runtime.ID).PlaceFor(setup.User) // every runtime has that scope
	return place.File
}

// PickModelSettings returns the part of a config that chooses a runtime's models.
func PickModelSettings(runtime *runtimes.Runtime, root *doc.Node) *doc.Node {
	var picked *doc.Node
	for _, key := range runtime.Writing.ModelSettings.Keys {
		path := strings.Split(key, ".")
		if value := root.Get(path...); value != nil {
			picked = picked.With(path, value)
		}
	}
	return picked
}

// withoutKeys returns a setting without the values that hold a key or the home folder. For such a value it returns nil.
func (e *exporter) withoutKeys(runtime *runtimes.Runtime, name string, value *doc.Node) *doc.Node {
	switch value.Kind() {
	case doc.Object:
		members := []doc.Member{}
		for _, member := range value.Members() {
			if kept := e.withoutKeys(runtime, member.Key, member.Value); kept != nil {
				members = append(members, doc.Member{Key: member.Key, Value: kept})
			}
		}
		return doc.NodeOf(members)
	case doc.List:
		var items []*doc.Node
		for _, item := range value.Items() {
			if kept := e.withoutKeys(runtime, name, item); kept != nil {
				items = append(items, kept)
			}
		}
		return doc.NodeOf(items)
	case doc.Null:
		return nil
	}
	holdsKey := value.Kind() == doc.String && !isShareable(name, value.Text())
	holdsPath := e.describer.WithoutFolders(value.Text()) != value.Text()
	if holdsKey || holdsPath {
		e.leaveOut("%q in the model settings of %s, which holds a key or a path", name, runtime.Name)
		return nil
	}
	return value
}

// isShareable reports whether a setting's text is surely no key. A model's name may look like one.
func isShareable(name, text string) bool {
	isReference := strings.HasSuffix(text, "}") && (strings.HasPrefix(text, "${") || strings.HasPrefix(text, "{env:"))
	namesVariable := strings.Contains(strings.ToLower(name), "env") && engine.IsVariableName(text)
	if isReference && !strings.Contains(text, ":-") || namesVariable {
		return secret.MaskKeys(text) == text
	}
	namesModel := strings.HasSuffix(strings.ToLower(name), "model") || words.InList("models name id", name)
	if namesModel && !secret.IsSecretName(name) {
		return secret.Mask(text) == text
	}
	return secret.MaskSetting(name, text) == text
}
