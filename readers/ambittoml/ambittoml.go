// Package ambittoml reads and edits ambit.toml, in which a person declares what
// no runtime's config says: rules, checks, prices, and what a server provides.
package ambittoml

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/words"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// FileName is the name of Ambit's own config.
const FileName = "ambit.toml"

// ProjectFile is a project's ambit.toml, as a pattern for scan.Expand.
const ProjectFile = "./.ambit/" + FileName

// UsersFile is the path of the user's ambit.toml.
func UsersFile(m *host.Machine) string { return m.Absolute(m.ConfigHome() + "/ambit/" + FileName) }

func hasUsersFile(m *host.Machine) bool { return m.Home != "" || m.Env["XDG_CONFIG_HOME"] != "" }

// Discover reads the user's ambit.toml, and keeps apart from it the project's,
// which comes with whatever was cloned.
func Discover(s *scan.Scan) {
	ReadUsers(s)
	root, name := s.LoadRelated(ProjectFile)
	if root == nil {
		return
	}
	file := s.Load(name)
	own := &s.Found.ProjectConfig
	fileReader{Scan: s, file: name, cloned: true}.read(own, file)
	own.File = name
	own.Text = secret.Hide(string(doc.Decode(file.Data)))
	needTrust := []string{"credentials", "provides", "combos", "devices", "services", "prices", "people", "agent"}
	for _, member := range root.Members() {
		if slices.Contains(needTrust, member.Key) {
			own.TablesNeedingTrust = append(own.TablesNeedingTrust, setup.Mention{Text: member.Key, File: name, Line: member.Line})
		}
	}
	if len(own.TablesNeedingTrust) > 0 || len(own.Checks) > 0 {
		s.NoteProject()
	}
}

// ReadUsers reads the user's ambit.toml, if there is one.
func ReadUsers(s *scan.Scan) {
	if !hasUsersFile(s.Machine) {
		return
	}
	name := UsersFile(s.Machine)
	if file := s.Load(name); file != nil {
		ReadAsUsers(s, name, file)
	}
}

// ReadAsUsers reads a file in the place of the user's ambit.toml.
func ReadAsUsers(s *scan.Scan, name string, file *scan.File) {
	if file.Document == nil {
		s.AddProblem(file.Problem)
		return
	}
	fileReader{Scan: s, file: name}.read(&s.Found.UserConfig, file)
}

// fileReader reads one ambit.toml.
type fileReader struct {
	*scan.Scan
	file string
	// cloned marks a project's file.
	cloned bool
}

func (o fileReader) read(own *setup.Config, result *scan.File) {
	o.checkRepeats(result)
	var project string
	if o.cloned {
		project = path.Dir(path.Dir(o.file))
	}
	own.Rules = o.rules(result.Root(), project)
	o.checkKeys(result.Root(), "credentials", "provides", "combos", "checks", "permissions", "people", "prices", "devices", "services", "agent")
	for _, member := range o.table(result.Root(), "provides") {
		own.Provides = append(own.Provides, setup.NamedList{Mention: o.mention(member), Items: o.names(member.Value)})
	}
	own.Prices, own.People, own.Agent = o.prices(result.Root()), o.people(result.Root()), o.agent(result.Root())
	credentials := result.Root().Get("credentials")
	for _, member := range o.table(result.Root(), "credentials") {
		o.table(credentials, member.Key)
		o.checkKeys(member.Value, "used_by")
		own.Credentials = append(own.Credentials, setup.NamedList{Mention: o.mention(member), Items: o.names(member.Value.Get("used_by"))})
	}
	for _, member := range o.table(result.Root(), "combos") {
		o.checkKeys(member.Value, "name", "requires", "optional")
		own.Combos = append(own.Combos, setup.Combo{
			Mention: o.mention(member), Name: member.Value.Get("name").Text(),
			Requires: o.names(member.Value.Get("requires")), Optional: o.names(member.Value.Get("optional")),
		})
	}
	for _, member := range o.table(result.Root(), "checks") {
		if check, ok := o.check(member); ok {
			own.Checks = append(own.Checks, check)
		}
	}
	for _, kind := range []node.Kind{node.Device, node.Service} {
		for _, member := range o.table(result.Root(), string(kind)+"s") {
			o.table(result.Root().Get(string(kind)+"s"), member.Key)
			own.DevicesAndServices = append(own.DevicesAndServices, o.site(kind, member))
		}
	}
}

// checkRepeats reports those of keys that are written twice, or with none any.
func (o fileReader) checkRepeats(result *scan.File, keys ...string) {
	for _, liberty := range result.Document.Liberties {
		if liberty.Kind == doc.RepeatedKey && (keys == nil || slices.Contains(keys, liberty.Key)) {
			o.Report(setup.Error, o.file, liberty.Line, "%q is written twice, and only this last one counts; remove one", liberty.Key)
		}
	}
}

func (o fileReader) check(member doc.Member) (check setup.CommandCheck, ok bool) {
	o.checkKeys(member.Value, "command", "timeout")
	command, timeout := member.Value.Get("command"), member.Value.Get("timeout")
	check = setup.CommandCheck{Mention: o.mention(member), Argv: secret.HideAll(command.Strings()), FromProject: o.cloned}
	if command.Kind() != doc.List || len(check.Argv) == 0 || len(check.Argv) != len(command.Items()) {
		o.Report(setup.Error, o.file, cmp.Or(command.Line(), member.Line), `the check %q needs its command as a list of words, such as command = ["make", "test"]`, member.Key)
		return check, false
	}
	if check.Timeout, _ = time.ParseDuration(timeout.Text()); timeout != nil && check.Timeout <= 0 {
		o.Report(setup.Error, o.file, timeout.Line(), `the timeout of %q should be a time with its unit, such as "90s" or "2m"`, member.Key)
		return check, false
	}
	return check, true
}

func (o fileReader) site(kind node.Kind, member doc.Member) setup.DeviceOrService {
	o.checkKeys(member.Value, "url", "device", "used_by")
	url := member.Value.Get("url")
	site := setup.DeviceOrService{
		Mention: o.mention(member), Kind: kind, Address: secret.Hide(url.Text()), FromProject: o.cloned,
		Device: o.names(member.Value.Get("device")), UsedBy: o.names(member.Value.Get("used_by")),
	}
	if url != nil && !strings.Contains(url.Text(), "://") {
		site.Address = secret.Text{}
		o.Report(setup.Error, o.file, url.Line(), `the url of %q has no scheme; start it with "http://", or with "tcp://" to try just the port`, member.Key)
	}
	return site
}

// table returns the members under key by name, so that their order decides nothing.
func (o fileReader) table(parent *doc.Node, key string) []doc.Member {
	value := parent.Get(key)
	if value != nil && value.Kind() != doc.Object {
		o.Report(setup.Error, o.file, value.Line(), "%q should be a table, under a [header] of its own", key)
	}
	return slices.SortedFunc(slices.Values(value.Members()), func(x, y doc.Member) int { return cmp.Compare(x.Key, y.Key) })
}

func (o fileReader) checkKeys(table *doc.Node, known ...string) {
	for _, member := range table.Members() {
		if !slices.Contains(known, member.Key) {
			o.Report(setup.Error, o.file, member.Line, "unknown key %q%s", member.Key,
				cmp.Or(words.DidYouMean(member.Key, known), "; the keys here are "+words.List(known, "and")))
		}
	}
}

func (o fileReader) mention(member doc.Member) setup.Mention {
	return setup.Mention{Text: member.Key, File: o.file, Line: member.Line}
}

func (o fileReader) names(list *doc.Node) []setup.Mention {
	items := list.Items()
	if list != nil && list.Kind() != doc.List {
		items = []*doc.Node{list}
	}
	var mentions []setup.Mention
	for _, item := range items {
		if item.Kind() != doc.String {
			o.Report(setup.Error, o.file, item.Line(), `expected a list of ids in quotes, such as ["mcp:github"]`)
			continue
		}
		mentions = append(mentions, setup.Mention{Text: item.Text(), File: o.file, Line: item.Line()})
	}
	return mentions
}
