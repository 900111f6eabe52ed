package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```")

// Every console block in the manual is a command and all that it prints.
func TestConsoleBlocksAreTrue(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	scripts := t.TempDir()
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		for i, block := range consoleBlock.FindAllSubmatch(text, -1) {
			command := block[1]
			output := block[2]
			script := fmt.Sprintf("exec %s\ncmp stdout want\n-- want --\n%s", command, output)
			name := fmt.Sprintf("%s-%d.txtar", filepath.Base(page), i)
			must(t, os.WriteFile(filepath.Join(scripts, name), []byte(script), 0o600))
		}
	}
	runScripts(t, scripts)
}
