//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ambit/core/api"
)

const serversFile = ".cursor/mcp.json"

// homeWithServers returns a home whose Cursor has these commands as its servers.
func (b *bench) homeWithServers(commands ...[]string) string {
	servers := map[string]any{}
	for i, argv := range commands {
		servers[fmt.Sprint(filepath.Base(argv[0]), "-", i)] = map[string]any{"command": argv[0], "args": argv[1:]}
	}
	home := must(os.MkdirTemp(b.scratch, "home"))
	// The empty list of imports keeps mcporter from reading other files.
	write(home, serversFile, indented(map[string]any{"mcpServers": servers, "imports": []string{}}))
	return home
}

func (b *bench) verifyIn(home string) process {
	return b.command(home, "verify", "--exit-code", "tool-protocol")
}

func referenceServers() [][]string {
	return [][]string{
		{installed("servers", "mcp-server-everything")},
		{installed("servers", "mcp-server-filesystem"), "."},
		{installed("servers", "mcp-server-memory")},
	}
}

func (b *bench) verify() {
	b.verifySlowServers()
	b.verifyRealServers()
	b.weigh()
}

func (b *bench) verifySlowServers() {
	slowServer := []string{must(filepath.Abs(".tools/fake")), "server", "-delay", "1s"}
	var twenty, one measurement
	measure(3,
		trial{b.verifyIn(b.homeWithServers(slices.Repeat([][]string{slowServer}, 20)...)), &twenty},
		trial{b.verifyIn(b.homeWithServers(slowServer)), &one},
	)
	b.compare("verify 20 slow servers, over one", 3, twenty, one)
}

func (b *bench) verifyRealServers() {
	home := b.homeWithServers(referenceServers()...)
	mcporter := process{
		home: home,
		argv: []string{installed("peers", "mcporter"), "list", "--config", filepath.Join(home, serversFile)},
	}
	mcporter.expect("3 healthy")
	var ambit, peer measurement
	measure(5, trial{b.verifyIn(home), &ambit}, trial{mcporter, &peer})
	b.compare("verify three real servers, over mcporter list", 1, ambit, peer)
}

// weigh holds Ambit's estimate of each server's tokens against a real tokenizer.
func (b *bench) weigh() {
	servers := referenceServers()
	for _, program := range []string{"playwright-mcp", "context7-mcp", "mcp-server-sequential-thinking"} {
		servers = append(servers, []string{installed("peers", program)})
	}
	home := b.homeWithServers(servers...)
	b.verifyIn(home).output()
	var listing api.Setup
	check(json.Unmarshal(b.command(home, "setup", "--json").output(), &listing))
	tokenizer := process{
		home: home,
		argv: []string{"node", must(filepath.Abs("scripts/servers/tokens.mjs")), filepath.Join(home, serversFile)},
	}
	var counted map[string]float64
	check(json.Unmarshal(tokenizer.output(), &counted))

	var worst float64
	var percents []string
	for _, entry := range listing.Entries {
		if count, ok := counted[string(entry.ID)]; ok {
			percentOff := 100 * (float64(entry.Tokens)/count - 1)
			worst = max(worst, math.Abs(percentOff))
			percents = append(percents, fmt.Sprintf("%+.1f", percentOff))
		}
	}
	b.report("weigh against o200k_base, worst of six servers", worst, 10, "%", strings.Join(percents, " "))
}
