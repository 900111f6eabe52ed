package agent

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"ambit/core/authority"
	"ambit/core/words"
	"ambit/native/files"
	"ambit/native/llm"
)

// Prompt is a person's message.
type Prompt struct {
	Text string
	// Typed is the part of Text that is from no paste, pipe or chat command. Only it can attach a file.
	Typed string
}

// NotePreface starts what Ambit adds to a person's message.
const NotePreface = "\n\n[Ambit: "

// composeMessage returns a prompt with the files that it mentions, and with Ambit's notes for the model.
func (a *Agent) composeMessage(prompt Prompt) llm.Message {
	message := llm.Prompt(a.maskKeys(prompt.Text))
	if message.Text != prompt.Text {
		a.warn("Your message holds a key, which the model gets masked.")
	}
	if mode := a.Plane.CurrentMode(); mode != a.toldMode {
		a.tellMode(mode)
	}
	for _, note := range a.pendingNotes {
		message.Text += NotePreface + note + "]"
	}
	a.pendingNotes = nil
	a.fitOutputToWindow(a.main)
	for _, name := range a.mentionedFiles(prompt.Typed) {
		if err := a.attach(&message, name); err != nil {
			a.warn("%s was not attached: %s.", name, err)
		}
	}
	return message
}

// tellMode tells the model only of plan mode. In the others it need not act differently.
func (a *Agent) tellMode(mode authority.Mode) {
	switch {
	case mode == authority.Plan:
		a.tellModel("Plan mode is on, and refuses every change. Read, and then propose a plan.")
	case a.toldMode == authority.Plan, a.toldMode == "":
		a.tellModel("Plan mode is off.")
	}
	a.toldMode = mode
}

// mentionedFiles returns the names of the files that follow an "@" at the start of
// a word. A name with a space is written in double quotes. Any other "@" is plain text.
func (a *Agent) mentionedFiles(text string) []string {
	var names []string
	for _, mention := range regexp.MustCompile(`(?:^|\s)@(?:"([^"\n]+)"|(\S+))`).FindAllStringSubmatch(text, -1) {
		written := mention[1] + mention[2]
		name := a.fileMeantBy(written)
		switch {
		case name == "" && strings.ContainsAny(strings.TrimRight(written, "."), "./"):
			a.inform("%s is no file, so nothing was attached for it.", written)
		case name != "" && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}

// fileMeantBy returns the name of the file that a mention is, less any punctuation or line number after it, or "".
func (a *Agent) fileMeantBy(written string) string {
	withoutPunctuation := strings.TrimRight(written, ".,;:!?)")
	withoutLine, _, _ := strings.Cut(withoutPunctuation, ":")
	for _, name := range []string{written, withoutPunctuation, withoutLine} {
		if info, err := os.Stat(a.realPathOfMention(name)); err == nil && info.Mode().IsRegular() {
			return name
		}
	}
	return ""
}

func (a *Agent) realPathOfMention(name string) string {
	if rest, isInHome := strings.CutPrefix(name, "~/"); isInHome {
		name = path.Join(a.Plane.Bounds.Home, rest)
	}
	return a.Plane.Bounds.RealPath(name)
}

// attach adds a file to a message: a picture from anywhere, or a text from the project, as the read tool gives it.
func (a *Agent) attach(message *llm.Message, name string) error {
	file := a.realPathOfMention(name)
	if words.InList(".png .jpg .jpeg .gif .webp", strings.ToLower(path.Ext(file))) {
		image, err := a.readImage(file)
		if err != nil {
			return err
		}
		message.Images = append(message.Images, image)
		a.inform("Attached the picture %s.", name)
		return nil
	}
	if err := a.Plane.CheckRead(file, a.Plane.Bounds.Project); err != nil {
		return err
	}
	text, err := a.readFile(a.main, file, 1)
	if err != nil {
		return err
	}
	message.Text += fmt.Sprintf("%sthe content of %s follows.]\n%s", NotePreface, name, text)
	a.inform("Attached %s.", name)
	return nil
}

func (a *Agent) readImage(file string) (llm.Image, error) {
	// Anthropic takes 5 MB, counted after base64.
	const maxBytes = 3_750_000
	if err := a.Plane.CheckRead(file, path.Dir(file)); err != nil {
		return llm.Image{}, err
	}
	data, err := files.Read(file)
	if err != nil {
		return llm.Image{}, err
	}
	mediaType := http.DetectContentType(data)
	switch {
	case !words.InList("image/png image/jpeg image/gif image/webp", mediaType):
		return llm.Image{}, errors.New("it is not a PNG, JPEG, GIF or WebP picture")
	case len(data) > maxBytes:
		return llm.Image{}, errors.New("it is larger than 3.75 MB; scale it down")
	}
	return llm.Image{MediaType: mediaType, Data: data}, nil
}
