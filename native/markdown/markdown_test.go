package markdown

import (
	"slices"
	"strings"
	"testing"

	"ambit/native/term"
)

const reply = "# Title\n\nA List<T> with **bold**, `code` and a [link](https://a.example), long enough to wrap.\n\n" +
	"2. second\n   - inner\n3. third\n\n````md\n```\n\nstill\tcode\n```\n````\n\n" +
	"| Name | Says |\n|---|---|\n| one | a cell that is too long for its narrow column |\n\n> quoted &#27;[2J\n"

const laidOut = `Title

A List<T> with bold, code and a link
(https://a.example), long enough to
wrap.

2. second
   - inner
3. third

  ` + "```\n\n  still    code\n  ```" + `

Name  Says
one   a cell that is too long for its
      narrow column

│ quoted �[2J`

func render(text string) string {
	return strings.Join(term.Canvas{Width: 40}.Lines(func(p *term.Page) { Write(p, text) }), "\n")
}

func TestLayout(t *testing.T) {
	if got := render(reply); got != laidOut {
		t.Errorf("got:\n%s", got)
	}
}

func TestCodeOutsideBackticksKeepsItsMarks(t *testing.T) {
	if got := render("__init__.py has *one* ***2***, and 2*3*4"); got != "__init__.py has one 2, and 2*3*4" {
		t.Errorf("got %q", got)
	}
}

func TestAPipeInTheCodeOfACellLosesNothing(t *testing.T) {
	got := render("| Type | Use |\n|---|---|\n| `a | b` | first |\n| `c \\| d` | second |\n\n```\n| `e | f`\n```")
	if want := "Type   Use\na | b  first\nc | d  second\n\n  | `e | f`"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAStreamLooksLikeTheWhole(t *testing.T) {
	for size := 1; size < 40; size++ {
		var blocks []string
		pending := ""
		for piece := range slices.Chunk([]byte(reply), size) {
			var settled string
			if settled, pending = CutSettled(pending + string(piece)); settled != "" {
				blocks = append(blocks, render(settled))
			}
		}
		if got := strings.Join(append(blocks, render(pending)), "\n\n"); got != laidOut || blocks == nil {
			t.Fatalf("in pieces of %d bytes:\n%s", size, got)
		}
	}
}
