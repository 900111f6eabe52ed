// Command site writes the static site's page, wasm and starting data into a folder,
// or with -serve serves that folder on loopback.
package main

import (
	_ "embed" // for llms.txt
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"

	"ambit/native/page"
	"ambit/readers/call"
	"ambit/readers/load"
)

//go:embed llms.txt
var llmsText string

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", "dist/site", "the site's folder")
	wasm := flag.String("wasm", "dist/linked.wasm", "the wasm as Go has linked it")
	port := flag.String("serve", "", "serve on this port of 127.0.0.1")
	flag.Parse()
	if *port != "" {
		log.Fatal(serveUnderSubPath(*dir, *port))
	}
	if err := writeSite(*dir, *wasm); err != nil {
		log.Fatal(err)
	}
}

func writeSite(dir, linkedWasm string) error {
	start, err := json.Marshal(call.NewStart(load.New()))
	if err != nil {
		return err
	}
	linked, err := os.ReadFile(linkedWasm)
	if err != nil {
		return err
	}
	wasm, err := joinDataSegments(linked)
	if err != nil {
		return err
	}
	files := map[string]string{
		"ambit.wasm": string(wasm),
		"index.html": page.Site.HTML(),
		"app.js":     page.Script,
		"app.css":    page.Style,
		"start.json": string(start),
		"llms.txt":   llmsText,
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// serveUnderSubPath serves dir at /ambit/. GitHub Pages serves a project under its name, so the demo
// and the tests do too.
func serveUnderSubPath(dir, port string) error {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+port)
	if err != nil {
		return err
	}
	http.Handle("/ambit/", http.StripPrefix("/ambit/", http.FileServer(http.Dir(dir))))
	http.Handle("/{$}", http.RedirectHandler("/ambit/", http.StatusFound))
	fmt.Printf("The site is at http://%s/ambit/\n", listener.Addr())
	return http.Serve(listener, nil)
}
