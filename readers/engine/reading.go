package engine

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// Reading is one runtime's files, on their way to declarations. Its Table is a
// copy, which the runtime's own code may adjust to what the files say.
type Reading struct {
	*Engine
	Table
	Strictness Strictness
	// Sources are the files that are there, highest precedence first.
	Sources []*Source
	// Listed are the servers found so far, highest precedence first.
	Listed []*Server
	// DefaultProvider serves the models that name none.
	DefaultProvider string
	// ResolveModel, if set, takes a model's name as a config writes it, and returns the
	// name that its provider knows. It also fills in where the model is served.
	ResolveModel func(written string, model *setup.Model) string
	// SkillsOff says, by a skill's name, why it is off.
	SkillsOff map[string]string
	// PluginDirs are the folders of the plugins that are on, where a plugin can bring hooks.
	PluginDirs []string
	// OnSkill, if set, is called for each skill that is read.
	OnSkill func(name string, src Source)

	// offRules each say why a server is off, or return "".
	offRules []func(*Server) string
	offLists []offList
	// readOnlyFiles holds, by path, what isReadOnly has found.
	readOnlyFiles map[string]bool
	// runtimeEnvNames are the variables that the runtime sets or loads itself, and
	// runtimeEnv those of them whose values are known.
	runtimeEnvNames map[string]bool
	runtimeEnv      map[string]runtimeVariable
	models          modelList
	builtIns        []BuiltIn
	// seenFiles are the skills, agents and commands read so far, by path.
	seenFiles map[string]bool
	// otherSources are the files that OpenFiles has opened.
	otherSources *[]*Source
	// promptSwitches is the table's, once they are needed.
	promptSwitches []PromptSwitch
	// agentSettings, if it is not nil, collects the settings of each agent.
	agentSettings map[promptKey]*doc.Node
}

// Source is a file as one runtime reads it.
type Source struct {
	File
	Path string
	// Root is nil where the file is broken, or the runtime ignores it.
	Root *doc.Node
	// Given marks a file that the person named or pasted, which may be a fragment.
	Given  bool
	Pasted bool
	// Via is the plugin or agent that the file belongs to.
	Via node.ID
	// Off says why nothing in the file is loaded.
	Off string
	// PluginDir is the folder of the plugin or extension that the file belongs to.
	PluginDir string

	parsed *scan.File
}

func (e *Engine) newReading(table *Table) *Reading {
	reading := &Reading{
		Engine:          e,
		Table:           *table,
		SkillsOff:       map[string]string{},
		runtimeEnvNames: map[string]bool{},
		runtimeEnv:      map[string]runtimeVariable{},
		models:          modelList{providers: map[string]setup.Model{}, jobs: map[string]bool{}},
		readOnlyFiles:   map[string]bool{},
		seenFiles:       map[string]bool{},
		otherSources:    new([]*Source),
	}
	reading.Files = table.ConfigFiles()
	reading.FindFiles = nil
	return reading
}

func (r *Reading) openFiles() {
	userPaths := r.userPaths()
	for _, file := range r.Files {
		if file.Text != nil {
			r.addSource(file, scan.Place{Path: file.Pattern, Scope: setup.User}, r.Parse(file.Pattern, file.Text))
			continue
		}
		places := r.Expand(file.Pattern)
		if file.LastWins {
			slices.Reverse(places)
		}
		for _, place := range places {
			// In the home folder, a project's file is the user's own, and is read as that.
			if place.Scope == setup.Project && slices.Contains(userPaths, place.Path) {
				continue
			}
			r.addSource(file, place, r.Load(place.Path))
		}
	}
}

// userPaths returns the paths of the files that are not a project's.
func (r *Reading) userPaths() []string {
	var paths []string
	for _, file := range r.Files {
		if scan.IsInProject(file.Pattern) || scan.IsAboveProject(file.Pattern) {
			continue
		}
		for _, place := range r.Expand(file.Pattern) {
			paths = append(paths, place.Path)
		}
	}
	return paths
}

// addSource returns nil where the file is absent, is a source already, or is not about the agent.
func (r *Reading) addSource(file File, place scan.Place, parsed *scan.File) *Source {
	if parsed == nil || slices.ContainsFunc(r.Sources, func(src *Source) bool { return src.Path == place.Path }) {
		return nil
	}
	src := &Source{File: file, Path: place.Path, Root: parsed.Root(), parsed: parsed}
	src.Scope = cmp.Or(file.Scope, place.Scope)
	if file.When != nil && !file.When(src.Root) {
		if src.Root != nil {
			return nil
		}
		// A broken file may be about the agent. It is reported if another file shows the runtime to be there.
		src.Borrowed = true
	}
	r.Sources = append(r.Sources, src)
	return src
}

// InstalledAt returns a file or folder that only this runtime reads, and prefers
// one of the user's. It returns nil where nothing shows the runtime to be installed.
func (r *Reading) InstalledAt() *scan.Place {
	var first *scan.Place
	for _, src := range r.Sources {
		if src.Borrowed {
			continue
		}
		place := &scan.Place{Path: src.Path, Scope: src.Scope}
		if src.Scope == setup.User {
			return place
		}
		first = cmp.Or(first, place)
	}
	if first != nil || !r.Discovering {
		return first
	}
	return cmp.Or(r.firstPermissionFile(), r.firstOwnFolder())
}

func (r *Reading) firstPermissionFile() *scan.Place {
	for _, pattern := range r.PermissionFiles {
		for _, place := range r.Expand(pattern) {
			if r.Exists(place.Path) {
				return &place
			}
		}
	}
	return nil
}

// firstOwnFolder returns the first folder that is not borrowed and has something in it, or nil.
func (r *Reading) firstOwnFolder() *scan.Place {
	for _, folder := range r.Folders {
		if folder.Borrowed {
			continue
		}
		for _, place := range r.Expand(folder.Pattern) {
			if len(r.List(place.Path)) > 0 {
				return &place
			}
		}
	}
	return nil
}

// read declares all that the runtime's open files hold.
func (r *Reading) read() {
	r.readFiles()
	if r.ID != setup.UnknownRuntime {
		r.declareRuntime()
	}
	if !r.IsThorough() {
		return
	}
	for _, src := range r.Sources {
		r.checkSettingShapes(src)
	}
	for _, src := range slices.Concat(r.Sources, *r.otherSources) {
		r.checkKeysInFile(src)
	}
}

func (r *Reading) readFiles() {
	if r.NewStrictness != nil {
		r.Strictness = r.NewStrictness()
	}
	for _, src := range r.Sources {
		if src.Scope.IsInProject() {
			r.NoteProject()
		}
		if r.checkSyntax(src) {
			r.findServers(src)
		}
	}
	if r.ReadSettings != nil {
		r.ReadSettings(r)
	}
	if r.ReadBuiltIns != nil && !r.serversOnly {
		r.ReadBuiltIns(r)
	}
	if r.Discovering {
		r.ReadFolders(r.Folders, &Source{})
	}
	r.declareServers()
}

func (r *Reading) declareRuntime() {
	installedAt := r.InstalledAt()
	r.declareModels(installedAt)
	r.markUnusedDeclarations()
	r.Declare(setup.Declaration{
		Kind:     node.Runtime,
		Name:     string(r.ID),
		Runtime:  r.ID,
		Scope:    installedAt.Scope,
		File:     installedAt.Path,
		BuiltIns: r.declaredBuiltIns(),
	})
	behavior := r.Behavior
	behavior.VariableSyntax = r.VariableSyntax
	behavior.FillsSomeFiles = r.Servers.Fills != nil
	behavior.SplitsCommand = r.Servers.SplitsCommand
	if len(r.Servers.Timeouts) > 0 {
		behavior.TimeoutSetting = strconv.Quote(r.Servers.Timeouts[0].Key[0])
	}
	runtime := setup.Runtime{ID: r.ID, Name: r.Name, ServerBehavior: behavior}
	for _, src := range r.Sources {
		runtime.Files = append(runtime.Files, src.Path)
	}
	if r.IsThorough() {
		runtime.Permissions = r.readPermissions()
	}
	r.Found.Runtimes = append(r.Found.Runtimes, runtime)
}

// Each yields the value that each file has under a key, highest precedence first.
func (r *Reading) Each(key ...string) iter.Seq2[*Source, *doc.Node] {
	return func(yield func(*Source, *doc.Node) bool) {
		for _, src := range r.Sources {
			value := src.Root.Get(key...)
			if value != nil && !yield(src, value) {
				return
			}
		}
	}
}

// Setting returns the value that wins under a key, with its file. Both are nil where no file has one.
func (r *Reading) Setting(key ...string) (*Source, *doc.Node) {
	for src, value := range r.Each(key...) {
		return src, value
	}
	return nil, nil
}

// Value is Setting without the file.
func (r *Reading) Value(key ...string) *doc.Node {
	_, value := r.Setting(key...)
	return value
}

// Item is a plugin, skill, agent, command or tool that a file holds.
type Item struct {
	Kind node.Kind
	Name string
	Line int
	// Off says why the runtime does not load it.
	Off string
	// Provides is what it gives by itself.
	Provides []node.ID
}

// Add declares an item of src, and returns its id.
func (r *Reading) Add(src *Source, item Item) node.ID {
	d := setup.Declaration{
		Kind:           item.Kind,
		Name:           item.Name,
		Runtime:        r.ID,
		Scope:          src.Scope,
		File:           src.Path,
		Line:           item.Line,
		DisabledReason: cmp.Or(src.Off, item.Off),
		Via:            src.Via,
		Provides:       item.Provides,
	}
	if d.Enabled() {
		d.DisabledReason = r.whySwitchedOff(&d)
	}
	r.Declare(d)
	return item.Kind.ID(secret.MaskKeys(item.Name))
}

// OffInEntry is the reason for something that its own "enabled" or "disabled" field turns off.
const OffInEntry = "switched off in its entry"

// OffIf returns the reason why something is off if it is, and otherwise "".
func OffIf(isOff bool, reason string) string {
	if isOff {
		return reason
	}
	return ""
}

// AddOffRule adds a rule that says why a server is off, or returns "" for one that it leaves on.
func (r *Reading) AddOffRule(rule func(*Server) string) { r.offRules = append(r.offRules, rule) }

// TurnOff turns off the servers whose names a list holds.
func (r *Reading) TurnOff(list *doc.Node, reason string) {
	isListed := map[string]bool{}
	for _, name := range list.Strings() {
		isListed[name] = true
	}
	r.AddOffRule(func(server *Server) string { return OffIf(isListed[server.Name], reason) })
}

// serverFileFor returns the file that servers belong in, for those that src
// holds in vain. A project's servers stay in the project if the runtime has a file there.
func (r *Reading) serverFileFor(src *Source) string {
	if src.Scope.IsInProject() {
		for _, file := range r.Files {
			if !scan.IsInProject(file.Pattern) || file.Role == SettingsOnly || file.Scope == setup.Local {
				continue
			}
			if dir, ok := strings.CutSuffix(src.Path, strings.TrimPrefix(src.Pattern, ".")); ok {
				return dir + strings.TrimPrefix(file.Pattern, ".")
			}
			return r.firstPath(file)
		}
	}
	return r.firstPath(r.MainFile())
}

func (r *Reading) firstPath(file File) string {
	if places := r.Expand(file.Pattern); len(places) > 0 {
		return places[0].Path
	}
	return r.AsTyped(file.Pattern)
}
