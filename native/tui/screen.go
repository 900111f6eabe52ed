// Package tui is the screen of "ambit chat", on Bubble Tea. It knows nothing of agents. A session runs
// beside it as plain sequential code, which prints, reads lines and asks questions through a Screen.
// All that it shows is a term.Text, so no text can send the terminal a control sequence.
package tui

import (
	"context"
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"

	"ambit/native/term"
)

// Terminal is where a Screen is drawn.
type Terminal struct {
	In   io.Reader
	Out  io.Writer
	Env  map[string]string
	Home string
	// IsFullScreen takes the whole window. Otherwise the chat is printed into the terminal's own scrollback.
	IsFullScreen bool
}

// Screen is a session's handle on the terminal. Only the session's goroutine may call its methods.
type Screen struct {
	program *tea.Program
}

// Run shows the screen for as long as session runs. The session's context ends when the person leaves.
func Run(ctx context.Context, terminal Terminal, session func(context.Context, *Screen) error) (err error) {
	const framesPerSecond = 120
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	screen := &Screen{program: tea.NewProgram(newModel(terminal, leave),
		tea.WithInput(terminal.In),
		tea.WithOutput(terminal.Out),
		tea.WithFPS(framesPerSecond),
		tea.WithoutSignalHandler(),
	)}
	ended := make(chan error)
	go func() {
		_, err := screen.program.Run()
		leave()
		ended <- err
	}()
	// This gives the terminal back even if the session panics.
	defer func() {
		screen.change((*model).finish)
		err = errors.Join(err, <-ended)
	}()
	return session(ctx, screen)
}

// change is a message that changes the model on Bubble Tea's own goroutine.
type change func(*model)

func (s *Screen) change(apply change) { s.program.Send(apply) }

// Block draws one part of the transcript. It may be called again after a resize, on another goroutine.
type Block func(*term.Page)

// Print adds a block to the transcript, after a blank line.
func (s *Screen) Print(block Block) { s.change(func(m *model) { m.print(block, false) }) }

// PrintTight is Print for an item of a list, such as a step. There is no blank line between two such blocks.
func (s *Screen) PrintTight(block Block) { s.change(func(m *model) { m.print(block, true) }) }

// Stream adds a piece to a reply in Markdown, which ends with the next block, question or Work.
func (s *Screen) Stream(piece string) { s.change(func(m *model) { m.stream(piece) }) }

// Reason adds a piece to the reasoning that is shown beside the activity.
func (s *Screen) Reason(piece string) { s.change(func(m *model) { m.activity.addReasoning(piece) }) }

// SetActivity says what the session is busy with.
func (s *Screen) SetActivity(text string) {
	s.change(func(m *model) {
		m.endStream()
		m.activity.describe(text)
	})
}

// Work runs work with a context that Esc ends.
func (s *Screen) Work(ctx context.Context, work func(context.Context)) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	s.change(func(m *model) { m.activity.start(interrupt) })
	work(ctx)
	s.change(func(m *model) {
		m.endStream()
		m.activity.stop()
	})
}

// Prompt is what surrounds the input. Its functions are called on another goroutine.
type Prompt struct {
	// Status returns the parts of the status line.
	Status func() []term.Text
	// Complete returns what the input's last word could become. isFirst is set if that is its only word.
	Complete   func(word string, isFirst bool) []Completion
	OnShiftTab func()
}

// Completion is a word that the input could go on with.
type Completion struct {
	Text   string
	Detail string
}

// SetPrompt shows the input, or changes what surrounds it.
func (s *Screen) SetPrompt(prompt Prompt) { s.change(func(m *model) { m.prompt = prompt }) }

// SetHistory gives the lines of earlier sessions, oldest first.
func (s *Screen) SetHistory(lines []string) { s.change(func(m *model) { m.input.setHistory(lines) }) }

// Message is what the person has sent.
type Message struct {
	Text string
	// Typed is Text as it was in the input, with a label in place of each long paste.
	Typed string
}

// ReadMessage waits for the person's next message. ok is false if they have left.
func (s *Screen) ReadMessage(ctx context.Context) (message Message, ok bool) {
	answer := make(chan Message, 1)
	s.change(func(m *model) { m.reader = answer })
	select {
	case message = <-answer:
		return message, true
	case <-ctx.Done():
		return Message{}, false
	}
}

// Approve is Choose for a question about a step, whose options have keys. If the person
// backs out, or writes a message in place of an answer, that also interrupts the Work.
func (s *Screen) Approve(ctx context.Context, menu Menu) (index int, ok bool) {
	shown := &approvalDialog{Menu: menu, initial: menu.Selected}
	if !s.await(ctx, shown) {
		return 0, false
	}
	return shown.Selected, true
}

// Choose shows a menu, and returns the index of the chosen option. ok is false if the person backed out.
func (s *Screen) Choose(ctx context.Context, menu Menu) (index int, ok bool) {
	shown := &menuDialog{Menu: menu}
	if !s.await(ctx, shown) {
		return 0, false
	}
	return shown.chosen, true
}

// AskText asks for one line. ok is false if the person backed out.
func (s *Screen) AskText(ctx context.Context, field Field) (text string, ok bool) {
	shown := &fieldDialog{Field: field}
	if !s.await(ctx, shown) {
		return "", false
	}
	return shown.text(), true
}

// await shows a dialog until it is closed, and reports whether it was answered.
func (s *Screen) await(ctx context.Context, shown dialog) bool {
	closed := make(chan bool, 1)
	s.change(func(m *model) { m.openDialog(shown, closed) })
	select {
	case isAnswered := <-closed:
		return isAnswered
	case <-ctx.Done():
		s.change(func(m *model) { m.dialog = nil })
		return false
	}
}
