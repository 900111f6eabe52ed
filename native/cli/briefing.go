package cli

import (
	"encoding/json"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/native/live"
	"ambit/native/term"
)

func (a *app) briefing() *cobra.Command {
	var asHook bool
	command := &cobra.Command{
		Use: "briefing", Short: "What an agent should know before it starts, in a few lines", Args: onlySubcommands,
		RunE: func(*cobra.Command, []string) error {
			if !asHook {
				return answer(a, always((*api.Map).Briefing), func(p *page, b api.Briefing) { p.Code(0, b.Text, term.Plain) })
			}
			event, g, _ := a.hooks("briefing").Read() // without a payload, the working directory serves
			a.machine = g.Machine
			_, _ = a.stdout.Write(event.Context(a.load().Briefing().Text)) // the runtime has gone
			return nil
		},
	}
	command.Flags().BoolVar(&asHook, "hook", false, "answer as the session-start hook of --runtime")
	return command
}

func (a *app) statusline() *cobra.Command {
	return &cobra.Command{
		Use: "statusline", Short: "One segment for a status bar: what fails or waits, else what is proven", Args: onlySubcommands,
		RunE: func(*cobra.Command, []string) error {
			a.loader.Preload()
			if dir := a.dirOnStdin(); filepath.IsAbs(dir) {
				a.machine.Dir = filepath.ToSlash(dir)
			}
			read := a.load
			if a.bare = true; a.ownSetupOnly() == nil {
				read = func() *api.Map { return live.Glance(a.loader, a.machine).Map }
			}
			return show(a, read().Statusline(), func(p *page, s api.Statusline) { p.Line(term.Plain.Of(s.Text)) })
		},
	}
}

// dirOnStdin is the folder that Claude Code names. A prompt or tmux sends nothing, and may never close the pipe.
func (a *app) dirOnStdin() string {
	const patience, largest = 50 * time.Millisecond, 1 << 20
	if term.IsTerminal(a.stdin) || len(a.configs) > 0 {
		return ""
	}
	named := make(chan string, 1)
	go func() {
		var input struct{ Cwd string }
		_ = json.NewDecoder(io.LimitReader(a.stdin, largest)).Decode(&input) // it stays empty
		named <- input.Cwd
	}()
	select {
	case dir := <-named:
		return dir
	case <-time.After(patience):
		return ""
	}
}
