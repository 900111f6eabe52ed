package skim

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sample = ` {"a" : [1, "]\"", {}], "b\"":{"c":"\\", "d":[[]]},"e":-2.5e3 ,"f":null}` + "\n"

func listMembers(scanner *Scanner) string {
	var members []string
	for key, value := range scanner.Members() {
		members = append(members, key+"="+value)
	}
	return strings.Join(members, "|")
}

func TestMembers(t *testing.T) {
	tests := []struct {
		text  string
		want  string
		whole bool
	}{
		{sample, `a=[1, "]\"", {}]|b\"={"c":"\\", "d":[[]]}|e=-2.5e3|f=null`, true},
		{`{ }`, ``, true},
		{`{"":""}`, `=""`, true},
		{`{"a":1,"a":2}`, `a=1|a=2`, true},
		{``, ``, false},
		{`[1]`, ``, false},
		{`"a"`, ``, false},
		{`{"a":1,"b":23`, `a=1`, false},
		{`{"a":1,"b":"x\"`, `a=1`, false},
		{`{"a":1,}`, `a=1`, false},
		{`{"a":1 "b":2}`, `a=1`, false},
		{`{"a":1]`, `a=1`, false},
		{`{"a":1}}`, `a=1`, false},
		{`{"a":}`, ``, false},
		{`{a:1}`, ``, false},
		{`{"a":[/* , */]}`, ``, false},
	}
	for _, test := range tests {
		scanner := NewScanner(test.text)
		got := listMembers(scanner)
		if got != test.want || scanner.Whole() != test.whole {
			t.Errorf("%s: got %s, whole %t", test.text, got, scanner.Whole())
		}
	}
}

func TestItems(t *testing.T) {
	tests := map[string][]string{
		`[1, "a,b" ,[2],{"c":3},true]`: {`1`, `"a,b"`, `[2]`, `{"c":3}`, `true`},
		`[1,[2`:                        {`1`},
		`[ ]`:                          nil,
		`{"a":1}`:                      nil,
	}
	for text, want := range tests {
		if got := slices.Collect(Items(text)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestKeysEnterReadOrSkipEachValue(t *testing.T) {
	var got []string
	scanner := NewScanner(sample)
	for key, offset := range scanner.Keys() {
		got = append(got, fmt.Sprint(key, "@", offset, " ", listMembers(scanner)))
		if key == "e" {
			got = append(got, fmt.Sprint(scanner.Value(), " ends at ", scanner.Offset()))
		}
	}
	want := []string{`a@2 `, `b\"@24 c="\\"|d=[[]]`, `e@51 `, `-2.5e3 ends at 61`, `f@63 `}
	if !slices.Equal(got, want) || !scanner.Whole() || scanner.Deepest() != 4 {
		t.Errorf("got %q, whole %t, deepest %d", got, scanner.Whole(), scanner.Deepest())
	}
}

func TestLeavingALoopEndsTheScan(t *testing.T) {
	scanner := NewScanner(`{"a":{"b":1,"c":2},"d":3}`)
	for key := range scanner.Keys() {
		if key != "a" {
			t.Errorf("the outer loop went on to %q", key)
		}
		for range scanner.Members() {
			break
		}
	}
	if scanner.Whole() {
		t.Error("the text counts as whole")
	}
}

func TestTextThatIsCutOffIsNotWhole(t *testing.T) {
	for end := range len(strings.TrimRight(sample, "\n")) {
		scanner := NewScanner(sample[:end])
		listMembers(scanner)
		if scanner.Whole() {
			t.Errorf("%s counts as whole", sample[:end])
		}
	}
}

func TestNothingIsAllocated(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		scanner := NewScanner(sample)
		for range scanner.Keys() {
			for _, value := range scanner.Members() {
				for item := range Items(value) {
					for range Members(item) {
						t.Error("found a member in an array")
					}
				}
			}
		}
	})
	if allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func FuzzMembersAgreeWithEncodingJSON(f *testing.F) {
	f.Add(sample)
	f.Add(`{"a":"\\\"`)
	f.Fuzz(func(t *testing.T, text string) {
		for item := range Items(text) {
			listMembers(NewScanner(item))
		}
		got := map[string]string{}
		scanner := NewScanner(text)
		for key, value := range scanner.Members() {
			if json.Unmarshal([]byte(`"`+key+`"`), &key) == nil {
				got[key] = value
			}
		}
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil {
			return
		}
		if !scanner.Whole() || len(got) != len(want) {
			t.Fatalf("got %q, whole %t", got, scanner.Whole())
		}
		for key, value := range want {
			if got[key] != string(value) {
				t.Errorf("%q: got %s, want %s", key, got[key], value)
			}
		}
	})
}
