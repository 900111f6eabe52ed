// Package page embeds the built page, and writes the HTML that loads it: for the static site, for
// "ambit web" and for a shared snapshot.
package page

import (
	"crypto/sha256"
	_ "embed" // for the directives below
	"encoding/base64"
	"encoding/json"
	"strings"

	"ambit/core/api"
)

var (
	// Script is the bundle, built from site/src by "make bundle".
	//go:embed assets/app.js
	Script string
	// Style is the page's style sheet, built in the same way.
	//go:embed assets/app.css
	Style string
	// LiveScript is the bundle of the live view of an agent.
	//go:embed assets/live.js
	LiveScript string
	// LiveStyle is the style sheet of that view.
	//go:embed assets/live.css
	LiveStyle string
	// A snapshot has a bundle of its own, with only the map.
	//go:embed assets/share.js
	shareScript string
	//go:embed assets/share.css
	shareStyle string
	//go:embed index.html
	htmlTemplate string
)

// Source is where a page gets the data that it shows.
type Source string

// The sources of a page's data.
const (
	Site  Source = "site"  // the wasm build, which runs in a worker
	Web   Source = "web"   // the server of "ambit web"
	Share Source = "share" // JSON inside the HTML file
)

// basePolicy starts every Content-Security-Policy. It allows only "data:" images, which are the icon
// and the map while it is being saved as a PNG.
const basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "

// Policy returns the Content-Security-Policy of a page that is served over HTTP.
func (s Source) Policy() string {
	scripts := "script-src 'self'; "
	if s == Site {
		scripts = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; "
	}
	return basePolicy + scripts + "style-src 'self'; connect-src 'self'"
}

// HTML returns a page that loads app.js and app.css from its own folder.
func (s Source) HTML() string {
	return s.fillTemplate(s.Policy(), `<link rel="stylesheet" href="app.css">`, `<script src="app.js"></script>`)
}

func (s Source) fillTemplate(policy, styleTag, scriptTags string) string {
	replacer := strings.NewReplacer(
		"{policy}", policy,
		"{style}", styleTag,
		"{source}", string(s),
		"{script}", scriptTags,
	)
	return replacer.Replace(htmlTemplate)
}

// Snapshot returns a self-contained HTML file that shows chart. Its policy forbids every request.
func Snapshot(chart api.Chart) (string, error) {
	// Marshal escapes "<", so a name in the chart cannot close the script element.
	data, err := json.Marshal(chart)
	if err != nil {
		return "", err
	}
	policy := basePolicy + "script-src " + hashSource(shareScript) + "; style-src " + hashSource(shareStyle)
	styleTag := "<style>" + shareStyle + "</style>"
	dataTag := `<script type="application/json" id="chart">` + string(data) + "</script>"
	scriptTag := "<script>" + shareScript + "</script>"
	return Share.fillTemplate(policy, styleTag, dataTag+"\n"+scriptTag), nil
}

// hashSource returns the Content-Security-Policy source that allows exactly this inline text.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
