package ops

import (
	"time"

	"ambit/core/proposal"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/native/source"
	"ambit/native/store"
)

// keepTrust trusts the project's entries that the person has just written, and those that were trusted before
// Ambit changed them. Otherwise an edit of the person's own would leave the whole project untrusted.
func keepTrust(before *Call, added []proposal.AddedServer) error {
	after := before.Source.Load(source.WithoutWrites).Whole().AssembledSetup()
	if after.Trusted {
		return nil
	}
	key, err := EnsureKey(before.Source)
	if err != nil {
		return err
	}
	type place struct{ file, name string }
	var seals []string
	isOwn := map[place]bool{}
	for _, server := range added {
		isOwn[place{server.File, server.Name}] = words.IsWithin(server.File, after.ProjectRoot)
	}
	for _, item := range before.Whole().AssembledSetup().TrustItems {
		if item.Trusted {
			seals = append(seals, item.Seal(key.Seal))
		}
		// What the person's own entry is merged with, or replaces, is trusted only if it was.
		if item.Declaration != nil {
			isOwn[place{item.File, item.Declaration.Name}] = item.Trusted
		}
	}
	trustedBefore := len(seals)
	for _, item := range after.TrustItems {
		d := item.Declaration
		if d != nil && !item.Trusted && d.Scope != setup.User && isOwn[place{item.File, d.Name}] {
			seals = append(seals, item.Seal(key.Seal))
		}
	}
	if len(seals) == trustedBefore {
		return nil
	}
	return before.Source.WithStore(func(db *store.Store) error {
		return db.SetTrusted(after.ProjectRoot, seals, time.Now())
	})
}
