// Package released_test holds the programs to what version 0.1 promised: its commands, exit codes, JSON, MCP tools,
// HTTP routes, wasm call and ambit.toml, and the files that it left on people's machines.
//
// The tests only build and run programs, so no change to Ambit's insides should touch them. The files in testdata
// were written by version 0.1 and are never written again; a later release adds files of its own. Each is checked
// as a subset: adding passes, and removing, renaming or retyping fails. No sentence is pinned.
//
// To check that a new test is true of a release, name that release's program:
//
//	go test ./native/released -ambit /path/to/ambit
package released_test
