package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/term"
)

func (a *app) setupCommand() *cobra.Command {
	var in ops.SetupInput
	command := &cobra.Command{
		Use:   "setup",
		Short: "Every declared entry, and the problems found in the files",
		Args:  onlySubcommands,
		RunE:  func(command *cobra.Command, _ []string) error { return a.showSetup(command, in) },
	}
	command.Flags().BoolVar(&in.AllProjects, "all-projects", false,
		"also show what the runtimes hold for every project that they know")
	return declareOperations(command, ops.Setup)
}

// showSetup neither warns of a broken file nor fails for one, since problems are this command's answer.
func (a *app) showSetup(command *cobra.Command, in ops.SetupInput) error {
	loaded, err := ops.Setup.Load(a.session(), in)
	if err != nil {
		return err
	}
	listing, err := callOn(a, command, ops.Setup, loaded, in)
	if err != nil {
		return err
	}
	if err := show(a, listing, (*page).setup); err != nil {
		return err
	}
	if loaded.HasMissingFile {
		return errReported
	}
	return nil
}

func (p *page) setup(listing api.Setup) {
	enabled := 0
	for _, entry := range listing.Entries {
		if entry.Enabled {
			enabled++
		}
	}
	p.Paragraph(
		bold("%s,", words.Count(len(listing.Entries), "entry")),
		plain("%d on, and %s", enabled, words.Count(len(listing.Problems), "problem")),
	)
	for _, kind := range node.Kinds() {
		p.entriesOfKind(kind, listing.Entries)
	}
	p.usedServices(listing.Services)
	p.unknownServers(listing.Entries)
	if len(listing.Problems) > 0 {
		p.Heading("Problems")
		p.problems(listing.Problems)
	}
	if listing.Projects != nil {
		p.projects(listing.Projects)
	}
	switch {
	case len(listing.Problems) > 0:
		p.suggestCommand("doctor")
	case len(listing.Entries) == 0:
		p.suggestCommand("where")
	default:
		p.suggestCommand("next")
	}
}

func (p *page) entriesOfKind(kind node.Kind, entries []api.Entry) {
	var rows []term.Row
	for _, entry := range entries {
		if entry.Kind == kind {
			rows = append(rows, p.entryRows(entry, entry.ID.Name())...)
		}
	}
	if len(rows) == 0 {
		return
	}
	title := kindNoun(kind) + "s"
	p.Heading(strings.ToUpper(title[:1]) + title[1:])
	p.Table(rows...)
}

// entryRows returns a row for each detail of an entry. The first row also has the entry's state and label.
func (p *page) entryRows(entry api.Entry, label string) []term.Row {
	state := term.Green.Of("on")
	name := term.Bold.Of(label)
	if !entry.Enabled {
		state = dim("off")
		name = term.Plain.Of(label)
	}
	details := p.entryDetails(entry)
	rows := []term.Row{{state, name, details[0]}}
	for _, detail := range details[1:] {
		rows = append(rows, term.Row{nil, nil, detail})
	}
	return rows
}

// entryDetails is never empty, because every entry is declared somewhere.
func (p *page) entryDetails(entry api.Entry) []term.Text {
	var details []term.Text
	if entry.Kind == node.Server {
		details = append(details, term.Plain.Of(string(entry.Identity)))
	}
	provided := describeProvided(entry)
	if provided != nil {
		details = append(details, provided)
	}
	for _, limit := range entry.Limits {
		details = append(details, term.Yellow.Of(p.AbbreviateHome(limit)))
	}
	if entry.Retired != nil {
		details = append(details, describeRetirement(entry))
	}
	switch {
	case entry.Check != nil:
		lastCheck := dim("%s, %s", formatTime(entry.Check.At), p.causeAndDetail(*entry.Check))
		details = append(details, spaced(lifecycleMark(entry.Lifecycle), lastCheck))
	case entry.Lifecycle == health.Broken:
		cause := dim("because something that it needs fails")
		details = append(details, spaced(lifecycleMark(entry.Lifecycle), cause))
	}
	return append(details, p.declarations(entry)...)
}

func describeRetirement(entry api.Entry) term.Text {
	status := term.Yellow.Of(entry.Retired.Status + " by its makers")
	if entry.Retired.Source == "" {
		return status
	}
	return spaced(status, dim("(for what replaces it, see %s)", entry.Retired.Source))
}

// describeProvided lists an entry's capabilities, except those that every entry of its kind provides.
func describeProvided(entry api.Entry) term.Text {
	if entry.Unknown {
		return term.Yellow.Of("unknown to the catalog")
	}
	impliedByKind := map[node.Kind]node.ID{
		node.Server: node.ToolProtocol,
		node.Skill:  node.SkillLibrary,
		node.Agent:  node.Subagents,
	}
	var names []string
	for _, id := range entry.Provides {
		switch {
		case slices.Contains(entry.Guessed, id):
			names = append(names, id.Name()+" (a guess)")
		case id != impliedByKind[entry.Kind]:
			names = append(names, id.Name())
		}
	}
	switch {
	case len(names) > 0:
		return plain("provides %s", strings.Join(names, ", "))
	case entry.Gives != "":
		return plain("%s, which is not in the tree", entry.Gives)
	}
	return nil
}

// declarations returns a line for each place that declares an entry, with the runtimes that read that place.
func (p *page) declarations(entry api.Entry) []term.Text {
	var places []string
	runtimesByPlace := map[string][]string{}
	for _, declaration := range entry.Declared {
		place := describePlace(entry, declaration)
		if runtimesByPlace[place] == nil {
			places = append(places, place)
		}
		runtimesByPlace[place] = append(runtimesByPlace[place], string(declaration.Runtime))
	}
	var lines []term.Text
	for _, place := range places {
		runtimes := strings.Join(slices.Compact(runtimesByPlace[place]), ", ")
		lines = append(lines, term.Dim.Of(strings.TrimSpace(p.declarationLine(entry, runtimes, place))))
	}
	return lines
}

func (p *page) declarationLine(entry api.Entry, runtimes, place string) string {
	switch {
	case entry.Kind == node.Runtime:
		return p.AbbreviateHome(place)
	case place == "":
		return "used by " + runtimes
	case runtimes == string(setup.UnknownRuntime):
		return p.AbbreviateHome(place)
	}
	return runtimes + " " + p.AbbreviateHome(place)
}

// describePlace says where a declaration is, under what name if that differs, and why it is off if it is.
func describePlace(entry api.Entry, declaration api.Declaration) string {
	var place string
	note := declaration.Note
	switch {
	case entry.Kind == node.Provider && len(entry.Provides) == 0:
		// A provider is declared wherever one of its models is, and the models' own rows show those places.
		note = ""
	case declaration.Runtime.IsModelStore():
		place = "on disk"
	case declaration.Line == 1 && entry.Kind != node.Server:
		// The whole file declares the entry.
		place = declaration.File
	default:
		place = formatPosition(declaration.File, declaration.Line)
	}
	if entry.Kind == node.Server && declaration.Name != entry.ID.Name() {
		place += ` as "` + declaration.Name + `"`
	}
	if declaration.Reason != "" {
		note = "off: " + declaration.Reason
	}
	if note != "" {
		place += " (" + note + ")"
	}
	return place
}

// unknownServers shows the lines of ambit.toml with which to say what the unknown servers provide.
func (p *page) unknownServers(entries []api.Entry) {
	var lines []string
	for _, entry := range entries {
		if entry.Unknown {
			lines = append(lines, entry.ProvidesLine)
		}
	}
	if len(lines) == 0 {
		return
	}
	p.Heading("Unknown servers")
	p.Indented(2,
		plain(`"ambit verify" may identify one by its tools.`),
		plain("Otherwise, say what it provides in %s.", p.userConfigFile()),
		plain(`"ambit graph" lists the capabilities.`),
	)
	p.CodeBlock(4, "[provides]\n"+strings.Join(lines, "\n"), term.Cyan)
}

func (p *page) problems(problems []setup.Problem) {
	for _, problem := range problems {
		p.Line(plain(" "), severityStyle(problem.Severity).Of("! "+p.AbbreviateHome(problemPosition(problem))))
		p.Indented(4, term.Plain.Of(p.AbbreviateHome(problem.Message)))
	}
}
