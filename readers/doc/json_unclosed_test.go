package doc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ambit/readers/doc"
)

const indentedConfig = `{
  "mcpServers": {
    "first": {
      "command": "npx",
      "args": [
        "-y",
        "first {"
      ],
      "env": {
        "MODE": "a"
      }
    },
    // The second is on one line.
    "second": {"url": "https://second.example"},
    "third": {
      "command": "third"
    }
  },
  "theme": "dark"
}`

// Each closing bracket but the last is taken out in turn, with its line and without.
func TestAMissingBracketIsFoundByTheIndentation(t *testing.T) {
	openerLines := map[int]int{8: 5, 11: 9, 12: 3, 17: 15, 18: 2}
	for _, unit := range []string{"  ", "    ", "\t"} {
		lines := strings.Split(strings.ReplaceAll(indentedConfig, "  ", unit), "\n")
		for closerLine, openerLine := range openerLines {
			withoutLine := slices.Delete(slices.Clone(lines), closerLine-1, closerLine)
			withoutBracket := slices.Clone(lines)
			withoutBracket[closerLine-1] = strings.NewReplacer("}", "", "]", "").Replace(lines[closerLine-1])
			for _, broken := range [][]string{withoutLine, withoutBracket} {
				text := strings.Join(broken, "\n")
				_, err := doc.Parse([]byte(text), doc.UnknownSyntax)
				want := fmt.Sprintf("on line %d is not closed; going by the indentation", openerLine)
				if err == nil || err.Line != closerLine-1 || !strings.Contains(err.Cause, want) {
					t.Errorf("got %v, want %q on line %d, for\n%s", err, want, closerLine-1, text)
				}
			}
		}
	}
}

func TestAMissingBracketOfAnEntryOnOneLine(t *testing.T) {
	text := strings.Replace(indentedConfig, `example"},`, `example",`, 1)
	_, err := doc.Parse([]byte(text), doc.JSON)
	const want = `line 14: the "{" on line 14 is not closed; going by the indentation, a "}" is missing after this line`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestTheIndentationIsNotBlamedWhereItSaysNothing(t *testing.T) {
	flush := strings.ReplaceAll(indentedConfig, "  ", "")
	for name, text := range map[string]string{
		"no indentation":     strings.Replace(flush, "},\n//", "//", 1),
		"the last bracket":   strings.TrimSuffix(indentedConfig, "}"),
		"an earlier mistake": strings.NewReplacer(`"npx",`, `"npx"`, "    }\n  },", "  },").Replace(indentedConfig),
	} {
		_, err := doc.Parse([]byte(text), doc.JSON)
		if err == nil || strings.Contains(err.Cause, "indentation") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
