package setup

import (
	"fmt"
	"maps"
	"slices"

	"ambit/core/ledger"
	"ambit/core/secret"
)

// TrustItem is a part of a project that needs the user's trust: a server or a program
// that Ambit would start, a model that it would call, a chat command, or the project's ambit.toml.
type TrustItem struct {
	// Declaration is the server, program or model. It and Command are nil for the project's ambit.toml.
	Declaration *Declaration
	Command     *ChatCommand
	File        string
	Line        int
	// Trusted is true if the user has trusted this part exactly as it is now.
	Trusted bool

	sealText secret.Text
}

// Seal returns the hash that "ambit trust" records for this part of the project.
func (c TrustItem) Seal(seal func(string) string) string { return seal(c.sealText.Reveal()) }

// TrustsProgram reports whether the user has trusted a program of the project as it is now.
func (s *Setup) TrustsProgram(program *Program) bool {
	return slices.ContainsFunc(s.TrustItems, func(item TrustItem) bool {
		return item.Trusted && item.Declaration != nil && item.Declaration.Program == program
	})
}

// Trusts reports whether the user has trusted a declaration of the project as it is now.
func (s *Setup) Trusts(d *Declaration) bool {
	return slices.ContainsFunc(s.TrustItems, func(item TrustItem) bool {
		return item.Trusted && item.Declaration != nil && item.Declaration.Launch == d.Launch
	})
}

// TrustsCommand reports whether a chat command is the user's own, or is trusted as it is now.
func (s *Setup) TrustsCommand(command ChatCommand) bool {
	return !command.FromProject || slices.ContainsFunc(s.TrustItems, func(item TrustItem) bool {
		return item.Trusted && item.Command != nil && item.Command.File == command.File
	})
}

// decideTrust lists the parts of the project that need trust. The project is trusted only if every one of them
// is, apart from its programs and chat commands: an edit of a test script must not void the project's rules.
func (b *builder) decideTrust() {
	b.TrustItems = trustItemsOf(b.found)
	evidence := &b.found.Evidence
	b.Trusted = true
	for i := range b.TrustItems {
		item := &b.TrustItems[i]
		// The hash function may be nil when nothing has been trusted.
		item.Trusted = evidence.Trusted != nil && slices.Contains(evidence.Trusted, item.Seal(evidence.Seal))
		isProgram := item.Declaration != nil && item.Declaration.Program != nil
		if !item.Trusted && !isProgram && item.Command == nil {
			b.Trusted = false
		}
	}
}

func trustItemsOf(found *Findings) []TrustItem {
	var items []TrustItem
	for i := range found.Declarations {
		d := &found.Declarations[i]
		if !d.needsTrust() {
			continue
		}
		text := fmt.Sprintf("%q %q %s", d.File, d.Name, d.sealText())
		items = append(items, TrustItem{Declaration: d, File: d.File, Line: d.Line, sealText: secret.Hide(text)})
	}
	for _, command := range found.ChatCommands {
		if command.FromProject {
			text := secret.Hide(fmt.Sprintf("%q %q", command.File, command.Prompt.Reveal()))
			items = append(items, TrustItem{Command: &command, File: command.File, Line: 1, sealText: text})
		}
	}
	if config := found.ProjectConfig; config.File != "" {
		items = append(items, TrustItem{File: config.File, Line: 1, sealText: config.Text})
	}
	return items
}

// needsTrust reports whether d is a server, a program or a model that the project's
// files name. A disabled one needs trust too, because enabling it does not change its hash.
func (d *Declaration) needsTrust() bool {
	if !d.FromProject {
		return false
	}
	return d.Launch != nil || d.Program != nil || (d.Model != nil && !d.Model.Implied)
}

// mergeConfigs combines the user's and the project's ambit.toml. An untrusted
// project adds only the rules that restrict an agent, and its checks, which are
// listed so that they can be reported as skipped.
func (b *builder) mergeConfigs() {
	user := b.found.UserConfig
	project := b.found.ProjectConfig
	b.ProjectConfig = project
	b.ChatCommands = b.found.ChatCommands
	if b.Trusted {
		b.Config = mergeTrusted(user, project)
		return
	}

	b.Config = user
	b.Config.Rules = user.Rules.WithProject(project.Rules, false)
	// The last check of a capability wins, so an untrusted one cannot displace the user's.
	b.Config.Checks = slices.Concat(project.Checks, user.Checks)
	for _, table := range project.TablesNeedingTrust {
		b.reportf(ProjectNotTrusted, table,
			`this project is not trusted, so its [%s] has no effect; read it, and run "ambit trust"`, table.Text)
	}
}

// mergeTrusted adds all of a trusted project's config to the user's. The
// project's checks, prices and agent settings override the user's.
func mergeTrusted(user, project Config) Config {
	prices := map[string]ledger.Price{}
	maps.Copy(prices, user.Prices)
	maps.Copy(prices, project.Prices)
	return Config{
		Credentials:        slices.Concat(user.Credentials, project.Credentials),
		Provides:           slices.Concat(user.Provides, project.Provides),
		Combos:             slices.Concat(user.Combos, project.Combos),
		Checks:             slices.Concat(user.Checks, project.Checks),
		DevicesAndServices: slices.Concat(user.DevicesAndServices, project.DevicesAndServices),
		Prices:             prices,
		People:             slices.Concat(user.People, project.People),
		Agent:              project.Agent.WithDefaults(user.Agent),
		Hooks:              slices.Concat(user.Hooks, project.Hooks),
		Rules:              user.Rules.WithProject(project.Rules, true),
		// The project's silences hold only in the project, so they stay apart.
		Silences: user.Silences,
	}
}
