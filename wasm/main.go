//go:build js && wasm

// Command wasm is the core for a browser or Node. It defines one global
// function, ambit(request), which takes a call.Request as a JSON string and
// returns the answer as one.
package main

import (
	"syscall/js"

	"ambit/readers/call"
	"ambit/readers/load"
)

func main() {
	loader := load.New()
	answer := func(_ js.Value, args []js.Value) any {
		request := ""
		if len(args) > 0 && args[0].Type() == js.TypeString {
			request = args[0].String()
		}
		return string(call.Answer(loader, []byte(request)))
	}
	js.Global().Set("ambit", js.FuncOf(answer))
	// JavaScript can call the function only while the program runs, so main never returns.
	select {}
}
