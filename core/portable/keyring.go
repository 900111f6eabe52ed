package portable

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
)

// This file picks the variable that stands for a key, so that no two keys get the same one.

// VariableUses lists, for each variable, the servers that set it or refer to it.
type VariableUses map[string][]variableUse

type variableUse struct {
	server string
	// value is empty for a server that only refers to the variable.
	value secret.Text
}

// UsesOfVariables returns the variables of all the servers of a setup.
func UsesOfVariables(s *setup.Setup) VariableUses {
	uses := VariableUses{}
	for _, entry := range s.Entries {
		for _, d := range entry.Declarations {
			if d.Launch == nil {
				continue
			}
			server := serverOf(d.Name, d.Launch, setup.ServerBehavior{})
			server.addForwarded(d.Launch)
			for _, value := range server.Values() {
				refs := vars.Find(value.Text)
				for _, ref := range refs {
					uses[ref.Name] = append(uses[ref.Name], variableUse{server: d.Name})
				}
				if value.Part == InEnv && refs == nil {
					uses[value.Name] = append(uses[value.Name], variableUse{d.Name, secret.Hide(value.Text)})
				}
			}
		}
	}
	return uses
}

// keyring names the keys that are taken out of one server.
type keyring struct {
	Describer
	server string
	keys   map[string]secret.Text
}

func (k keyring) replacer(value Value) secret.Replacer {
	return func(found string, isSure bool) string {
		if !isSure && !k.Shares {
			return found
		}
		name := k.nameFor(value, found)
		k.keys[name] = secret.Hide(found)
		return RefTo(name)
	}
}

// nameFor returns a variable that holds a key already, or else one that is free for it.
func (k keyring) nameFor(value Value, key string) string {
	var ownName []string
	if value.Part == InEnv && value.Text == key && vars.IsName(value.Name) {
		ownName = []string{value.Name}
	}
	candidates := slices.Concat(ownName, slices.Sorted(maps.Keys(k.keys)))
	if secret.IsDistinctive(key) {
		candidates = append(candidates, slices.Sorted(maps.Keys(k.Env))...)
	}
	for _, name := range candidates {
		if cmp.Or(k.keys[name].Reveal(), k.Env[name].Reveal()) == key {
			return name
		}
	}
	if ownName != nil && k.isFree(value.Name, key) {
		return value.Name
	}
	label := strings.TrimPrefix(strings.ToLower(value.Name), "x-")
	if label == "" || label == "authorization" {
		label = "token"
	}
	derived := vars.NameForServer(k.server, label)
	name := derived
	for number := 2; !k.isFree(name, key); number++ {
		name = derived + "_" + strconv.Itoa(number)
	}
	return name
}

// isFree reports whether a variable holds nothing yet, and no other server may want another key in it.
func (k keyring) isFree(name, key string) bool {
	isWantedByAnother := slices.ContainsFunc(k.Uses[name], func(use variableUse) bool {
		return !IsSameName(use.server, k.server) && use.value.Reveal() != key
	})
	return k.keys[name].Reveal() == "" && k.Env[name].Reveal() == "" && !isWantedByAnother
}
