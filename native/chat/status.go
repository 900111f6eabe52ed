package chat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ambit/native/term"
)

func (s *session) statusCommand(context.Context, string) error {
	model := s.agent.Model()
	settings := s.agent.Settings()
	plane := s.agent.Plane
	var instructions, servers, hooks, jobs []string
	for _, read := range s.agent.Instructions() {
		instructions = append(instructions, read.File)
	}
	for _, server := range s.agent.Servers() {
		if server.IsAttached {
			servers = append(servers, server.Name)
		}
	}
	for _, hook := range s.agent.Hooks() {
		hooks = append(hooks, fmt.Sprintf("%s (%s)", hook.Text, hook.When))
	}
	for _, job := range s.agent.RunningJobs() {
		jobs = append(jobs, titleOf("", job.Command))
	}
	s.showTable("This chat", []term.Row{
		s.row("model", fmt.Sprintf("%s: %s", model.Name(), s.priceOf(model))),
		s.row("provider", model.Provider+" at "+model.Host()),
		s.row("key", cmp.Or(model.KeySource, "none")),
		s.row("API, effort", cmp.Or(settings.API, "auto")+", "+cmp.Or(settings.Effort, "default")),
		s.row("context", s.describeContext()),
		s.row("cost", s.describeSpend()),
		s.row("project", plane.Bounds.Project),
		s.row("mode", string(plane.CurrentMode())),
		s.row("commands", s.agent.Shell().Name+", under the adapter "+plane.Adapter.String()),
		s.row("web tools", onOrOff(settings.Web)),
		s.row("notes", onOrOff(!s.agent.NoMemory)),
		s.row("instructions", listOrNone(instructions)),
		s.row("servers", listOrNone(servers)),
		s.row("hooks", listOrNone(hooks)),
		s.row("background", listOrNone(jobs)),
	}, "")
	s.warnOfUntrusted()
	return nil
}

func listOrNone(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

func (s *session) describeContext() string {
	usage := s.agent.Usage()
	used := term.FormatThousands(usage.Context)
	if usage.Window == 0 {
		return used + " tokens; the window is not known, so the chat is compacted when the server says that it is full"
	}
	return fmt.Sprintf("%s of %s tokens", used, term.FormatThousands(usage.Window))
}
