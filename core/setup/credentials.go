package setup

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/node"
)

// Credential is a key or password. The entries that use it fail together when it is revoked.
type Credential struct {
	ID     node.ID
	Source CredentialSource
	UsedBy []*Entry
}

// CredentialSource is how Ambit knows of a credential.
type CredentialSource string

// The sources.
const (
	FromDeclaration CredentialSource = "declared" // ambit.toml declares it
	FromVariable    CredentialSource = "variable" // entries read it from one variable
	FromValue       CredentialSource = "value"    // it is written out in a config
)

// keyUser is a declaration that uses a key, and the entry that it belongs to.
type keyUser struct {
	entry       *Entry
	declaration *Declaration
	keyUse
}

// keyGroup is all the uses of one key.
type keyGroup []keyUser

// addCredentials adds the credentials that ambit.toml declares and those that
// the configs reveal. If exactly the same entries use a declared and a detected
// credential, the two are taken to be one and only the declared one is added.
func (b *builder) addCredentials() {
	var names []string
	var groups []keyGroup
	declared := map[string]bool{}
	for _, list := range b.Config.Credentials {
		group := b.declaredKeyGroup(list)
		if len(group) == 0 {
			continue
		}
		names = append(names, list.Text)
		groups = append(groups, group)
		declared[group.entrySet()] = true
	}
	for _, group := range b.detectKeyGroups() {
		if !declared[group.entrySet()] {
			names = append(names, group.name())
			groups = append(groups, group)
		}
	}
	for i, id := range UniqueIDs(node.Credential, names) {
		b.addCredential(id, groups[i])
	}
	slices.SortFunc(b.Credentials, func(x, y *Credential) int { return cmp.Compare(x.ID, y.ID) })
}

// addCredential adds one credential, and makes each declaration in group need it.
func (b *builder) addCredential(id node.ID, group keyGroup) {
	credential := &Credential{ID: id, Source: FromValue}
	for _, user := range group {
		user.declaration.Needs = append(user.declaration.Needs, id)
		credential.UsedBy = append(credential.UsedBy, user.entry)
		if user.source != FromValue {
			credential.Source = user.source
		}
	}
	slices.SortFunc(credential.UsedBy, CompareByID)
	credential.UsedBy = slices.Compact(credential.UsedBy)
	b.Credentials = append(b.Credentials, credential)
}

// declaredKeyGroup returns every declaration of the entries that ambit.toml lists under a credential.
func (b *builder) declaredKeyGroup(list NamedList) keyGroup {
	var group keyGroup
	for _, mention := range list.Items {
		entry := b.findEntry(mention)
		if entry == nil {
			continue
		}
		for _, d := range entry.Declarations {
			group = append(group, keyUser{entry: entry, declaration: d, keyUse: keyUse{source: FromDeclaration}})
		}
	}
	return group
}

// detectKeyGroups finds the keys in every declaration, and returns a group for
// each key in the order of first use.
func (b *builder) detectKeyGroups() []keyGroup {
	var groups []keyGroup
	indexByKey := map[string]int{}
	for _, entry := range b.Entries {
		for _, d := range entry.Declarations {
			for _, use := range findKeys(d, b.found.Env) {
				i, ok := indexByKey[use.identity]
				if !ok {
					i = len(groups)
					indexByKey[use.identity] = i
					groups = append(groups, nil)
				}
				groups[i] = append(groups[i], keyUser{entry: entry, declaration: d, keyUse: use})
			}
		}
	}
	return groups
}

// entrySet returns a string that is equal for two groups if they cover the same entries.
func (g keyGroup) entrySet() string {
	ids := make([]string, len(g))
	for i, user := range g {
		ids[i] = string(user.entry.ID)
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), "\x00")
}

// name returns a name for the group's credential. It prefers the name of a
// variable, because that is how the person knows the key that they would revoke.
func (g keyGroup) name() string {
	for _, source := range []CredentialSource{FromVariable, FromValue} {
		for _, user := range g {
			if user.source == source && user.label != "" {
				return user.label
			}
		}
	}
	// A model's id is "provider/name", and its key belongs to the provider.
	owner, _, _ := strings.Cut(g[0].entry.ID.Name(), "/")
	return owner + "-key"
}
