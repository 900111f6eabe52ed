package released_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// field is a line of a file of fields, such as ".checks[].tools number, optional".
type field struct {
	kind               string
	optional, nullable bool
}

// shape is the fields of one answer, by path. In a path, "[]" is each item of a list and "*" each key of a map.
type shape map[string]field

// readShapes returns the shapes in files, under each name that their headings list.
func readShapes(t *testing.T, files ...string) map[string]shape {
	shapes := map[string]shape{}
	var current shape
	for _, file := range files {
		for line := range strings.SplitSeq(readFile(t, file), "\n") {
			if heading, ok := strings.CutPrefix(line, "# "); ok {
				current = shape{}
				for name := range strings.SplitSeq(heading, ", ") {
					shapes[name] = current
				}
				continue
			}
			if path, rest, ok := strings.Cut(line, " "); ok {
				kind, note, _ := strings.Cut(rest, ", ")
				current[path] = field{kind, note == "optional", note == "or null"}
			}
		}
	}
	return shapes
}

// pinnedShapes has a shape for each command, for the page, and for each MCP result that no command prints.
func pinnedShapes(t *testing.T) map[string]shape {
	return readShapes(t, "testdata/cli-fields.txt", "testdata/other-fields.txt")
}

// The golden file of native/cli lists every field that the commands can print now, even those that no test fills.
func TestEveryJSONFieldIsStillDeclared(t *testing.T) {
	current := readShapes(t, "../cli/testdata/json.golden")
	for command, pinned := range readShapes(t, "testdata/cli-fields.txt") {
		for _, path := range slices.Sorted(maps.Keys(pinned)) {
			now, found := current[command][path]
			if !found {
				t.Errorf("%s no longer has %s", command, path)
			} else if !now.satisfies(pinned[path]) {
				t.Errorf("%s: %s was %+v, and is %+v", command, path, pinned[path], now)
			}
		}
	}
}

// satisfies reports whether a program that was written for the pinned field can read f.
func (f field) satisfies(pinned field) bool {
	if f.optional && !pinned.optional || f.nullable && !pinned.nullable {
		return false
	}
	return f.kind == pinned.kind || pinned.kind == "any"
}

// check returns what a decoded JSON answer lacks of the shape, or has with another type.
func (s shape) check(answer any) []string {
	if len(s) == 0 {
		return []string{"no fields are pinned under this name"}
	}
	if kindOf(answer) != "object" {
		return []string{"the answer is " + kindOf(answer)}
	}
	faults := s.checkInside("", answer)
	slices.Sort(faults)
	return slices.Compact(faults)
}

func (s shape) checkValue(path string, value any) []string {
	pinned, found := s[path]
	if !found || pinned.kind == "any" || value == nil && pinned.nullable {
		return nil
	}
	if kindOf(value) != pinned.kind {
		return []string{fmt.Sprintf("%s is %s, not %s", path, kindOf(value), pinned.kind)}
	}
	return s.checkInside(path, value)
}

func (s shape) checkInside(path string, value any) []string {
	var faults []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			faults = append(faults, s.checkValue(path+"[]", item)...)
		}
	case map[string]any:
		for key, item := range value {
			faults = append(faults, s.checkValue(path+"."+key, item)...)
			faults = append(faults, s.checkValue(path+".*", item)...)
		}
		faults = append(faults, s.missingKeys(path, value)...)
	}
	return faults
}

func (s shape) missingKeys(path string, object map[string]any) []string {
	var faults []string
	prefix := path + "."
	for inner, pinned := range s {
		key, isBelow := strings.CutPrefix(inner, prefix)
		if !isBelow || pinned.optional || strings.ContainsAny(key, ".[*") {
			continue
		}
		if _, found := object[key]; !found {
			faults = append(faults, inner+" is missing")
		}
	}
	return faults
}

func kindOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// valuesAt returns the values at a dotted path in decoded JSON, each as text. A list stands for each of its items,
// and a step such as "id=mcp:notes" keeps only the objects that match.
func valuesAt(value any, path string) []string {
	step, rest, _ := strings.Cut(path, ".")
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		var values []string
		for _, item := range value {
			values = append(values, valuesAt(item, path)...)
		}
		return values
	case map[string]any:
		key, wanted, isFilter := strings.Cut(step, "=")
		if !isFilter {
			return valuesAt(value[key], rest)
		}
		if value[key] != wanted {
			return nil
		}
		return valuesAt(value, rest)
	}
	return []string{fmt.Sprint(value)}
}

// valueAt is valuesAt for a path that leads to one value. It returns "" where there is none.
func valueAt(value any, path string) string {
	return strings.Join(valuesAt(value, path), " ")
}

func decode(t *testing.T, text string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// expect checks an answer against a shape, and then against each "path word" in words.
func expect(t *testing.T, label string, answer any, pinned shape, words ...string) {
	t.Helper()
	for _, fault := range pinned.check(answer) {
		t.Errorf("%s: %s", label, fault)
	}
	for _, pair := range words {
		path, word, _ := strings.Cut(pair, " ")
		if values := valuesAt(answer, path); !slices.Contains(values, word) {
			t.Errorf("%s: %s is %q, without %q", label, path, values, word)
		}
	}
}
