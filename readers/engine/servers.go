package engine

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"ambit/core/node"
	"ambit/core/setup"
	"ambit/readers/doc"
)

// declareServers turns the listed servers into declarations.
func (r *Reading) declareServers() {
	r.settleClashes()
	for _, server := range r.Listed {
		if server.Launch == nil {
			server.Launch = r.readLaunch(server)
		}
		if server.Launch != nil {
			r.declareServer(server)
		}
	}
}

func (r *Reading) declareServer(server *Server) {
	nameless := server.Name == ""
	if nameless {
		server.Name = NameAfter(server.Launch)
	}
	var movable *setup.Switch
	fixedReason := r.fixedOffReason(server)
	server.Off = cmp.Or(server.Source.Off, server.Off, r.readEntrySwitch(server), r.offListReason(server), fixedReason)
	wasOn := server.Off == ""
	if wasOn && r.Servers.Check != nil {
		r.Servers.Check(r, server)
	}
	// A server that only a value of the wrong shape keeps off is checked too, so that one round of fixes is enough.
	isMeantToRun := server.Off == ""
	r.checkEntryShapes(server)
	if wasOn {
		fixedReason = server.Off
	}
	if fixedReason == "" && !nameless {
		movable = r.switchOf(server)
	}
	if isMeantToRun {
		r.checkVariables(server)
	}
	r.readStartSettings(server)
	fromProject := r.fillRuntimeEnv(server)
	if r.IsThorough() {
		r.checkEntry(server, isMeantToRun)
	}
	r.Declare(setup.Declaration{
		Kind:           node.Server,
		Name:           server.Name,
		Nameless:       nameless,
		Runtime:        r.ID,
		Scope:          server.Source.Scope,
		File:           server.Source.Path,
		Line:           server.Line,
		DisabledReason: server.Off,
		Note:           server.Note,
		Via:            server.Source.Via,
		Launch:         server.Launch,
		FromProject:    fromProject,
		Switch:         movable,
		IsBorrowed:     r.isBorrowedFromOwner(server.Source),
	})
}

// settleClashes applies the runtime's precedence to servers of one name.
func (r *Reading) settleClashes() {
	winners := map[string]*Server{}
	var kept []*Server
	for _, server := range r.Listed {
		winner := winners[server.Name]
		switch {
		case !canClash(server):
		case winner == nil:
			// A plugin's server gives way to the user's, and replaces none itself.
			if server.Source.Via == "" {
				winners[server.Name] = server
			}
		case server.Source.Given && server.Source.Path != winner.Source.Path:
			// Nothing says which of two given files the runtime would prefer.
		case winner.Clash == FieldsMerge:
			r.mergeInto(winner, server)
			continue
		default:
			server.Off = fmt.Sprintf("replaced by the %s entry of that name at %s:%d",
				winner.Source.Scope, winner.Source.Path, winner.Line)
		}
		kept = append(kept, server)
	}
	r.Listed = kept
}

func canClash(server *Server) bool {
	return server.Off == "" && server.Clash != BothStay && !server.Source.Apart && server.Name != ""
}

// mergeInto gives winner the fields that only the entry of lower precedence has.
func (r *Reading) mergeInto(winner, lower *Server) {
	winner.hasProjectFields = winner.hasProjectFields || r.isFromProject(winner.Source) || r.isFromProject(lower.Source)
	winner.mergedWith = cmp.Or(winner.mergedWith, winner.Source)
	setsSwitch := winner.Entry.GetFirst("enabled", "disabled") != nil
	if winner.switchSource == nil && (setsSwitch || IsEntry(winner.Entry)) {
		winner.switchSource = winner.Source
	}
	// The server is filed under the entry that says what it runs, so that its line is worth opening.
	if !IsEntry(winner.Entry) {
		winner.Note = "changed by " + winner.Source.Path
		winner.Source = lower.Source
		winner.Line = lower.Line
	}
	winner.Entry = doc.Merge(winner.Entry, lower.Entry)
}

// offListReason says which of the runtime's own lists turns a server off, or returns "".
func (r *Reading) offListReason(server *Server) string {
	if lists := r.offListsWith(server); len(lists) > 0 {
		return lists[0].reason
	}
	return ""
}

// fixedOffReason returns the first reason, other than the runtime's own switch, why it does not load a server.
func (r *Reading) fixedOffReason(server *Server) string {
	if reason := cmp.Or(server.Source.Off, server.Off); reason != "" {
		return reason
	}
	for _, rule := range r.offRules {
		if reason := rule(server); reason != "" {
			return reason
		}
	}
	return ""
}

// readEntrySwitch says why an entry's own field turns it off, or returns "".
// Either spelling counts in any runtime, since the person meant it. A runtime
// that is known to ignore the spelling gets a warning.
func (r *Reading) readEntrySwitch(server *Server) string {
	field := offField(server.Entry)
	if field == "" {
		return ""
	}
	own := r.Servers.Switch
	isObeyed := field == own.Field || field == r.Servers.ExtraOffField
	if !isObeyed && own.Hint != "" && server.Off == "" {
		r.WarnOf(setup.KeyIgnored, server, server.Entry.Get(field),
			"%s has no %q switch and may still start %q; %s", r.Name, field, server.Name, own.Hint)
	}
	if server.mergedWith != nil && server.mergedWith != server.Source {
		return "switched off here or in " + server.mergedWith.Path
	}
	return OffInEntry
}

// NameAfter names a nameless server after what it runs. A package such as
// "@playwright/mcp" is named after its scope.
func NameAfter(launch *setup.Launch) string {
	_, name := launch.Identify().ID.Split()
	base := path.Base(name)
	isGeneric := base == "mcp" || base == "mcp-server"
	if isGeneric && path.Dir(name) != "." {
		return strings.TrimPrefix(path.Base(path.Dir(name)), "@")
	}
	return base
}
