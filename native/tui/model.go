package tui

import (
	"cmp"
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"ambit/native/markdown"
	"ambit/native/term"
)

// model is the state of the screen.
type model struct {
	canvas       term.Canvas
	height       int
	isFullScreen bool
	// leave ends the session.
	leave context.CancelFunc

	transcript transcript
	// streamed is the end of a reply, which may still change its layout.
	streamed string
	activity activity
	prompt   Prompt
	input    input

	// reader is set while the session waits for a message. queued has those that were sent meanwhile.
	reader chan<- Message
	queued []Message

	dialog       dialog
	dialogClosed chan<- bool
	dialogOpened time.Time

	// isAboutToLeave is set after one Ctrl+C on an empty input.
	isAboutToLeave bool
	isFinished     bool
}

func newModel(terminal Terminal, leave context.CancelFunc) *model {
	canvas := term.Canvas{UseColour: term.WantsColour(terminal.Env), Home: terminal.Home}
	return &model{canvas: canvas, isFullScreen: terminal.IsFullScreen, leave: leave, input: newInput()}
}

// The messages that the model sends itself.
type (
	tick    struct{}
	printed struct{}
)

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch message := message.(type) {
	case change:
		message(m)
	case tea.WindowSizeMsg:
		m.resize(message.Width, message.Height)
	case tea.KeyPressMsg:
		command = m.press(message)
	case tea.PasteMsg:
		m.paste(message.Content)
	case tea.MouseWheelMsg:
		m.scrollByWheel(message.Button)
	case tick:
		m.activity.isTickDue = false
	case printed:
		m.transcript.isPrinting = false
	}
	if m.reader != nil && len(m.queued) > 0 {
		m.reader <- m.queued[0]
		m.reader = nil
		m.queued = m.queued[1:]
	}
	return m, tea.Batch(command, m.activity.nextTick(), m.printOrQuit())
}

func (m *model) resize(width, height int) {
	// A terminal that nobody has given a size reports zeros.
	const (
		defaultWidth  = 80
		defaultHeight = 24
	)
	m.canvas.Width = cmp.Or(width, defaultWidth)
	m.height = cmp.Or(height, defaultHeight)
	m.input.area.SetWidth(m.canvas.Width - 1)
	m.transcript.forgetLayout()
}

// printOrQuit sends the next lines to the scrollback. Once the session has ended and none are left, it quits.
func (m *model) printOrQuit() tea.Cmd {
	if m.transcript.isPrinting || m.height == 0 {
		return nil
	}
	if !m.isFullScreen {
		if lines := m.transcript.takeLines(m.canvas, m.height-m.maxLiveHeight()); lines != nil {
			m.transcript.isPrinting = true
			// Bubble Tea would print nothing for one blank line.
			text := cmp.Or(strings.Join(lines, "\n"), " ")
			return tea.Sequence(tea.Println(text), func() tea.Msg { return printed{} })
		}
	}
	if m.isFinished {
		return tea.Quit
	}
	return nil
}

func (m *model) finish() {
	m.endStream()
	m.activity.stop()
	m.isFinished = true
	// A full screen is gone when the chat ends, so its last block is printed like an inline one.
	if m.isFullScreen {
		m.isFullScreen = false
		m.transcript.keepOnlyLast()
	}
}

func (m *model) print(block Block, isTight bool) {
	m.endStream()
	m.transcript.add(block, isTight)
}

func (m *model) stream(piece string) {
	settled, rest := markdown.CutSettled(m.streamed + piece)
	m.streamed = rest
	m.activity.reasoning = ""
	m.addMarkdown(settled)
}

func (m *model) endStream() {
	m.addMarkdown(m.streamed)
	m.streamed = ""
}

func (m *model) addMarkdown(text string) {
	if strings.TrimSpace(text) != "" {
		m.transcript.add(Markdown(text), false)
	}
}

// Markdown returns the block for a model's reply.
func Markdown(text string) Block {
	return func(p *term.Page) { markdown.Write(p, text) }
}
