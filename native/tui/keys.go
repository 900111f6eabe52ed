package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// This file decides where each key goes.

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	wasAboutToLeave := m.isAboutToLeave
	m.isAboutToLeave = false
	switch key.String() {
	case "ctrl+c":
		m.pressCtrlC(wasAboutToLeave)
		return nil
	case "esc":
		m.pressEscape()
		return nil
	case "ctrl+z":
		return tea.Suspend
	case "pgup":
		m.transcript.scrollBy(m.height / 2)
		return nil
	case "pgdown":
		m.transcript.scrollBy(-m.height / 2)
		return nil
	case "shift+tab":
		if m.prompt.OnShiftTab != nil {
			m.prompt.OnShiftTab()
		}
		return nil
	}
	if m.dialog != nil && !m.isStillTyping() {
		m.pressInDialog(key)
		return nil
	}
	m.pressInInput(key)
	return nil
}

// isStillTyping reports whether the person was writing a message when the dialog opened, and
// has not paused since. The next letter of that message must not be taken for an answer.
func (m *model) isStillTyping() bool {
	const pause = time.Second
	return time.Since(m.lastTyped) < pause
}

func (m *model) pressInDialog(key tea.KeyPressMsg) {
	// An Enter that comes this soon was meant for what was on the screen before.
	const timeToRead = 250 * time.Millisecond
	if key.Code == tea.KeyEnter && m.dialog.isApproval() && time.Since(m.dialogOpened) < timeToRead {
		return
	}
	if isAnswered := m.dialog.press(key); isAnswered {
		m.closeDialog(true)
	}
}

func (m *model) pressInInput(key tea.KeyPressMsg) {
	if key.String() == "ctrl+d" && m.input.isEmpty() {
		m.leave()
		return
	}
	m.lastTyped = time.Now()
	if line, isSent := m.input.press(key, m.prompt.Complete); isSent {
		m.queued = append(m.queued, line)
		m.lastTyped = time.Time{}
		m.transcript.scrolledUp = 0
	}
}

func (m *model) paste(text string) {
	if m.dialog != nil {
		m.dialog.paste(text)
		return
	}
	m.input.paste(text)
}

func (m *model) pressEscape() {
	switch {
	case m.dialog != nil:
		m.closeDialog(false)
	case m.input.completions != nil:
		m.input.completions = nil
	default:
		m.interrupt()
	}
}

func (m *model) pressCtrlC(wasAboutToLeave bool) {
	switch {
	case wasAboutToLeave:
		m.leave()
	case m.dialog != nil:
		m.closeDialog(false)
	case m.activity.isBusy() && !m.activity.isInterrupted:
		m.interrupt()
	case !m.input.isEmpty():
		m.input.clear()
	default:
		m.isAboutToLeave = true
	}
}

// interrupt ends the session's work. Messages that wait for it go back into the input, since they may no longer fit.
func (m *model) interrupt() {
	if !m.activity.isBusy() {
		return
	}
	m.activity.interrupt()
	if len(m.queued) > 0 {
		m.input.setText(strings.TrimSpace(strings.Join(append(m.queued, m.input.text()), "\n")))
		m.queued = nil
	}
}

func (m *model) openDialog(shown dialog, closed chan<- bool) {
	m.endStream()
	// Before there is a prompt, whatever was typed is unseen, and was not meant as a message. It may be a key.
	if m.prompt.Status == nil {
		m.input.clear()
		m.queued = nil
		m.lastTyped = time.Time{}
	}
	m.dialog = shown
	m.dialogClosed = closed
	m.dialogOpened = time.Now()
	m.transcript.scrolledUp = 0
}

// closeDialog also interrupts the work behind an approval that the person backs out of.
func (m *model) closeDialog(isAnswered bool) {
	if !isAnswered && m.dialog.isApproval() {
		m.interrupt()
	}
	m.dialog = nil
	m.dialogClosed <- isAnswered
}

func (m *model) scrollByWheel(button tea.MouseButton) {
	const rowsPerNotch = 3
	switch button {
	case tea.MouseWheelUp:
		m.transcript.scrollBy(rowsPerNotch)
	case tea.MouseWheelDown:
		m.transcript.scrollBy(-rowsPerNotch)
	}
}
