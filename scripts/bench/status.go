//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

func (b *bench) status() {
	home := b.home(40, 500<<10)
	// This is the real program, and not a version manager's shim in front of it.
	node := string(must(exec.Command("node", "-e", "process.stdout.write(process.execPath)").Output()))
	project := writeLargeProject(home)
	setupInProject := b.command(home, "setup")
	setupInProject.dir = project
	setupInProject.expect("What this project uses")
	statusInProject := b.command(home, "status")
	statusInProject.dir = project
	chat := b.command(home, "chat", "--provider", "ollama")
	chat.dir = project
	// The status line is the last part of the prompt to be drawn, once the agent is ready for a message.
	chat.shows = "mode default"
	var status, inProject, prompt, emptyNode measurement
	measure(41,
		trial{b.command(home, "status"), &status},
		trial{statusInProject, &inProject},
		trial{chat, &prompt},
		trial{process{home: home, argv: []string{node, "-e", "0"}}, &emptyNode},
	)
	b.compare("status on 40 servers, over node -e 0", 1, status, emptyNode)
	b.compare("the same in a project of 100,000 files", 1, inProject, emptyNode)
	b.compare("the prompt of chat in that project, over the same", 2, prompt, emptyNode)
	b.report("status on 40 servers, peak memory", status.peakMiB, 50, " MiB", "")
}

// writeLargeProject makes a workspace of 20 packages with 100,000 files, a tenth of them in its root.
func writeLargeProject(home string) string {
	const packages, filesInPackage, filesInRoot = 20, 4500, 10_000
	project := filepath.Join(home, "project")
	dependencies := map[string]any{"next": "16", "stripe": "19", "@sentry/nextjs": "10"}
	for number := range 50 {
		dependencies[fmt.Sprintf("library-%d", number)] = "1"
	}
	write(project, ".git/HEAD", []byte("ref: refs/heads/main\n"))
	write(project, "vercel.json", []byte("{}"))
	write(project, "package-lock.json", indented(map[string]any{"packages": otherProjects(1 << 20)}))
	write(project, "package.json", indented(map[string]any{
		"workspaces": []string{"packages/*"},
		"scripts":    map[string]any{"test": "vitest run"},
	}))
	for number := range filesInRoot {
		write(project, fmt.Sprintf("note-%d.md", number), nil)
	}
	for member := range packages {
		folder := filepath.Join(project, "packages", fmt.Sprintf("package-%d", member))
		write(folder, "package.json", indented(map[string]any{"dependencies": dependencies}))
		for number := range filesInPackage {
			write(folder, fmt.Sprintf("src/part-%d/file-%d.ts", number%45, number), nil)
		}
	}
	return project
}

func (b *bench) scaling() {
	var large, small measurement
	measure(11,
		trial{b.command(b.home(10_000, 0), "status"), &large},
		trial{b.command(b.home(1_000, 0), "status"), &small},
	)
	b.compare("status on 10,000 servers, over 1,000", 12, large, small)
}
