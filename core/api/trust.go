package api

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
)

// Trust answers: what would this project's files make Ambit run, call or apply?
type Trust struct {
	Origin
	Project string `json:"project"`
	// Trusted is true if the project has parts that need trust, and the user has trusted them all.
	Trusted bool `json:"trusted"`
	// OnlyProgramsWait is true if all that lacks trust is a chat command or a program, such as the test runner.
	OnlyProgramsWait bool        `json:"only_programs_wait"`
	Items            []TrustItem `json:"claims"`
}

// TrustItem is a part of a project that needs trust: a server, a program, a model, a chat command or its ambit.toml.
type TrustItem struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Trusted is true if the user has trusted this part exactly as it is now.
	Trusted bool `json:"known"`
	// Description says what the part would do, a line at a time, with secrets masked.
	Description []string `json:"shows"`
}

// Trust lists the parts of the project that need trust.
func (m *Map) Trust() Trust {
	items := []TrustItem{}
	for _, item := range each(m.graph.TrustItems, m.describeTrustItem) {
		// Several runtimes read one .mcp.json, and each has its own declaration of the servers in it.
		if !slices.ContainsFunc(items, item.looksLike) {
			items = append(items, item)
		}
	}
	hasUntrusted := slices.ContainsFunc(m.graph.TrustItems, func(item setup.TrustItem) bool { return !item.Trusted })
	return Trust{
		Origin:           m.origin(),
		Project:          m.graph.ProjectRoot,
		Trusted:          !hasUntrusted && len(items) > 0,
		OnlyProgramsWait: hasUntrusted && m.graph.Trusted,
		Items:            items,
	}
}

func (c TrustItem) looksLike(other TrustItem) bool {
	return c.Name == other.Name && c.File == other.File && slices.Equal(c.Description, other.Description)
}

func (m *Map) describeTrustItem(item setup.TrustItem) TrustItem {
	name, lines := m.trustItemContents(item)
	return TrustItem{
		Name:        name,
		File:        item.File,
		Line:        item.Line,
		Trusted:     item.Trusted,
		Description: lines,
	}
}

// trustItemContents returns the name of a part of the project, and masked lines that describe it.
func (m *Map) trustItemContents(item setup.TrustItem) (name string, lines []string) {
	if item.Command != nil {
		return "/" + item.Command.Name, nonBlankLines(secret.Mask(item.Command.Prompt.Reveal()))
	}
	d := item.Declaration
	if d == nil {
		return "ambit.toml", each(nonBlankLines(m.graph.ProjectConfig.Text.Reveal()), secret.MaskConfigLine)
	}
	name = string(d.Kind.ID(d.Name))
	if d.Kind == node.Server {
		return name, describeLaunch(d.Launch)
	}
	if d.Program != nil {
		lines = []string{"runs " + strings.Join(each(d.Program.Argv, words.ShellQuote), " ")}
		for _, line := range nonBlankLines(d.Program.Script.Reveal()) {
			lines = append(lines, secret.MaskCommand(line))
		}
		return name, lines
	}
	lines = appendIfSet(lines, "calls", secret.MaskSetting("", d.Model.BaseURL.Reveal()))
	lines = appendIfSet(lines, "with key =", secret.MaskSetting("api key", d.Model.Key.Reveal()))
	return name, lines
}

func nonBlankLines(text string) []string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return where(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
}

// appendIfSet appends the line "label value" to lines, unless value is empty.
func appendIfSet(lines []string, label, value string) []string {
	if value == "" {
		return lines
	}
	return append(lines, label+" "+value)
}

// describeLaunch says what starting or connecting to a server would do, with the server's own secrets masked.
func describeLaunch(launch *setup.Launch) []string {
	var lines []string
	if launch.Command.Reveal() != "" {
		argv := secret.RevealAll(append([]secret.Text{launch.Command}, launch.Args...))
		lines = append(lines, "runs "+strings.Join(each(secret.MaskLaunch(argv), quoteMasked), " "))
	}
	lines = appendIfSet(lines, "calls", secret.MaskSetting("", launch.URL.Reveal()))
	lines = appendIfSet(lines, "runs", secret.MaskCommand(launch.HeadersCommand.Reveal()))
	lines = appendIfSet(lines, "in", secret.MaskKeys(launch.Dir.Reveal()))
	lines = appendIfSet(lines, "loads", secret.MaskKeys(launch.EnvFile.Reveal()))
	lines = append(lines, describeSettings("sets", launch.Env)...)
	lines = append(lines, describeSettings("sets", launch.RuntimeEnv)...)
	lines = append(lines, describeSettings("sends", launch.Headers)...)
	if len(launch.ForwardedEnv) > 0 {
		lines = append(lines, "reads your "+secret.MaskKeys(words.List(launch.ForwardedEnv, "and")))
	}
	return lines
}

// quoteMasked quotes a masked word for the shell, so that the person sees where it starts and ends.
// The brackets of a mask are no reason to quote it.
func quoteMasked(word string) string {
	plain := strings.NewReplacer("[REDACTED:", "", "]", "").Replace(word)
	if words.ShellQuote(plain) == plain {
		return word
	}
	return words.SingleQuote(word)
}

// describeSettings returns a line "verb name=value" for each variable or header, sorted by name.
func describeSettings(verb string, values map[string]secret.Text) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := secret.MaskSetting(name, values[name].Reveal())
		lines = append(lines, verb+" "+secret.MaskKeys(name)+"="+quoteMasked(value))
	}
	return lines
}
