package doc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ambit/readers/skim"
)

// enlarge pads text to the size from which JSON is opened a level at a time.
func enlarge(text string) []byte {
	return []byte(text + strings.Repeat(" ", largeJSONSize))
}

// outline writes a value with the line of every key and value in it.
func outline(node *Node) string {
	parts := []string{fmt.Sprintf("%d:%d:%q", node.Line(), node.Kind(), node.Text())}
	for _, item := range node.Items() {
		parts = append(parts, outline(item))
	}
	for _, member := range node.Members() {
		parts = append(parts, fmt.Sprintf("%d:%q=%s", member.Line, member.Key, outline(member.Value)))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

var parsers = map[string]func([]byte, Syntax) (*Document, *Error){
	"Parse":          Parse,
	"ParseUnchecked": ParseUnchecked,
}

func FuzzALargeFileReadsLikeASmallOne(f *testing.F) {
	f.Add("\n{\"a\" : [1, -2.5e3,true\n, null, \"]\\\"\", {}, [[]]],\n" +
		"\"b\":{\"c\":\n{\"d\":\"\\u00e9\"}, \"c\":{\"\\u0065\":0}}}")
	f.Add("[{\"a\": 1},\n2]")
	f.Add("\uFEFF{\"a\":\r\n{\"b\": 1}}")
	f.Add("{\"a\": {\"b\": {\"c\": 1 // } \"\n}}}")
	f.Add("{\"a\": {\"b\":\n{\"c\": [1,\n2,],}}}")
	f.Add("{\"a\": {\"b\":\n{\"caf\xe9\": \"\xe9\"}}}")
	f.Add("{\"a\": {\"b\":\n{“c”: “d”}}}")
	f.Add("{\"a\": {\"b\":\n{\"c\": x}}}")
	f.Fuzz(func(t *testing.T, text string) {
		width, _ := CodeUnits(enlarge(text))
		if width > 1 {
			t.Skip("the padding is spaces only in UTF-8")
		}
		// The space keeps the end of the text alike in both sizes.
		small, smallErr := Parse([]byte(text+" "), JSON)
		large, largeErr := Parse(enlarge(text), JSON)
		if (smallErr == nil) != (largeErr == nil) {
			t.Fatalf("the small file gives %v, and the large one %v", smallErr, largeErr)
		}
		unchecked, uncheckedErr := ParseUnchecked(enlarge(text), JSON)
		if uncheckedErr != nil && smallErr == nil {
			t.Fatalf("ParseUnchecked refuses what Parse reads: %v", uncheckedErr)
		}
		if uncheckedErr != nil {
			return
		}
		gotUnchecked := outline(unchecked.Root)
		if smallErr != nil {
			return
		}
		want := outline(small.Root)
		if got := outline(large.Root); got != want {
			t.Errorf("Parse gives %s, want %s", got, want)
		}
		hasLoneCR := strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r")
		if gotUnchecked != want && !hasLoneCR {
			t.Errorf("ParseUnchecked gives %s, want %s", gotUnchecked, want)
		}
	})
}

const repeatedServerName = "{\"mcpServers\": {\n\"a\": {\"url\": 1},\n\"a\": {\"url\": 2}}}"

func TestALargeFileReportsARepeatedServerName(t *testing.T) {
	document, err := Parse(enlarge(repeatedServerName), JSON)
	if err != nil {
		t.Fatal(err)
	}
	want := Liberty{Kind: RepeatedKey, Line: 3, Key: "a"}
	if len(document.Liberties) != 1 || document.Liberties[0] != want {
		t.Errorf("got %v, want %v", document.Liberties, want)
	}
}

func TestTheLastOfARepeatedNameCountsInALargeFile(t *testing.T) {
	for name, parse := range parsers {
		document, err := parse(enlarge(repeatedServerName), JSON)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := document.Root.Get("mcpServers", "a", "url").Text(); got != "2" {
			t.Errorf("%s: got %s, want 2", name, got)
		}
	}
}

func TestALargeBrokenFileGetsItsError(t *testing.T) {
	tooDeep := "{\"a\":\n" + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + "}"
	for text, want := range map[string]string{
		"{\"a\": {\n\"b\": [1":          `line 2: the "[" on line 2 is not closed`,
		"{\"a\": {\"b\": 1\n\"c\": 2}}": `line 2: expected "," after the "b" entry`,
		"{\"a\":\nx}":                   "line 2: names and text need double quotes",
		tooDeep:                         "line 2: the file nests more than 200 levels",
	} {
		for name, parse := range parsers {
			_, err := parse(enlarge(text), JSON)
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s of %q: got %v, want %s", name, text, err, want)
			}
		}
	}
}

func TestOnlyParseFindsAMistakeDeepInALargeFile(t *testing.T) {
	data := enlarge("{\"a\": {\"broken\": {\"b\": 1\n\"c\": 2}, \"sound\": {\"d\": 3}}}")
	if _, err := Parse(data, JSON); err == nil || err.Line != 2 {
		t.Errorf("Parse: got %v", err)
	}
	document, err := ParseUnchecked(data, JSON)
	if err != nil {
		t.Fatal(err)
	}
	if got := show(document.Root); got != "(a:(broken:() sound:(d:3)))" {
		t.Errorf("ParseUnchecked: got %s", got)
	}
}

// stateFile generates about 10 MB in the shape of Claude Code's ~/.claude.json.
func stateFile(b *testing.B) []byte {
	type object = map[string]any
	servers := object{"clock": object{"command": "clock-mcp", "args": []string{"-z"}}}
	var history []object
	for i := range 12 {
		prompt := strings.Repeat("Fix the failing test in the parser and say why it broke. ", 1+i%4)
		history = append(history, object{"display": prompt + "\n\"Café\" → done", "pastedContents": object{}})
	}
	projects := object{}
	for i := range 3200 {
		projects[fmt.Sprintf("/home/me/src/project-%d", i)] = object{
			"allowedTools":           []string{},
			"history":                history,
			"mcpServers":             servers,
			"hasTrustDialogAccepted": true,
			"lastCost":               0.25,
		}
	}
	data, err := json.MarshalIndent(object{"numStartups": 9, "mcpServers": servers, "projects": projects}, "", "  ")
	if err != nil {
		b.Fatal(err)
	}
	return data
}

func BenchmarkStateFile(b *testing.B) {
	data := stateFile(b)
	for name, parse := range parsers {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				document, err := parse(data, JSON)
				if err != nil || document.Root.Get("projects", "/home/me/src/project-999", "mcpServers") == nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("skim", func(b *testing.B) {
		text := string(data)
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			skim.NewScanner(text).Value()
		}
	})
}

func TestALookupInAnIndexedObjectGivesWhatParseDoes(t *testing.T) {
	text := "{\"projects\": {\n\"twice\": 1,\n"
	for number := range 2 * manyMembers {
		text += fmt.Sprintf("\"/p%d\": {\"history\": %q},\n", number, strings.Repeat("x", 1000))
	}
	text += `"C:\\work": {"mcpServers": {"a": null}},` + "\n" + `"twice": 2, "nothing": null}, "after": true}`
	whole, _ := Parse([]byte(text), JSON)
	for _, key := range []string{"/p0", "/p99", `C:\work`, "twice", "nothing", "absent"} {
		skimmed, _ := ParseUnchecked([]byte(text), JSON)
		got := skimmed.Root.Get("projects", key)
		want := whole.Root.Get("projects", key)
		if !Equal(got, want) || got.Line() != want.Line() {
			t.Errorf("%s is %s on line %d, not %s on line %d",
				key, JSON.Inline(got), got.Line(), JSON.Inline(want), want.Line())
		}
		if skimmed.Root.Get("projects").unopened == nil {
			t.Errorf("looking up %s opened every project", key)
		}
	}
}
