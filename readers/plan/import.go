package plan

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ambit/core/manifest"
	"ambit/core/node"
	"ambit/core/portable"
	"ambit/core/setup"
	"ambit/readers/configedit"
	"ambit/readers/doc"
	"ambit/readers/export"
	"ambit/readers/scan"
)

// Import closes some differences from a manifest, which are all about one entry. None of them is an extra.
func (p *Plan) Import(differences []manifest.Difference) error {
	changed, err := forEach(p, differences, func(difference manifest.Difference) (setup.RuntimeID, error) {
		switch {
		case difference.Server != nil:
			return difference.Runtime, p.importServer(difference.Runtime, *difference.Server)
		case difference.Item != nil:
			return difference.Runtime, p.importItem(difference.Runtime, *difference.Item)
		}
		return difference.Runtime, p.importModels(difference.Runtime, doc.ParseValue(string(difference.ModelSettings)))
	})
	subject := string(differences[0].ID)
	if differences[0].ID == manifest.ModelsID {
		subject = "the model settings"
	}
	p.Title = fmt.Sprintf("Import %s for %s", subject, p.listOf(changed))
	return err
}

func (p *Plan) importServer(id setup.RuntimeID, wanted manifest.Server) error {
	runtime := p.all.Find(id)
	if wanted.ByHand != "" {
		return unsupported("Add %s to %s by hand, because %s", wanted.Name, runtime.Name, wanted.ByHand)
	}
	var source Source
	// Someone may have edited a key into the file.
	source.Server, source.Keys = p.describer(setup.User).WithoutKeys(wanted.Server)
	addition := Addition{Scope: wanted.Scope, Replaces: true, KeepsKeys: true}
	existing := p.existingCopy(id, source, addition)
	if _, err := p.addTo(runtime, source, addition); err != nil || existing == nil {
		return err
	}
	var errs []error
	for _, tool := range p.describe(existing.Declaration).HiddenTools {
		if !slices.Contains(wanted.HiddenTools, tool) {
			_, err := p.setTool(existing.Declaration, tool, nil, true)
			errs = append(errs, err)
		}
	}
	_, err := p.setServer(existing.Declaration, true)
	return errors.Join(append(errs, err)...)
}

func (p *Plan) importItem(id setup.RuntimeID, item manifest.Item) error {
	if item.Files == nil {
		return unsupported("Add the %s %s for %s by hand, because %s", item.Kind, item.Name, p.nameOf(id), item.ByHand)
	}
	dir, hasDir := export.SharedSkills, item.Kind == node.Skill
	if runtime := p.all.Find(id); runtime != nil {
		folder, hasFolder := configedit.FolderFor(runtime, item.Kind)
		dir = folder.Pattern
		hasDir = hasFolder && !scan.IsInProject(dir)
	}
	if !hasDir {
		return unsupported("%s has no folder for the %s %s", p.nameOf(id), item.Kind, item.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(item.Files)) {
		text := strings.ReplaceAll(strings.Join(item.Files[name], "\n"), portable.Home, p.machine.Home)
		if err := p.For(id).WriteFile(path.Join(p.machine.Absolute(dir), name), text); err != nil {
			return err
		}
	}
	return nil
}

// importModels takes only the runtime's own model settings, whatever else the file has put beside them.
func (p *Plan) importModels(id setup.RuntimeID, settings *doc.Node) error {
	runtime := p.all.Find(id)
	picked := export.PickModelSettings(runtime, settings)
	if picked.IsEmpty() {
		return unsupported("The model settings for %s have none that Ambit imports", runtime.Name)
	}
	return p.For(id).SetValues(export.ModelSettingsFile(p.machine, runtime), picked)
}
