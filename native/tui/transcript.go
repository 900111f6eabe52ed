package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ambit/native/term"
)

// transcript is all that a session has printed. An inline screen hands it to the
// terminal's scrollback, and a full screen keeps it to lay it out again after a resize.
type transcript struct {
	blocks []spacedBlock
	// lines has the first laidOut of the blocks.
	lines   []string
	laidOut int
	// endsTight is set if the last block was an item of a list.
	endsTight bool

	// isPrinting is set while lines are on their way to the scrollback. Two such commands could pass each other.
	isPrinting bool
	// scrolledUp counts the rows of a full screen that are below what it shows.
	scrolledUp int
}

type spacedBlock struct {
	draw         Block
	followsBlank bool
}

func (t *transcript) add(block Block, isTight bool) {
	t.blocks = append(t.blocks, spacedBlock{draw: block, followsBlank: !isTight || !t.endsTight})
	t.endsTight = isTight
}

func (t *transcript) forgetLayout() {
	if t.laidOut > 0 {
		t.lines = nil
		t.laidOut = 0
	}
}

func (t *transcript) keepOnlyLast() {
	t.forgetLayout()
	t.blocks = t.blocks[max(0, len(t.blocks)-1):]
}

func (b spacedBlock) lines(canvas term.Canvas) []string {
	lines := canvas.Lines(b.draw)
	if b.followsBlank {
		return append([]string{""}, lines...)
	}
	return lines
}

// takeLines removes and returns the next lines, of at most maxRows rows. Bubble Tea
// garbles a print that does not fit the window together with what it draws below.
//
// A line stays whole if it can, so that the terminal wraps it, and it is copied as one.
func (t *transcript) takeLines(canvas term.Canvas, maxRows int) []string {
	for _, block := range t.blocks {
		t.lines = append(t.lines, block.lines(canvas)...)
	}
	t.blocks = nil
	var taken []string
	for room := max(1, maxRows); len(t.lines) > 0; {
		rows := wrapRows(t.lines[:1], canvas.Width)
		switch {
		case len(rows) <= room:
			taken = append(taken, t.lines[0])
			t.lines = t.lines[1:]
			room -= len(rows)
		case taken != nil:
			return taken
		default:
			t.lines = slices.Concat(rows[room:], t.lines[1:])
			return rows[:room]
		}
	}
	return taken
}

// visibleRows returns the rows of a full screen that fit in height. tail is a reply that is still arriving.
func (t *transcript) visibleRows(canvas term.Canvas, tail []string, height int) []string {
	for _, block := range t.blocks[t.laidOut:] {
		rows := wrapRows(block.lines(canvas), canvas.Width)
		t.lines = append(t.lines, rows...)
		if t.scrolledUp > 0 && t.laidOut > 0 {
			t.scrolledUp += len(rows)
		}
	}
	t.laidOut = len(t.blocks)
	t.scrolledUp = min(t.scrolledUp, max(0, len(t.lines)-height))
	rows := t.lines[:len(t.lines)-t.scrolledUp]
	if t.scrolledUp > 0 {
		tail = nil
	}
	rows = lastRows(slices.Concat(lastRows(rows, height), tail), height)
	return append(rows, make([]string, height-len(rows))...)
}

func (t *transcript) scrollBy(rows int) { t.scrolledUp = max(0, t.scrolledUp+rows) }

// wrapRows cuts each line that is wider than the terminal into rows.
func wrapRows(lines []string, width int) []string {
	var rows []string
	for _, line := range lines {
		// A character may be two columns wide, and must fit a row.
		rows = append(rows, strings.Split(ansi.Hardwrap(line, max(2, width), true), "\n")...)
	}
	return rows
}

func lastRows(rows []string, count int) []string { return rows[max(0, len(rows)-max(0, count)):] }
