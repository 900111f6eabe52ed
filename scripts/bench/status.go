//go:build unix

package main

import "os/exec"

func (b *bench) status() {
	home := b.home(40, 500<<10)
	// This is the real program, and not a version manager's shim in front of it.
	node := string(must(exec.Command("node", "-e", "process.stdout.write(process.execPath)").Output()))
	var status, emptyNode measurement
	measure(41,
		trial{b.command(home, "status"), &status},
		trial{process{home: home, argv: []string{node, "-e", "0"}}, &emptyNode},
	)
	b.compare("status on 40 servers, over node -e 0", 1, status, emptyNode)
	b.report("status on 40 servers, peak memory", status.peakMiB, 50, " MiB", "")
}

func (b *bench) scaling() {
	var large, small measurement
	measure(11,
		trial{b.command(b.home(10_000, 0), "status"), &large},
		trial{b.command(b.home(1_000, 0), "status"), &small},
	)
	b.compare("status on 10,000 servers, over 1,000", 12, large, small)
}
