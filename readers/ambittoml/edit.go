package ambittoml

import (
	"fmt"
	"slices"
	"strconv"

	"ambit/core/rule"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// ruleLists are the keys under [permissions] that hold rules.
var ruleLists = []string{"deny", "ask", "allow"}

// WithRule returns the text of an ambit.toml with a rule in the named list and
// in no other. If list is empty, it takes the rule out of every list.
func WithRule(data []byte, list string, r rule.Rule) ([]byte, error) {
	file, err := edit.Open(data, doc.TOML)
	if err != nil {
		return nil, err
	}
	found := false
	for _, key := range ruleLists {
		index := indexOfRule(file.Root.Get("permissions", key), r)
		isListed := index >= 0
		found = found || isListed
		switch {
		case isListed && key != list:
			file, err = file.Remove([]string{"permissions", key, strconv.Itoa(index)})
		case !isListed && key == list:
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

// indexOfRule returns the index of the first item of list that means the same as r, or -1.
func indexOfRule(list *doc.Node, r rule.Rule) int {
	return slices.IndexFunc(list.Items(), func(item *doc.Node) bool {
		listed, _ := rule.Parse(item.Text())
		return listed.Kind == r.Kind && listed.Pattern == r.Pattern
	})
}
