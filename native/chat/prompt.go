package chat

import (
	"fmt"

	"ambit/core/authority"
	"ambit/native/adapter"
	"ambit/native/agent"
	"ambit/native/chatlog"
	"ambit/native/control"
	"ambit/native/term"
	"ambit/native/tui"
)

// updatePrompt brings the status line and the completions up to date. The screen calls
// their functions on its own goroutine, so those use only copies, and the plane's mode.
func (s *session) updatePrompt() {
	plane := s.agent.Plane
	model := term.Dim.Of(s.agent.Model().Name())
	usage := s.agent.Usage()
	rest := []term.Text{sandboxStatus(plane), term.Dim.Of(formatContext(usage)), term.Dim.Of(formatCost(usage.Spend))}
	if running := len(s.agent.RunningJobs()); running > 0 {
		rest = append(rest, term.Dim.Of(fmt.Sprintf("%d in background", running)))
	}
	completer := completer{commands: s.commandCompletions(), files: s.projectFiles}
	s.screen.SetPrompt(tui.Prompt{
		Status:     func() []term.Text { return append([]term.Text{model, modeStatus(plane.CurrentMode())}, rest...) },
		Complete:   completer.complete,
		OnShiftTab: func() { plane.SetMode(nextMode(plane.CurrentMode())) },
	})
}

// nextMode never gives yolo, which nobody should pass through by a slip of the finger.
func nextMode(mode authority.Mode) authority.Mode {
	switch mode {
	case authority.Default:
		return authority.AcceptEdits
	case authority.AcceptEdits:
		return authority.Plan
	}
	return authority.Default
}

func modeStatus(mode authority.Mode) term.Text {
	styles := map[authority.Mode]term.Style{
		authority.Plan:        term.Cyan,
		authority.Default:     term.Dim,
		authority.AcceptEdits: term.Green,
		authority.Yolo:        term.Red,
	}
	return styles[mode].Of("mode " + string(mode))
}

func sandboxStatus(plane *control.Plane) term.Text {
	switch name := adapter.NameOf(plane.Adapter); {
	case name != adapter.Sandbox:
		return term.Dim.Of("adapter " + name)
	case plane.Level == adapter.Off:
		return term.Red.Of("sandbox off")
	}
	return term.Dim.Of("sandbox " + string(plane.Level))
}

// formatContext gives a count of tokens where the window is not known.
func formatContext(usage agent.Usage) string {
	if usage.Window == 0 {
		return "context " + term.FormatCompact(int64(usage.Context))
	}
	percent := 100 * usage.Context / usage.Window
	if percent == 0 && usage.Context > 0 {
		return "context <1%"
	}
	return fmt.Sprintf("context %d%%", percent)
}

func formatCost(spend chatlog.Spend) string {
	switch {
	case len(spend.Unpriced) == 0:
		return term.FormatMoney(spend.Dollars)
	case spend.Dollars == 0:
		return "unpriced"
	}
	return term.FormatMoney(spend.Dollars) + "+"
}
