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
	m.pressInFront(key)
	return nil
}

// pressInFront gives a key to the dialog, or else to the input.
func (m *model) pressInFront(key tea.KeyPressMsg) {
	isAnswered := false
	switch shown := m.dialog.(type) {
	case *approvalDialog:
		m.pressInApproval(shown, key)
	case *menuDialog:
		isAnswered = shown.press(key)
	case *fieldDialog:
		isAnswered = shown.press(key)
	default:
		m.pressInInput(key)
	}
	if isAnswered {
		m.closeDialog(true)
	}
}

func (m *model) showsApproval() bool {
	_, isApproval := m.dialog.(*approvalDialog)
	return isApproval
}

// pressInApproval lets no single key answer, since the person may be in the middle of a message. What
// they type goes into the input. If Enter finds no answer there, the text is what to do instead.
func (m *model) pressInApproval(approval *approvalDialog, key tea.KeyPressMsg) {
	// An Enter that comes this soon was meant for what was on the screen before.
	const timeToRead = 400 * time.Millisecond
	if approval.move(key) {
		return
	}
	if key.String() != "enter" {
		m.input.press(key, nil)
		approval.follow(m.input.text())
		return
	}
	switch {
	case approval.wasMoved:
		m.closeDialog(true)
	case approval.follow(m.input.text()):
		m.input.clear()
		m.closeDialog(true)
	case !m.input.isEmpty():
		if message, isSent := m.input.pressEnter(); isSent {
			m.closeDialog(false)
			m.queued = append(m.queued, message)
		}
	case time.Since(m.dialogOpened) >= timeToRead:
		m.closeDialog(true)
	}
}

func (m *model) pressInInput(key tea.KeyPressMsg) {
	if key.String() == "ctrl+d" && m.input.isEmpty() {
		m.leave()
		return
	}
	if message, isSent := m.input.press(key, m.prompt.Complete); isSent {
		m.queued = append(m.queued, message)
		m.transcript.scrolledUp = 0
	}
}

func (m *model) paste(text string) {
	if field, isField := m.dialog.(*fieldDialog); isField {
		field.paste(text)
	} else if m.dialog == nil || m.showsApproval() {
		m.input.paste(text)
	}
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

// interrupt ends the session's work. Messages that wait for it go back into the input,
// since they may no longer fit. Commands that wait stay in the queue.
func (m *model) interrupt() {
	if !m.activity.isBusy() {
		return
	}
	m.activity.interrupt()
	var takenBack []string
	var commands []Message
	for _, message := range m.queued {
		if strings.HasPrefix(message.Text, "/") {
			commands = append(commands, message)
		} else {
			takenBack = append(takenBack, message.Text)
		}
	}
	m.queued = commands
	if takenBack != nil {
		m.input.setText(strings.TrimSpace(strings.Join(append(takenBack, m.input.text()), "\n")))
	}
}

func (m *model) openDialog(shown dialog, closed chan<- bool) {
	m.endStream()
	// Before there is a prompt, whatever was typed is unseen, and was not meant as a message. It may be a key.
	if m.prompt.Status == nil {
		m.input.clear()
		m.queued = nil
	}
	m.input.completions = nil
	m.dialog = shown
	m.dialogClosed = closed
	m.dialogOpened = time.Now()
	m.transcript.scrolledUp = 0
}

// closeDialog also interrupts the work behind an approval that the person backs out of.
func (m *model) closeDialog(isAnswered bool) {
	if !isAnswered && m.showsApproval() {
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
