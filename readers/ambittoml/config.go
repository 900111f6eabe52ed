package ambittoml

import (
	"cmp"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/scan"
)

// readConfig reads every table of file into config. Several files may be given
// as the user's: each adds its declarations, and replaces the rules and settings.
func (r fileReader) readConfig(config *setup.Config, file *scan.File) {
	root := file.Root()
	r.checkRepeats(file)
	config.Rules = r.rules(root)
	r.checkKeys(root,
		"credentials", "provides", "combos", "checks", "permissions",
		"people", "prices", "devices", "services", "agent", "hooks", "doctor")
	config.Silences = r.silences(root)
	config.Provides = append(config.Provides, r.provides(root)...)
	config.Prices = r.prices(root)
	config.People = r.people(root)
	config.Agent = r.agentSettings(root)
	config.Hooks = append(config.Hooks, r.hooks(root)...)
	config.Credentials = append(config.Credentials, r.credentials(root)...)
	config.Combos = append(config.Combos, r.combos(root)...)
	config.Checks = append(config.Checks, r.commandChecks(root)...)
	config.DevicesAndServices = append(config.DevicesAndServices, r.devicesAndServices(root)...)
}

// silences reads [doctor.ignore], which has a list of codes for each entry or file.
func (r fileReader) silences(root *doc.Node) []setup.Silence {
	table := r.table(root, "doctor")
	r.checkKeys(table, "ignore")
	var silences []setup.Silence
	for _, subject := range r.table(table, "ignore").Members() {
		for _, item := range itemsOf(subject.Value) {
			code := setup.ProblemCode(item.Text())
			if code.Kind().Code == "" {
				nearest := words.DidYouMean(item.Text(), setup.ProblemCodes())
				hint := cmp.Or(nearest, `; "ambit doctor" shows each problem's code`)
				r.reportError(item.Line(), "no problem has the code %q%s", item.Text(), hint)
				continue
			}
			silences = append(silences, setup.Silence{Subject: strings.TrimPrefix(subject.Key, "./"), Code: code})
		}
	}
	return silences
}

func (r fileReader) provides(root *doc.Node) []setup.NamedList {
	var provides []setup.NamedList
	for _, member := range sortedMembers(r.table(root, "provides")) {
		provides = append(provides, setup.NamedList{Mention: r.mention(member), Items: r.ids(member.Value)})
	}
	return provides
}

func (r fileReader) credentials(root *doc.Node) []setup.NamedList {
	var credentials []setup.NamedList
	table := r.table(root, "credentials")
	for _, member := range sortedMembers(table) {
		r.checkIsTable(table, member.Key)
		r.checkKeys(member.Value, "used_by")
		users := r.ids(member.Value.Get("used_by"))
		credentials = append(credentials, setup.NamedList{Mention: r.mention(member), Items: users})
	}
	return credentials
}

func (r fileReader) combos(root *doc.Node) []setup.Combo {
	var combos []setup.Combo
	for _, member := range sortedMembers(r.table(root, "combos")) {
		r.checkKeys(member.Value, "name", "requires", "optional")
		combos = append(combos, setup.Combo{
			Mention:  r.mention(member),
			Name:     member.Value.Get("name").Text(),
			Requires: r.ids(member.Value.Get("requires")),
			Optional: r.ids(member.Value.Get("optional")),
		})
	}
	return combos
}

func (r fileReader) commandChecks(root *doc.Node) []setup.CommandCheck {
	var checks []setup.CommandCheck
	for _, member := range sortedMembers(r.table(root, "checks")) {
		r.checkKeys(member.Value, "command", "timeout")
		if check, ok := r.command("check", member); ok {
			checks = append(checks, check)
		}
	}
	return checks
}

// command reads the command and the timeout of a check or a hook. It returns false if either has a mistake.
func (r fileReader) command(noun string, member doc.Member) (setup.CommandCheck, bool) {
	command := member.Value.Get("command")
	argv := command.Strings()
	isListOfWords := command.Kind() == doc.List && len(argv) > 0 && len(argv) == len(command.Items())
	if !isListOfWords {
		r.reportError(cmp.Or(command.Line(), member.Line),
			`the %s %q needs its command as a list of words, such as command = ["make", "test"]`, noun, member.Key)
		return setup.CommandCheck{}, false
	}
	check := setup.CommandCheck{Mention: r.mention(member), Argv: secret.HideAll(argv), FromProject: r.isFromProject()}
	timeout := member.Value.Get("timeout")
	if timeout == nil {
		return check, true
	}
	duration, err := time.ParseDuration(timeout.Text())
	if err != nil || duration <= 0 {
		r.reportError(timeout.Line(),
			`the timeout of %q should be a time with its unit, such as "90s" or "2m"`, member.Key)
		return setup.CommandCheck{}, false
	}
	check.Timeout = duration
	return check, true
}

func (r fileReader) devicesAndServices(root *doc.Node) []setup.DeviceOrService {
	var all []setup.DeviceOrService
	for _, kind := range []node.Kind{node.Device, node.Service} {
		table := r.table(root, string(kind)+"s")
		for _, member := range sortedMembers(table) {
			r.checkIsTable(table, member.Key)
			all = append(all, r.deviceOrService(kind, member))
		}
	}
	return all
}

func (r fileReader) deviceOrService(kind node.Kind, member doc.Member) setup.DeviceOrService {
	r.checkKeys(member.Value, "url", "device", "used_by")
	declared := setup.DeviceOrService{
		Mention:     r.mention(member),
		Kind:        kind,
		FromProject: r.isFromProject(),
		Device:      r.ids(member.Value.Get("device")),
		UsedBy:      r.ids(member.Value.Get("used_by")),
	}
	url := member.Value.Get("url")
	if url != nil && !strings.Contains(url.Text(), "://") {
		r.reportError(url.Line(),
			`the url of %q has no scheme; start it with "http://", or with "tcp://" to try just the port`, member.Key)
		return declared
	}
	declared.Address = secret.Hide(url.Text())
	return declared
}
