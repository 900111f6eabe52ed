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
	"ambit/readers/ambittoml"
)

func (a *app) setup() *cobra.Command {
	command := &cobra.Command{
		Use:   "setup",
		Short: "Every declared entry, and the problems found in the files",
		Args:  onlySubcommands,
		RunE:  func(command *cobra.Command, _ []string) error { return a.showSetup(command) },
	}
	return calling(command, ops.Setup)
}

// showSetup neither warns of a broken file nor fails for one, since problems are this command's answer.
func (a *app) showSetup(command *cobra.Command) error {
	loaded, err := ops.Setup.Load(a.session(), ops.NoInput{})
	if err != nil {
		return err
	}
	listing, err := call(a, command, ops.Setup, loaded, ops.NoInput{})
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

func (p *page) setup(s api.Setup) {
	on := len(slices.DeleteFunc(slices.Clone(s.Entries), func(e api.Entry) bool { return !e.Enabled }))
	p.Paragraph(bold("%s,", words.Count(len(s.Entries), "entry")), plain("%d on, and %s", on, words.Count(len(s.Problems), "problem")))
	for _, kind := range node.Kinds() {
		var rows []term.Row
		for _, entry := range s.Entries {
			if entry.Kind == kind {
				rows = append(rows, p.entryRows(entry)...)
			}
		}
		if len(rows) > 0 {
			p.Heading(strings.ToUpper(noun(kind)[:1]) + noun(kind)[1:] + "s")
			p.Table(rows...)
		}
	}
	p.unknownServers(s.Entries)
	if len(s.Problems) > 0 {
		p.Heading("Problems")
	}
	for _, problem := range s.Problems {
		style := term.Yellow
		if problem.Severity == setup.Error {
			style = term.Red
		}
		p.Line(term.Plain.Of(" "), style.Of("! "+p.AbbreviateHome(position(problem))))
		p.Indented(4, term.Plain.Of(p.AbbreviateHome(problem.Message)))
	}
	if len(s.Entries) == 0 {
		p.typeNext("where")
	} else {
		p.typeNext("next")
	}
}

func (p *page) entryRows(e api.Entry) []term.Row {
	state, name := term.Green.Of("on"), term.Bold.Of(e.ID.Name())
	if !e.Enabled {
		state, name = dim("off"), term.Plain.Of(e.ID.Name())
	}
	var details []term.Text
	if e.Kind == node.Server {
		details = append(details, term.Plain.Of(string(e.Identity)))
	}
	if gives := provisions(e); gives != nil {
		details = append(details, gives)
	}
	if e.Check != nil {
		details = append(details, term.Join(" ", lifecycleMark(e.Lifecycle), dim("%s, %s", minute(e.Check.At), p.AbbreviateHome(causeAndDetail(*e.Check)))))
	} else if e.Lifecycle == health.Broken {
		details = append(details, term.Join(" ", lifecycleMark(e.Lifecycle), dim("with something that it needs")))
	}
	declared := p.declarations(e)
	if len(details) == 0 {
		details, declared = declared[:1], declared[1:]
	}
	rows := []term.Row{{state, name, details[0]}}
	for _, detail := range slices.Concat(details[1:], declared) {
		rows = append(rows, term.Row{nil, nil, detail})
	}
	return rows
}

// provisions leaves out what every entry of the kind gives.
func provisions(e api.Entry) term.Text {
	var texts []string
	for _, id := range e.Provides {
		if slices.Contains(e.Guessed, id) {
			texts = append(texts, id.Name()+" (a guess)")
		} else if id != node.ToolProtocol && id != node.SkillLibrary && id != node.Subagents {
			texts = append(texts, id.Name())
		}
	}
	switch {
	case e.Unknown:
		return term.Yellow.Of("unknown to the catalog")
	case len(texts) == 0 && e.Gives != "":
		return plain("%s, which is not in the tree", e.Gives)
	}
	return labelled("provides", strings.Join(texts, ", "))
}

// declarations gives a line to each place, with the runtimes that read it.
func (p *page) declarations(e api.Entry) []term.Text {
	var places []string
	listedBy := map[string][]string{}
	for _, d := range e.Declared {
		place := position(setup.Problem{File: d.File, Line: d.Line})
		if d.Line == 1 && e.Kind != node.Server {
			place = d.File
		}
		// A provider is named wherever one of its models is, and those have their own rows.
		if e.Kind == node.Provider && len(e.Provides) == 0 {
			place, d.Note = "", ""
		} else if d.Runtime.IsModelStore() {
			place = "on disk"
		}
		if e.Kind == node.Server && d.Name != e.ID.Name() {
			place += ` as "` + d.Name + `"`
		}
		if d.Reason != "" {
			place += " (off: " + d.Reason + ")"
		} else if d.Note != "" {
			place += " (" + d.Note + ")"
		}
		if listedBy[place] == nil {
			places = append(places, place)
		}
		listedBy[place] = append(listedBy[place], string(d.Runtime))
	}
	var lines []term.Text
	for _, place := range places {
		runtimes := strings.Join(slices.Compact(listedBy[place]), ", ") + " "
		if place == "" {
			runtimes = "used by " + runtimes
		}
		if e.Kind == node.Runtime || runtimes == string(setup.UnknownRuntime)+" " {
			runtimes = ""
		}
		lines = append(lines, term.Dim.Of(strings.TrimSpace(runtimes+p.AbbreviateHome(place))))
	}
	return lines
}

func (p *page) unknownServers(entries []api.Entry) {
	unknown := slices.DeleteFunc(slices.Clone(entries), func(e api.Entry) bool { return !e.Unknown })
	if len(unknown) == 0 {
		return
	}
	p.Heading("Unknown servers")
	p.Indented(2, plain(`"ambit verify" may place one by its tools. Otherwise, say what it provides in %s. "ambit graph" lists the capabilities.`, p.AbbreviateHome(ambittoml.UsersFile(&p.app.machine))))
	p.CodeBlock(4, "[provides]\n"+strings.Join(mapped(unknown, func(e api.Entry) string { return e.ProvidesLine }), "\n"), term.Cyan)
}
