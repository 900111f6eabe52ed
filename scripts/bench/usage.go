//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"ambit/native/fake"
)

// logsOf returns a first "ambit usage" on so many bytes of logs, whose total it has checked.
func (b *bench) logsOf(size int) process {
	home := must(os.MkdirTemp(b.scratch, "home"))
	totals := must(fake.WriteClaudeLogs(home, 1, size))
	first := process{home: home, argv: []string{b.ambit, "usage", "--json"}, before: func() { check(os.RemoveAll(filepath.Join(home, ".local"))) }}
	first.expect(fmt.Sprintf(`"total_tokens": %d,`, totals.Total()))
	first.argv = first.argv[:2]
	return first
}

func (b *bench) usage() {
	first := b.logsOf(200e6)
	peer := process{home: first.home, argv: []string{installed("peers", "ccusage"), "daily", "--offline"}}
	peer.expect("Total")
	m := measure(7, peer, first, process{home: first.home, argv: first.argv})
	b.compare("first usage on 200 MB, over ccusage", 1, []measurement{m[1], m[0]})
	b.compare("second usage on 200 MB, over ccusage", 0.1, []measurement{m[2], m[0]})
	b.report("usage on 200 MB, peak memory", max(m[1].peak, m[2].peak), 100, " MiB", fmt.Sprintf("ccusage takes %.0f MiB", m[0].peak))
	check(os.RemoveAll(first.home))

	first = b.logsOf(2e9)
	m = measure(1, first, process{home: first.home, argv: first.argv})
	b.report("usage on 2 GB, peak memory", max(m[0].peak, m[1].peak), 200, " MiB", fmt.Sprintf("first %s, second %s", m[0], m[1]))
	check(os.RemoveAll(first.home))
}
