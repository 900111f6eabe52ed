//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func (b *bench) page() {
	b.report("the wasm, gzipped", gzippedSize("ambit.wasm")/1e6, 2.8, " MB", "")
	scriptAndStyle := gzippedSize("app.js") + gzippedSize("worker.js") + gzippedSize("app.css")
	b.report("script and style, gzipped", scriptAndStyle/1e3, 90, " KB", "")

	snapshot := filepath.Join(b.scratch, "sample.html")
	b.command(b.scratch, "share", "--demo", "--out", snapshot).output()
	b.report("a snapshot of the sample", float64(must(os.Stat(snapshot)).Size())/1e3, 250, " KB", "")

	browser := exec.Command("node", "site/bench.js")
	browser.Stderr = os.Stderr
	var millis struct{ FirstScreen, Report, Verdicts, Keystroke, Frame float64 }
	check(json.Unmarshal(must(browser.Output()), &millis))
	reportFrames := func(what string, took float64) {
		b.report(what, took/millis.Frame, 2, " frames", fmt.Sprintf("%.1fms, a frame being %.1fms", took, millis.Frame))
	}
	reportFrames("answer to painted report, 50 servers", millis.Report)
	reportFrames("answer to painted verdicts", millis.Verdicts)
	fmt.Printf("        from the key to the painted verdicts, with the core's work, takes %.0fms\n", millis.Keystroke)
	fmt.Printf("ok      the first screen is drawn %.0fms after the request, with the wasm held back\n",
		millis.FirstScreen)
}

func gzippedSize(name string) float64 {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write(must(os.ReadFile("dist/site/" + name))))
	check(writer.Close())
	return float64(packed.Len())
}
