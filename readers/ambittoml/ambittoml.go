// Package ambittoml reads and edits ambit.toml, in which a person declares what
// no runtime's config says: rules, checks, prices, and what a server provides.
package ambittoml

import (
	"path"
	"slices"

	"ambit/core/secret"
	"ambit/readers/doc"
	"ambit/readers/host"
	"ambit/readers/scan"
)

// FileName is the name of Ambit's own config.
const FileName = "ambit.toml"

// ProjectFile is a project's ambit.toml, as a pattern for scan.Expand.
const ProjectFile = "./.ambit/" + FileName

// tablesNeedingTrust have no effect in a project's file until the project is trusted.
var tablesNeedingTrust = []string{
	"credentials", "provides", "combos", "devices", "services", "prices", "people", "agent", "hooks", "doctor",
}

// UserFile returns the path of the user's ambit.toml.
func UserFile(m *host.Machine) string {
	return m.Absolute(m.ConfigHome() + "/ambit/" + FileName)
}

// hasConfigHome reports whether the machine has a folder in which the user's ambit.toml could be.
func hasConfigHome(m *host.Machine) bool {
	return m.Home != "" || m.Env["XDG_CONFIG_HOME"] != ""
}

// Discover reads the user's ambit.toml and the project's. It keeps the two apart,
// because the project's comes with whatever was cloned and may not be trusted.
func Discover(s *scan.Scan) {
	ReadUserFile(s)
	readProjectFile(s)
}

// ReadUserFile reads the user's ambit.toml, if there is one.
func ReadUserFile(s *scan.Scan) {
	if !hasConfigHome(s.Machine) {
		return
	}
	name := UserFile(s.Machine)
	if file := load(s, name); file != nil {
		ReadAsUserFile(s, name, file)
	}
}

// load is Scan.Load, except that a broken link is a file that cannot be read. Whatever it led to may have held rules.
func load(s *scan.Scan, name string) *scan.File {
	if file := s.Load(name); file != nil {
		return file
	}
	if err := s.CheckLinks(name); err != nil {
		return scan.Unreadable(name, err)
	}
	return nil
}

// ReadAsUserFile reads a file in the place of the user's ambit.toml.
func ReadAsUserFile(s *scan.Scan, name string, file *scan.File) {
	if file.Document == nil {
		s.AddProblem(file.Problem)
		return
	}
	reader := fileReader{Scan: s, file: name}
	reader.readConfig(&s.Found.UserConfig, file)
}

// readProjectFile reads the project's ambit.toml, if there is one.
func readProjectFile(s *scan.Scan) {
	root, name := s.LoadRelated(ProjectFile)
	if root == nil {
		reportBrokenLinks(s)
		return
	}
	file := s.Load(name)
	config := &s.Found.ProjectConfig
	reader := fileReader{Scan: s, file: name, projectDir: path.Dir(path.Dir(name))}
	reader.readConfig(config, file)
	config.File = name
	config.Text = secret.Hide(string(doc.Decode(file.Data)))
	for _, member := range root.Members() {
		if slices.Contains(tablesNeedingTrust, member.Key) {
			config.TablesNeedingTrust = append(config.TablesNeedingTrust, reader.mention(member))
		}
	}
	if len(config.TablesNeedingTrust) > 0 || len(config.Checks) > 0 {
		s.NoteProject()
	}
}

// reportBrokenLinks reports each ambit.toml of the project that is a broken link.
func reportBrokenLinks(s *scan.Scan) {
	for _, place := range s.Expand(ProjectFile) {
		if err := s.CheckLinks(place.Path); err != nil {
			s.AddProblem(scan.Unreadable(place.Path, err).Problem)
		}
	}
}
