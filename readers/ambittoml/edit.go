package ambittoml

import (
	"fmt"
	"slices"
	"strconv"

	"ambit/core/rule"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// WithRule returns ambit.toml with a rule in one list and in no other. With no
// list it is in none.
func WithRule(data []byte, list string, r rule.Rule) ([]byte, error) {
	file, err := edit.Open(data, doc.TOML)
	if err != nil {
		return nil, err
	}
	same := func(item *doc.Node) bool {
		other, _ := rule.Parse(item.Text())
		return other.Kind == r.Kind && other.Pattern == r.Pattern
	}
	found := false
	for _, key := range []string{"deny", "ask", "allow"} {
		at := slices.IndexFunc(file.Root.Get("permissions", key).Items(), same)
		switch found = found || at >= 0; {
		case at >= 0 && key != list:
			file, err = file.Remove([]string{"permissions", key, strconv.Itoa(at)})
		case at < 0 && key == list:
			file, err = file.Set([]string{"permissions", key, doc.ListEnd}, doc.NodeOf(r.Text))
		}
		if err != nil {
			return nil, err
		}
	}
	if list == "" && !found {
		return nil, fmt.Errorf(`it has no rule %s; "ambit permissions" lists them`, r.Text)
	}
	return file.Data, nil
}
