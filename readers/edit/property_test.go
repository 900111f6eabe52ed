package edit

import (
	"bytes"
	"encoding/binary"
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"ambit/readers/doc"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "46")
	_ = flag.Set("rapid.checks", "400")
	m.Run()
}

func TestAddingAndUndoingGivesTheSameBytes(t *testing.T) {
	for _, syntax := range []doc.Syntax{doc.JSON, doc.TOML, doc.YAML} {
		t.Run(string(syntax), rapid.MakeCheck(func(t *rapid.T) {
			key := rapid.SampledFrom([]string{"c", "c", "c d.e", doc.ListEnd}).Draw(t, "key")
			configs := generator{t: t, serversAreList: key == doc.ListEnd}
			addAndUndo(t, configs.save(configs.config(syntax)), syntax, "s", key)
		}))
	}
}

// generator draws configs in many layouts. Their servers are under the key "s", if they have that key.
type generator struct {
	t              *rapid.T
	serversAreList bool
}

func (g generator) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.t, "")
}

// entries writes up to three entries, each with another name.
func (g generator) entries(write func(name string) string) []string {
	names := []string{"a", "b", "d"}
	count := rapid.IntRange(0, len(names)).Draw(g.t, "")
	var entries []string
	for _, name := range names[:count] {
		entries = append(entries, write(name))
	}
	return entries
}

func (g generator) joinedEntries(write func(name string) string) string {
	return strings.Join(g.entries(write), "")
}

func (g generator) config(syntax doc.Syntax) string {
	switch syntax {
	case doc.TOML:
		return g.oneOf("", "# top\n") +
			g.joinedEntries(g.tomlSetting) +
			g.tomlServers() +
			g.oneOf("", "[z]\n", "[[y]]\nk = 1", "# end")
	case doc.YAML:
		return g.oneOf("", "---\n", "# top\n") +
			g.joinedEntries(g.yamlSetting) +
			g.yamlServers() +
			g.oneOf("", "z: 1", "z:\n- 1\n")
	}
	return g.oneOf("", "// top\n") + g.jsonRoot()
}

func (g generator) tomlLineEnd() string {
	return g.oneOf("\n", "\n", " # é ] \"\n", "\n\n", "\n# under\n", "  \n")
}

func (g generator) tomlSetting(name string) string {
	value := g.oneOf("1", `"x # y"`, "'''\n[s.c]\n'''", "[\n 1, # ]\n]", "1979-05-27 07:32:00")
	return name + " = " + value + g.tomlLineEnd()
}

func (g generator) tomlServers() string {
	if g.serversAreList {
		return g.oneOf("", "s = []\n", "s = [\"x\"] # c\n", "s = [\n  \"x\", # c\n]\n", "s = [\n  \"x\" # c\n]\n")
	}
	tables := g.joinedEntries(func(name string) string {
		return "[s." + name + "]" + g.tomlLineEnd() + g.tomlSetting("k") + g.oneOf("", "[s."+name+".env]\n")
	})
	keys := g.joinedEntries(func(name string) string { return name + " = { k = 1 }" + g.tomlLineEnd() })
	dottedKeys := g.joinedEntries(func(name string) string { return `s."` + name + `".k = 1` + g.tomlLineEnd() })
	inline := g.entries(func(name string) string { return name + " = {}" })
	return g.oneOf(
		tables,
		"[s]"+g.tomlLineEnd()+keys,
		dottedKeys,
		"s = {"+strings.Join(inline, ", ")+"}"+g.tomlLineEnd(),
	)
}

func (g generator) yamlLineEnd() string {
	return g.oneOf("\n", "\n", " # é: [\n", "\n\n", "\n# left\n")
}

func (g generator) yamlSetting(name string) string {
	value := g.oneOf("1", "'it''s # x'", "a#b", "|\n  s:\n  # text", "[1,\n  2]", "&"+name+" {k: 1}", "one\n  two")
	return name + ": " + value + "\n" + g.oneOf("", "\n", "# c\n")
}

func (g generator) yamlServers() string {
	indent := g.oneOf("  ", "    ")
	dashIndent := g.oneOf("", indent)
	block := g.joinedEntries(func(name string) string {
		if g.serversAreList {
			return dashIndent + "- name: " + name + "\n" + dashIndent + "  k: [1]" + g.yamlLineEnd()
		}
		return indent + name + ":\n" + indent + indent + "k: 1" + g.yamlLineEnd()
	})
	empty := "{}"
	if g.serversAreList {
		empty = "[]"
	}
	return g.oneOf("", "s:"+g.yamlLineEnd()+block, "s: "+empty+g.yamlLineEnd(), "s: null\n")
}

// jsonLayout is how one JSON file is spaced.
type jsonLayout struct {
	step      string // one level of indentation
	separator string // between entries
}

func (g generator) jsonRoot() string {
	layout := jsonLayout{step: g.oneOf("  ", "\t", "    "), separator: g.oneOf("\n", "\n", " ", "")}
	servers := "{" + g.jsonEntries(layout, layout.step, g.entries(g.jsonSetting)) + "}"
	if g.serversAreList {
		items := g.entries(func(string) string { return "{}" })
		servers = "[" + g.jsonEntries(layout, layout.step, items) + "]"
	}
	members := g.entries(g.jsonSetting)
	key := g.oneOf("", `"s": `, `"s" :`)
	if key != "" {
		place := rapid.IntRange(0, len(members)).Draw(g.t, "")
		members = slices.Insert(members, place, key+g.oneOf(servers, servers, servers, "null"))
	}
	root := "{" + g.jsonEntries(layout, "", members) + "}"
	return g.oneOf(root+g.oneOf("", "\n", " // end"), root, "")
}

func (g generator) jsonSetting(name string) string {
	return `"` + name + `": ` + g.oneOf("1.50", `"}\"//"`, "[1, {}]", "null")
}

// jsonEntries writes what is between the brackets of an object or list, whose own line has indent.
func (g generator) jsonEntries(layout jsonLayout, indent string, entries []string) string {
	text := g.oneOf("", "", " /* in */", " ")
	for i, entry := range entries {
		comma := ","
		if i == len(entries)-1 {
			comma = g.oneOf("", ",")
		}
		if layout.separator == "\n" {
			text += "\n" + indent + layout.step + entry + comma + g.oneOf("", "", " // é, }", " /* x */", "\n")
		} else {
			text += layout.separator + entry + comma
		}
	}
	return text + layout.separator + g.oneOf("", indent)
}

// save draws the line ends and the encoding of a file.
func (g generator) save(text string) []byte {
	text = strings.ReplaceAll(text, "\n", g.oneOf("\n", "\n", "\r\n", "\r"))
	var data []byte
	switch g.oneOf("UTF-8", "UTF-8", "UTF-8", "BOM", "Windows-1252", "UTF-16", "UTF-32") {
	case "BOM":
		data = []byte("\uFEFF" + text)
	case "Windows-1252":
		data = bytes.ReplaceAll([]byte(text), []byte("é"), []byte{0xE9})
	case "UTF-16":
		data, _ = binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	case "UTF-32":
		data, _ = binary.Append(nil, binary.BigEndian, []rune("\uFEFF"+text))
	default:
		data = []byte(text)
	}
	return data
}
