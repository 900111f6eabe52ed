package runtimes

import (
	"path"
	"slices"
	"strings"

	"ambit/readers/doc"
)

// hasAny reports whether an object has any of keys.
func hasAny(object *doc.Node, keys ...string) bool { return object.GetFirst(keys...) != nil }

// withAnyKey is hasAny as a function of the object alone.
func withAnyKey(keys ...string) func(*doc.Node) bool {
	return func(object *doc.Node) bool { return hasAny(object, keys...) }
}

func hasKeyStarting(object *doc.Node, prefix string) bool {
	return slices.ContainsFunc(object.Members(), func(member doc.Member) bool {
		return strings.HasPrefix(member.Key, prefix)
	})
}

// withEnding is the IsLog of a runtime whose logs are all the files with one ending.
func withEnding(ending string) func(string) bool {
	return func(name string) bool { return path.Ext(name) == ending }
}
