package plan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"ambit/core/catalog"
	"ambit/core/identity"
	"ambit/core/portable"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
	"ambit/core/words"
)

// This file works out which server "ambit add" is to add.

// Source is a server to add.
type Source struct {
	portable.Described
	// copied is the declaration that it is a copy of, or nil.
	copied *server
	// note says what the person must do before the server works.
	note string
}

// isSameEntry reports whether an entry of the map is the source's server, however its copies may differ.
func (s Source) isSameEntry(entry *setup.Entry) bool {
	return entry.Identity == s.Identity() || s.copied != nil && entry == s.copied.entry
}

func (p *Plan) describer(scope setup.Scope) portable.Describer {
	if p.variableUses == nil {
		p.variableUses = portable.UsesOfVariables(p.setup)
	}
	return portable.Describer{
		Uses:        p.variableUses,
		Home:        p.machine.Home,
		ProjectRoot: p.setup.ProjectRoot,
		Env:         p.setup.Variables,
		// Others may read a project's file.
		Shares: scope == setup.Project,
	}
}

// Named returns the server on the map that has a name, or else the one in the catalog.
// from, if set, picks a runtime's copy.
func (p *Plan) Named(name string, from setup.RuntimeID, scope setup.Scope) (Source, error) {
	if servers := p.serversNamed(name, from); len(servers) > 0 {
		return p.copyOf(servers, scope)
	}
	if from != "" {
		return Source{}, p.noServerError(name, from)
	}
	listed := p.setup.Catalog.ServerByID(strings.ToLower(name))
	if listed == nil {
		names := p.serverNames()
		for _, server := range p.setup.Catalog.Servers {
			names = append(names, server.ID)
		}
		hint := cmp.Or(words.DidYouMean(name, names), `; give its URL, or write "ambit add NAME -- COMMAND"`)
		return Source{}, fmt.Errorf("no server %q is on your map or in the catalog%s", name, hint)
	}
	return p.fromCatalog(listed)
}

// fromCatalog returns the catalog's way to run one of its servers.
func (p *Plan) fromCatalog(listed *catalog.Server) (Source, error) {
	known := p.setup.Catalog
	way := known.WayToAdd(known.Successor(listed))
	if way.Server == nil {
		return Source{}, fmt.Errorf(`%s was not added. %s Then write "ambit add NAME -- COMMAND"`,
			listed.Name, way.Note)
	}
	source := Source{note: way.Note}
	source.Server = portable.FromCatalog(way.Server.InHome(p.machine.Home))
	return source, nil
}

// copyOf returns the best of some declarations of a server to copy.
func (p *Plan) copyOf(servers []server, scope setup.Scope) (Source, error) {
	var best Source
	var refusal error
	bestRank := 0
	for _, one := range servers {
		source := Source{copied: &one}
		behavior := p.setup.RuntimeOf(one.Declaration).ServerBehavior
		source.Described = p.describer(scope).Describe(one.Declaration, behavior)
		rank := 1
		if one.Enabled() {
			rank++
		}
		switch {
		case one.FromProject && !p.setup.Trusts(one.Declaration):
			const message = `%s comes from this project, which is not trusted; read it, and run "ambit trust"`
			refusal = fmt.Errorf(message, one.Name)
		case source.Err != nil:
			refusal = fmt.Errorf("%s at %s:%d cannot be copied, because %w", one.Name, one.File, one.Line, source.Err)
		case rank > bestRank:
			best = source
			bestRank = rank
		}
	}
	if bestRank == 0 {
		return Source{}, refusal
	}
	if best.copied.Scope.IsInProject() && !scope.IsInProject() {
		best.Server = p.outsideProject(best.Server)
	}
	return best, nil
}

// outsideProject writes the project's paths whole, for a server that is to work in every folder.
func (p *Plan) outsideProject(server portable.Server) portable.Server {
	root := p.setup.ProjectRoot
	return server.WithValues(func(value portable.Value) string {
		text := strings.ReplaceAll(value.Text, portable.Project, root)
		isRelative := strings.Contains(text, "/") || path.Ext(text) != "" || value.Part == portable.InDir && text != ""
		isFromRoot := value.Part == portable.InDir || server.Dir == ""
		isInRoot := text != "." && !words.IsAbsolutePath(text) && p.machine.Exists(path.Join(root, text))
		if isRelative && isFromRoot && isInRoot {
			return path.Join(root, text)
		}
		return text
	})
}

// Typed is a server as a person types it.
type Typed struct {
	Name string
	// Argv is its command, unless it has a URL.
	Argv []string
	URL  string
	// Env has "NAME" or "NAME=value" for each variable, and Headers "Name: value" for each header.
	Env, Headers []string
	// Transport is that of the URL, if the person has said.
	Transport setup.Transport
}

// FromTyped returns the server that a person has typed.
func (p *Plan) FromTyped(typed Typed, scope setup.Scope) (Source, error) {
	if err := typed.check(); err != nil {
		return Source{}, err
	}
	launch := &setup.Launch{Transport: setup.HTTP, URL: secret.Hide(typed.URL)}
	address, _, _ := strings.Cut(typed.URL, "?")
	switch {
	case typed.URL == "":
		launch.Transport = setup.Stdio
		launch.Command = secret.Hide(p.wholeIfRelative(typed.Argv[0], scope))
		for _, argument := range typed.Argv[1:] {
			launch.Args = append(launch.Args, secret.Hide(p.wholeIfRelative(argument, scope)))
		}
	case typed.Transport == setup.SSE, typed.Transport == "" && strings.HasSuffix(address, "/sse"):
		launch.Transport = setup.SSE
	}
	var err error
	if launch.Env, launch.Headers, err = typed.settings(); err != nil {
		return Source{}, err
	}
	declared := &setup.Declaration{Name: cmp.Or(typed.Name, p.nameForURL(launch)), Scope: scope, Launch: launch}
	// A bare $NAME in a command is for the shell that the command starts.
	behavior := setup.ServerBehavior{VariableSyntax: vars.Braced | vars.EnvPrefix | vars.NoDollar}
	described := p.describer(scope).Describe(declared, behavior)
	return Source{Described: described}, described.Err
}

// wholeIfRelative writes a path such as "./server.js" whole, unless the entry is the project's.
func (p *Plan) wholeIfRelative(word string, scope setup.Scope) string {
	isRelative := strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../")
	if isRelative && (!scope.IsInProject() || p.machine.Dir != p.setup.ProjectRoot) {
		return p.machine.Absolute(word)
	}
	return word
}

func (t Typed) check() error {
	_, address, isURL := strings.Cut(t.URL, "://")
	switch {
	case isURL && len(t.Env) > 0, !isURL && len(t.Headers) > 0:
		return errors.New("--env goes with a command, and --header with a URL")
	case isURL && (address == "" || address[0] == '/'):
		return errors.New("the URL has no host")
	case isURL:
		return nil
	}
	firstWord, _, hasSpace := strings.Cut(t.Argv[0], " ")
	if hasSpace && !strings.ContainsAny(firstWord, `/\`) {
		return errors.New("the command is one word with spaces in it; write it without the quotes around it")
	}
	return nil
}

func (t Typed) settings() (env, headers map[string]secret.Text, err error) {
	env = map[string]secret.Text{}
	for _, variable := range t.Env {
		name, value, hasValue := strings.Cut(variable, "=")
		if !vars.IsName(name) || secret.LooksLikeKey(name) {
			return nil, nil, errors.New("--env takes NAME or NAME=VALUE")
		}
		if !hasValue {
			value = portable.RefTo(name)
		}
		env[name] = secret.Hide(value)
	}
	headers = map[string]secret.Text{}
	for _, header := range t.Headers {
		name, value, hasValue := strings.Cut(header, ":")
		if !hasValue || name == "" || strings.Contains(name, " ") {
			return nil, nil, errors.New(`--header takes "Name: value"`)
		}
		headers[name] = secret.Hide(strings.TrimSpace(value))
	}
	return env, headers, nil
}

// nameForURL returns the catalog's name for a server, or else the part of its host that says whose it is.
func (p *Plan) nameForURL(launch *setup.Launch) string {
	if listed := p.setup.Catalog.FindServer(launch.Identify()); listed != nil {
		return listed.ID
	}
	hostName, _, _ := strings.Cut(identity.Host(launch.URL), ":")
	labels := strings.Split(hostName, ".")
	withoutTopLevel := labels[:max(1, len(labels)-1)]
	for _, label := range withoutTopLevel {
		isAddress := strings.Trim(label, "0123456789[]") == ""
		if !isAddress && !words.InList("mcp api www", label) {
			return label
		}
	}
	return "remote"
}
