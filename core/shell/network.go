package shell

import (
	"strings"

	"ambit/core/words"
)

// downloaders are the programs whose operands are URLs.
const downloaders = "curl wget http https xh aria2c lynx w3m"

// FetchedURLs returns the addresses that a program such as curl is given. One may lack its scheme.
func FetchedURLs(argv []string) []string {
	const valueOptions = `-A -b -c -d -D -e -F -H -K -m -o -P -r -T -u -w -X --data --data-raw --data-binary --form
		--header --output --output-document --request --user --user-agent --upload-file --cookie --max-time --json`
	command := Command{Argv: argv}
	if len(argv) == 0 || !words.InList(downloaders, command.Name()) {
		return nil
	}
	options := valueOptions
	if command.Name() == "wget" {
		options += " -O"
	}
	parsed := ParseOptions(argv[1:], options+" --url")
	var urls []string
	for _, operand := range append(parsed.Operands, parsed.Values("--url")...) {
		if strings.ContainsAny(operand, ".:") || !IsKnown(operand) || strings.HasPrefix(operand, "localhost") {
			urls = append(urls, operand)
		}
	}
	return urls
}

// UsesNetwork reports whether the command is known to need another machine.
func (c *Command) UsesNetwork() bool {
	argv := append(c.NormalizedArgv(), "", "")
	switch argv[0] {
	case "git":
		return words.InList("push pull fetch clone ls-remote", argv[1])
	case "npm", "pnpm", "yarn", "bun", "pip", "pip3", "uv", "cargo", "go", "gem":
		return words.InList("install i add ci get publish", argv[1])
	}
	return words.InList(downloaders+" ssh scp gh", argv[0])
}
